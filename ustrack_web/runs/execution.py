"""A worker's batch of checks and runs."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import NamedTuple

from trackers.contract import Image
from trackers.errors import InputError
from trackers.running.images import to_form
from trackers.running.read_ahead import in_bursts
from trackers.running.replay import MEMORY_BYTES, Replay
from trackers.running.runner import RunnerError
from trackers.running.weights import fetch_weights
from ustrack_web.annotations.models import parse_start
from ustrack_web.annotations.references import lock_target
from ustrack_web.jobs.lease import Lease, work
from ustrack_web.jobs.models import Status
from ustrack_web.jobs.services import AnyJob
from ustrack_web.runs.checking import check_submission
from ustrack_web.runs.models import Result, Run
from ustrack_web.runs.scoring import score_missing
from ustrack_web.studies.files import frames_of
from ustrack_web.studies.models import Scan
from ustrack_web.submissions.hosting import Host
from ustrack_web.submissions.models import Submission


class Decoded(NamedTuple):
    """A scan's frames from `first` on, for all of its targets and trackers."""

    scan: int
    first: int
    gray: bool
    frames: Replay

    def serves(self, scan: Scan, start: int, gray: bool) -> bool:
        return self.scan == scan.pk and self.first <= start and (gray or not self.gray)


class Batch:
    """Works until nothing waits, keeping the warm processes, and staying with a scan until it is done."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._decoded: Decoded | None = None

    def work(self) -> None:
        while True:
            if waiting := Submission.objects.filter(status=Status.QUEUED).values_list("pk", flat=True).last():
                work(Submission, waiting, partial(_explained, partial(check_submission, self._host)))
            elif waiting := self._next_run():
                work(Run, waiting, partial(_explained, self._carry_out))
            else:
                return

    def _next_run(self) -> int | None:
        waiting = Run.objects.filter(status=Status.QUEUED).values_list("pk", flat=True)
        in_other_hands = Run.objects.filter(status=Status.RUNNING).values("target__scan")
        return (
            (waiting.filter(target__scan=self._decoded.scan).first() if self._decoded else None)
            or waiting.exclude(target__scan__in=in_other_hands).first()
            or waiting.first()
        )

    def _carry_out(self, lease: Lease[Run]) -> None:
        run = lease.job
        scan, version, parameters = run.target.scan, run.configuration.version, run.configuration.parameters
        runner, spec = self._host.runner_for(version), self._host.spec_of(version)
        # What this machine lacks is not the tracker's failure, so it must not reach the result.
        spec.check_available()
        fetch_weights(spec.weights, parameters)
        start, box = parse_start(run.start)
        result = runner.run(
            spec,
            self._frames(scan, start, gray=spec.image == "gray"),
            box,
            start=start,
            frames=scan.frames,
            parameters=parameters,
            seed=run.seed,
            on_frame=lambda done: lease.report(done / scan.frames),
        )
        result = replace(result, error=spec.without_place(result.error), log=spec.without_place(result.log))
        with lease.finishing(result.error):
            # Under the lock, either we see a new reference or its approval sees our result.
            lock_target(run.target_id)
            Result.of(run, result).save(force_insert=True)
            score_missing(run.target.references.get(is_current=True))

    def _frames(self, scan: Scan, start: int, gray: bool) -> Iterable[Image]:
        """Colour is dropped until a tracker wants it: three times as many gray frames can be kept."""
        if not (self._decoded and self._decoded.serves(scan, start, gray)):
            waiting = Run.objects.filter(target__scan=scan, status=Status.QUEUED)
            starts = [parse_start(other)[0] for other in waiting.values_list("start", flat=True)]
            first = min([start, *starts])

            def decode() -> Iterable[Image]:
                images = frames_of(scan).images(first)
                return in_bursts(to_form(image, "gray") if gray else image for image in images)

            self._decoded = Decoded(scan.pk, first, gray, Replay(decode, MEMORY_BYTES if starts else 0))
        return islice(self._decoded.frames, start - self._decoded.first, None)


def _explained(do: Callable[[Lease[AnyJob]], None], lease: Lease[AnyJob]) -> None:
    try:
        do(lease)
    except RunnerError as error:
        raise InputError(f"The server failed: {error}. Ask an administrator, then retry.") from error
