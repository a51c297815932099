"""Taking a researcher's files in, and an administrator's trust in them."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from django.db import transaction

from trackers.errors import InputError
from trackers.running.unzip import save_member
from ustrack_web.accounts.models import User
from ustrack_web.home import SCRATCH
from ustrack_web.jobs import services as jobs
from ustrack_web.jobs.models import Status
from ustrack_web.runs.entries import configure_version, enter
from ustrack_web.runs.models import Benchmark, Run
from ustrack_web.submissions.models import Submission
from ustrack_web.submissions.services import check_again, register_plugin


@contextmanager
def received(files: Sequence[tuple[str, IO[bytes]]]) -> Iterator[Path]:
    """Uploads, by their relative names, on disk: the file if one was sent alone, or else their folder."""
    with tempfile.TemporaryDirectory(dir=SCRATCH) as scratch:
        folder = Path(scratch, "upload")
        folder.mkdir()
        for name, content in files:
            save_member(folder, name, content)
        children = list(folder.iterdir())
        yield children[0] if len(children) == 1 else folder


def submit(path: Path, owner: User, tracker_id: str, benchmarks: Sequence[Benchmark]) -> Submission:
    version = register_plugin(path, owner, tracker_id=tracker_id)
    try:
        with transaction.atomic():
            for benchmark in dict.fromkeys(benchmarks):
                enter(benchmark, [configure_version(version, {})], owner)
    except InputError as error:
        raise InputError(f"{version} is stored, but not entered. {error}") from None
    return Submission.objects.get(version=version)


@transaction.atomic
def set_trust(submission: Submission, trusted: bool) -> None:
    """Whatever a worker refused to start for lack of trust is started again."""
    Submission.objects.filter(pk=submission.pk).update(trusted=trusted)
    if trusted:
        if not submission.rejected:
            check_again(submission)
        runs = Run.objects.filter(configuration__version=submission.version_id)
        jobs.retry(runs.filter(status=Status.FAILED, result=None))
