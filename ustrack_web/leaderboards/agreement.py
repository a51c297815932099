"""How well experts agree on each of a benchmark's targets."""

from collections import defaultdict

from trackers.contract import Floats
from trackers.metrics.agreement import score_agreement
from trackers.metrics.score import FORMAT, Score
from ustrack_web.annotations.models import ExpertTrack
from ustrack_web.leaderboards.models import Agreement
from ustrack_web.runs.models import Benchmark


def agreement_by_target(benchmark: Benchmark) -> dict[int, Floats]:
    """Worked out when it is first needed, and stored until a track or the scale changes.

    Only tracks drawn blind count: one that began as a copy of the reference would agree by construction.
    """
    tracks = ExpertTrack.objects.filter(shared=True, finished_at__isnull=False, target__benchmarks=benchmark)
    revisions = defaultdict(list)
    scale = "target__scan__mm_per_px_x", "target__scan__mm_per_px_y"
    for target, *stamp in tracks.values_list("target", "pk", "revision", *scale):
        revisions[target].append(stamp)
    stamps = {target: f"{FORMAT} {found}" for target, found in revisions.items() if len(found) > 1}

    stored = Agreement.objects.filter(target__benchmarks=benchmark).values_list("target", "tracks", "values")
    current = {target: values for target, stamp, values in stored if stamps.get(target) == stamp}
    fresh = []
    for target in stamps.keys() - current.keys():
        own = list(tracks.filter(target=target).select_related("target__scan"))
        score = score_agreement([each.track for each in own], own[0].target.scan.mm_per_px) if own else None
        current[target] = score.to_bytes() if score else None
        fresh.append(Agreement(target_id=target, tracks=stamps[target], values=current[target]))
    Agreement.objects.bulk_create(
        fresh, update_conflicts=True, unique_fields=["target"], update_fields=["tracks", "values"]
    )
    return {target: Score.from_bytes(values).vector for target, values in current.items() if values}
