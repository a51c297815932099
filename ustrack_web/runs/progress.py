"""How far entries have got."""

from typing import NamedTuple

from django.db.models import QuerySet

from ustrack_web.jobs.models import UNFINISHED, Status
from ustrack_web.runs.entries import count_runs, distinct_names
from ustrack_web.runs.models import Entry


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
    names = distinct_names(listed)
    targets = {benchmark: benchmark.targets.count() for benchmark in {entry.benchmark for entry in listed}}
    rows = []
    for entry in listed:
        version, counts = entry.configuration.version, count_runs(entry)
        total = (
            sum(counts.values()) if version.uploaded_results else targets[entry.benchmark] * len(entry.seeds)
        )
        check = version.submission.status if hasattr(version, "submission") else Status.DONE
        rows.append(Progress(entry, names[entry.pk], counts, total, "" if check == Status.DONE else check))
    return rows
