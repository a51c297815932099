"""A worker's batch of runs."""

from functools import cache, lru_cache

from trackers.running.replay import Replay
from trackers.running.runner import Runner
from ustrack_web.annotations.models import parse_start
from ustrack_web.annotations.references import lock_target
from ustrack_web.arrays import pack
from ustrack_web.jobs.lease import Lease, storable, work
from ustrack_web.jobs.models import Status
from ustrack_web.runs.models import Result, Run
from ustrack_web.runs.scoring import score_missing
from ustrack_web.studies.files import frames_of
from ustrack_web.studies.models import Scan
from ustrack_web.submissions.services import spec_of


class Batch:
    """Works until no run waits, keeping the warm process, and each scan's frames for all its trackers."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._target: int | None = None
        self._spec_of = cache(spec_of)
        self._replay = lru_cache(maxsize=1)(replay)

    def work(self) -> None:
        while run := self._next_run():
            self._target = run.target_id
            work(Run, run.pk, self._carry_out)

    def _next_run(self) -> Run | None:
        waiting = Run.objects.filter(status=Status.QUEUED)
        in_other_hands = Run.objects.filter(status=Status.RUNNING).values("target")
        return (
            waiting.filter(target=self._target).first()
            or waiting.exclude(target__in=in_other_hands).first()
            or waiting.first()
        )

    def _carry_out(self, lease: Lease[Run]) -> None:
        run = lease.job
        scan = run.target.scan
        start, box = parse_start(run.start)
        result = self._runner.run(
            self._spec_of(run.configuration.version),
            self._replay(scan, start),
            box,
            start=start,
            frames=scan.frames,
            parameters=run.configuration.parameters,
            seed=run.seed,
            on_frame=lambda done: lease.report(done / scan.frames),
        )
        with lease.finishing(result.error):
            # Under the lock, either we see a new reference or its approval sees our result.
            lock_target(run.target_id)
            Result.objects.create(
                run=run,
                arrays=pack(boxes=result.boxes, confidences=result.confidences, seconds=result.seconds),
                log=storable(result.log),
                hardware=result.hardware,
                peak_memory=result.peak_memory,
            )
            score_missing(run.target.references.get(is_current=True))


def replay(scan: Scan, start: int) -> Replay:
    return Replay(lambda: frames_of(scan).images(start))
