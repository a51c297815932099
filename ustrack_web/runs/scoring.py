"""Measuring stored results against references."""

from django.db import transaction

from trackers.metrics import score as metrics
from ustrack_web.annotations.models import Reference
from ustrack_web.annotations.references import lock_target
from ustrack_web.runs.models import Result, Score
from ustrack_web.studies.models import Scan

# Long scans make large results, so only so many are in memory together.
RUNS_AT_ONCE = 32


def score_missing(reference: Reference) -> None:
    """Score every result that began where this reference does and has not been scored against it."""
    results = Result.objects.filter(run__target=reference.target_id, run__start=reference.start)
    unscored = list(results.exclude(run__scores__reference=reference).values_list("pk", flat=True))
    if not unscored:
        return
    # Read afresh: a caller's copy of the scan may be older than its scale.
    truth, scale = reference.track, Scan.objects.get(targets=reference.target_id).mm_per_px
    for first in range(0, len(unscored), RUNS_AT_ONCE):
        batch = list(results.filter(pk__in=unscored[first : first + RUNS_AT_ONCE]).select_related("run"))
        vectors = metrics.score_runs(truth, [result.load() for result in batch], scale)
        scores = [
            Score(run=result.run, reference=reference, values=metrics.Score(vector).to_bytes())
            for result, vector in zip(batch, vectors, strict=True)
        ]
        Score.objects.bulk_create(scores, ignore_conflicts=True)


@transaction.atomic
def rescore(scan: Scan) -> None:
    """A score's row never changes, which lets leaderboards keep it in memory; so it is replaced."""
    for target in scan.targets.values_list("pk", flat=True):
        lock_target(target)
        for reference in Reference.objects.filter(target=target, is_current=True):
            reference.scores.all().delete()
            score_missing(reference)
