"""Makes versions of installed and submitted trackers. No plugin code is imported."""

import json
import re
import tempfile
from collections.abc import Iterable
from pathlib import Path

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction

from trackers.errors import InputError
from trackers.running.packing import open_plugin, pack
from trackers.running.spec import TrackerSpec
from ustrack_web.accounts.models import User
from ustrack_web.home import SCRATCH
from ustrack_web.jobs import services as jobs
from ustrack_web.jobs.models import Status
from ustrack_web.studies.files import new_folder
from ustrack_web.studies.models import Patient
from ustrack_web.submissions.models import Kind, Submission, TrackerVersion

MOST_JSON_BYTES = 200_000


def version_of(spec: TrackerSpec) -> TrackerVersion:
    spec.check_available()
    return TrackerVersion.objects.get_or_create(tracker=spec.id, digest=spec.version)[0]


def name_for(name: str, owner: User) -> str:
    """With its owner's name, no tracker can pass for a bundled one or another person's."""
    plain = re.sub(r"[^\w.-]+", "-", name).strip("-.")[:64] or "tracker"
    return f"{plain}@{owner.username}"


def register_plugin(
    path: Path,
    owner: User,
    *,
    tracker_id: str = "",
    trained_on: Iterable[Patient] = (),
    trusted: bool = False,
) -> TrackerVersion:
    """Stores a .py file, folder or zip file, and queues its check. The same content is the same version."""
    with open_plugin(path, tracker_id, SCRATCH) as spec:
        check_storable(spec.as_json(), f"the description of {spec.id}")
        identity = {"tracker": name_for(spec.id, owner), "digest": spec.version}
        # Copied before the transaction, which on SQLite would hold up every other writer.
        archive = "" if TrackerVersion.objects.filter(**identity).exists() else _store(spec)
    is_new = False
    try:
        with transaction.atomic():
            version, made = TrackerVersion.objects.get_or_create(
                **identity, defaults={"kind": Kind.SUBMITTED}
            )
            version.trained_on.add(*trained_on)
            if made:
                submission = Submission.objects.create(
                    version=version, owner=owner, archive=archive, described=spec.as_json(), trusted=trusted
                )
                jobs.send(Submission, [submission.pk])
            else:
                check_again(version.submission)
        is_new = made
    finally:
        if archive and not is_new:
            default_storage.delete(archive)
    return version


@transaction.atomic
def check_again(submission: Submission) -> None:
    """A check that has passed stands. One that failed may pass now, as when a package has been installed."""
    failed = Submission.objects.filter(pk=submission.pk, status=Status.FAILED)
    failed.update(rejected=False, findings=[])
    jobs.retry(failed)
    submission.refresh_from_db()


def check_storable(value: object, what: str) -> None:
    """PostgreSQL's JSON takes no NUL, half a surrogate pair or infinity."""
    try:
        text = json.dumps(value, allow_nan=False, ensure_ascii=False).encode()
    except ValueError:
        raise InputError(f"{what} must hold only finite numbers and plain text") from None
    if b"\\u0000" in text or len(text) > MOST_JSON_BYTES:
        raise InputError(f"{what} must be plain text, of at most {MOST_JSON_BYTES:,} bytes")


def _store(spec: TrackerSpec) -> str:
    with tempfile.TemporaryFile(dir=SCRATCH) as archive:
        pack(spec, archive)
        return default_storage.save(f"{new_folder('plugins')}.zip", File(archive))
