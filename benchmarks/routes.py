"""Prints a name and an address for each route, showing the first rows of the install in USTRACK_HOME."""

from collections.abc import Iterable, Iterator

from django.urls import URLPattern, URLResolver, get_resolver
from django.utils.regex_helper import normalize

import ustrack_web.commands  # noqa: F401 (it sets Django up)
from trackers.report.views import VIEWS
from ustrack_web.leaderboards.models import Snapshot

# These change who is signed in.
SKIPPED = ("sign-in", "sign-out")
QUERIES = {
    "parameters/": "?tracker=sono",
    "worst/": "?entry=1",
    "clip.mp4": "?entry=1",
    "strip.png": "?entry=1",
}


def templates(patterns: Iterable[URLPattern | URLResolver], prefix: str = "/") -> Iterator[str]:
    for pattern in patterns:
        [(template, _)] = normalize(pattern.pattern.regex.pattern)
        if isinstance(pattern, URLResolver):
            yield from templates(pattern.url_patterns, prefix + template)
        elif not template.startswith(SKIPPED):
            yield prefix + template


def addresses() -> Iterator[str]:
    values = dict.fromkeys(["pk", "target", "entry", "index", "number"], "1")
    values |= {"table": "ranking", "extension": "csv", "key": "KEY"}
    for template in templates(get_resolver().url_patterns):
        query = next((query for end, query in QUERIES.items() if template.endswith(end)), "")
        yield from dict.fromkeys(template % (values | {"view": view}) + query for view in VIEWS)


if __name__ == "__main__":
    key = Snapshot.objects.get().key
    for address in addresses():
        print(address, address.replace("KEY", key))
