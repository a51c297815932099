"""How far entries have got."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import Count, OuterRef, Q, QuerySet

from ustrack_web.annotations.models import Reference
from ustrack_web.jobs.models import UNFINISHED, Status
from ustrack_web.runs.entries import distinct_names
from ustrack_web.runs.models import Benchmark, Entry, Run, current_runs, runs_on
from ustrack_web.studies.models import Target


class Progress(NamedTuple):
    """`check` is the status of a submission's check until that has passed, and then empty."""

    entry: Entry
    name: str
    counts: dict[str, int]
    total: int
    check: str

    @property
    def busy(self) -> bool:
        return self.check in UNFINISHED or any(self.counts[status] for status in UNFINISHED)


def progress_of(entries: QuerySet[Entry]) -> list[Progress]:
    listed = list(entries.select_related("configuration__version__submission", "owner", "benchmark"))
    names, counted = distinct_names(listed), count_runs(listed)
    targets = {benchmark: benchmark.targets.count() for benchmark in {entry.benchmark for entry in listed}}
    rows = []
    for entry in listed:
        version, counts = entry.configuration.version, counted[entry.pk]
        total = (
            sum(counts.values()) if version.uploaded_results else targets[entry.benchmark] * len(entry.seeds)
        )
        check = version.submission.status if hasattr(version, "submission") else Status.DONE
        rows.append(Progress(entry, names[entry.pk], counts, total, "" if check == Status.DONE else check))
    return rows


def count_runs(entries: Sequence[Entry]) -> dict[int, dict[str, int]]:
    """By entry id, how many of its current runs have each status."""
    counts = {}
    for benchmark in {entry.benchmark_id for entry in entries}:
        own = [entry for entry in entries if entry.benchmark_id == benchmark]
        tally = _tally(benchmark, [entry.configuration_id for entry in own])
        for entry in own:
            counts[entry.pk] = {
                status: sum(tally[entry.configuration_id, seed, status] for seed in entry.seeds)
                for status in Status.values
            }
    return counts


def _tally(benchmark: int, configurations: list[int]) -> Counter[tuple[int, int, str]]:
    """Checking a run against its reference is slow, and needless unless the first box has ever moved."""
    members = Benchmark.targets.through.objects.filter(benchmark=benchmark).values("target")
    current = Reference.objects.filter(target=OuterRef("target"), is_current=True).values("start")[:1]
    moved = Reference.objects.filter(is_current=False).exclude(start=current).values("target")
    if 2 * members.count() <= Target.objects.count():
        steady = runs_on(members.exclude(target__in=moved))
    else:
        # Each run's target is looked up in a list, so the shorter list is the quicker.
        steady = Run.objects.exclude(target__in=Target.objects.filter(~Q(pk__in=members) | Q(pk__in=moved)))
    # Of every configuration: given a list of those, SQLite would go through all their runs again.
    checked = current_runs().filter(target__in=members.filter(target__in=moved))
    return _counted(steady.filter(configuration__in=configurations)) + _counted(checked)


def _counted(runs: QuerySet[Run]) -> Counter[tuple[int, int, str]]:
    rows = runs.order_by().values_list("configuration", "seed", "status").annotate(count=Count("*"))
    return Counter({(configuration, seed, status): count for configuration, seed, status, count in rows})
