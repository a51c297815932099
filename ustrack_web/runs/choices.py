"""The trackers that a user can enter, and the sets of parameters that one request asks for."""

import math
from collections.abc import Mapping
from dataclasses import replace
from itertools import product

from trackers.errors import InputError
from trackers.running.discovery import find_installed, list_declared
from trackers.running.spec import TrackerSpec
from ustrack_web.accounts.models import User
from ustrack_web.runs.entries import configure, configure_version
from ustrack_web.runs.models import Configuration
from ustrack_web.submissions.access import visible_submissions
from ustrack_web.submissions.models import Submission

MOST_CONFIGURATIONS = 100


def choices_for(user: User) -> list[TrackerSpec]:
    """The latest version of each tracker of their own, then the installed ones."""
    own = user.submissions.filter(rejected=False).select_related("version").order_by("pk")
    latest = {submission.version.tracker: submission for submission in own}
    return [*(_named(latest[name]) for name in sorted(latest)), *list_declared()]


def find_choice(user: User, name: str) -> TrackerSpec:
    return _named(_submission(user, name)) if "@" in name else find_installed(name)


def configurations_for(
    user: User, names: list[str], parameters: Mapping[str, object], preset: str = ""
) -> list[Configuration]:
    """A list in place of a parameter's value asks for each of its values, in every combination."""
    values = [value if isinstance(value, list) else [value] for value in parameters.values()]
    count = len(set(names)) * math.prod(map(len, values))
    if not 1 <= count <= MOST_CONFIGURATIONS:
        raise InputError(f"This asks for {count:,} sets of parameters; ask for 1 to {MOST_CONFIGURATIONS}.")
    sets = [dict(zip(parameters, chosen, strict=True)) for chosen in product(*values)]
    configurations = []
    for name in dict.fromkeys(names):
        if "@" in name:
            version = _submission(user, name).version
            configurations += [configure_version(version, given, preset) for given in sets]
        else:
            spec = find_installed(name)
            configurations += [configure(spec, given, preset) for given in sets]
    return list(dict.fromkeys(configurations))


def _submission(user: User, name: str) -> Submission:
    """`tracker@owner` is its latest version that was not rejected; `tracker@owner:VERSION` is that one."""
    tracker, _, digest = name.partition(":")
    versions = visible_submissions(user).filter(version__tracker=tracker)
    found = versions.filter(version__digest=digest) if digest else versions.filter(rejected=False)
    if submission := found.first():
        return submission
    raise InputError(f"You have submitted no tracker {name}, or it failed its check.")


def _named(submission: Submission) -> TrackerSpec:
    return replace(submission.spec, id=submission.version.tracker)
