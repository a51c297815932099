"""Measuring stored results against references."""

from trackers.metrics.score import score_run
from ustrack_web.annotations.models import Reference
from ustrack_web.runs.models import Result, Score


def score_missing(reference: Reference) -> None:
    """Score every result that began where this reference does and has not been scored against it."""
    results = Result.objects.filter(run__target=reference.target_id, run__start=reference.start)
    if unscored := results.exclude(run__scores__reference=reference).select_related("run"):
        truth, scale = reference.track, reference.target.scan.mm_per_px
        scores = [
            Score(
                run=result.run, reference=reference, values=score_run(truth, result.load(), scale).to_bytes()
            )
            for result in unscored
        ]
        Score.objects.bulk_create(scores, ignore_conflicts=True)
