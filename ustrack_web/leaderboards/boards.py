"""A benchmark's rows in the database, as the board that the report's views are built from."""

from collections import defaultdict

import numpy as np

from trackers.metrics.score import WIDTH
from trackers.report.board import Board, Contender
from trackers.report.selection import HIDDEN, Case, Filters, Selection, select
from ustrack_web.annotations.models import Reference
from ustrack_web.leaderboards.agreement import agreement_by_target
from ustrack_web.leaderboards.scores import current_scores
from ustrack_web.runs.entries import distinct_names
from ustrack_web.runs.models import Benchmark
from ustrack_web.submissions.models import TrackerVersion


class Records:
    """All that a leaderboard needs, read once, in a fixed number of queries."""

    def __init__(self, benchmark: Benchmark) -> None:
        self.references, self.cases = _cases(benchmark)
        self.entries = list(benchmark.entries.select_related("configuration__version"))
        self.scores = current_scores(benchmark, [entry.configuration_id for entry in self.entries])
        self.agreement = agreement_by_target(benchmark)
        self.trained_on: dict[int, set[int]] = defaultdict(set)
        versions = TrackerVersion.objects.filter(configuration__entries__benchmark=benchmark)
        for version, patient in versions.filter(trained_on__isnull=False).values_list("pk", "trained_on"):
            self.trained_on[version].add(patient)

    def select(self, filters: Filters, sees_hidden: bool) -> Selection:
        return select(self.cases, filters, sees_hidden, set().union(*self.trained_on.values()))

    def board(self, selection: Selection) -> Board:
        references = np.array([self.references[case.target] for case in selection.cases], np.int64)
        names, contenders = distinct_names(self.entries), []
        for entry in self.entries:
            configuration, version = entry.configuration, entry.configuration.version
            if version.uploaded_results and selection.filters.split == HIDDEN:
                continue
            scores, hardware = self.scores.of(configuration.pk, entry.seeds, references)
            contenders.append(
                Contender(
                    name=names[entry.pk],
                    scores=scores,
                    tracker=version.tracker,
                    entry=entry.pk,
                    version=version.digest,
                    parameters=configuration.parameters,
                    seeds=entry.seeds,
                    hardware=hardware,
                    uploaded=version.uploaded_results,
                    trained_on=frozenset(self.trained_on[version.pk]),
                    trained_on_deleted=version.trained_on_deleted,
                )
            )
        agreement = np.full((len(selection.cases), WIDTH), np.nan)
        for place, case in enumerate(selection.cases):
            if case.target in self.agreement:
                agreement[place] = self.agreement[case.target]
        return Board(selection, contenders, agreement)


def board_of(benchmark: Benchmark, filters: Filters, sees_hidden: bool) -> Board:
    records = Records(benchmark)
    return records.board(records.select(filters, sees_hidden))


def _cases(benchmark: Benchmark) -> tuple[dict[int, int], list[Case]]:
    """The id of each target's current reference, and the targets."""
    scan = "target__scan__"
    fields = {
        "target": "target",
        "name": "target__name",
        "structure": "target__structure__name",
        "patient": f"{scan}patient",
        "pseudonym": f"{scan}patient__pseudonym",
        "hidden": f"{scan}patient__hidden",
        "simulated": f"{scan}simulated",
        "scanner": f"{scan}scanner",
        "tags": f"{scan}tags",
        "fps": f"{scan}fps",
        "reference": "number",
        "assisted_by": "assisted_by",
    }
    references = Reference.objects.filter(is_current=True, target__benchmarks=benchmark).order_by("target")
    rows = list(
        references.values_list("pk", f"{scan}patient__study__name", *map(fields.__getitem__, Case._fields))
    )
    cases = [Case._make(row[2:]) for row in rows]
    # Two studies may use one pseudonym for different people.
    if len({row[1] for row in rows}) > 1:
        cases = [
            case._replace(pseudonym=f"{row[1]}: {case.pseudonym}")
            for row, case in zip(rows, cases, strict=True)
        ]
    return {case.target: row[0] for row, case in zip(rows, cases, strict=True)}, cases
