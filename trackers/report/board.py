"""Who is ranked on a selection of targets, who stands apart, and how sure the order is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from trackers.contract import Floats
from trackers.metrics.curves import PERFECT_AUC
from trackers.metrics.score import COLUMN, WIDTH
from trackers.metrics.statistics import ByPatient
from trackers.metrics.summary import Summary, over_seeds, summarise_matrix
from trackers.report.selection import Selection, may_average, patients_of
from trackers.report.styles import FLOOR

SHOWN_FIRST = 5
# Each group is known on only some targets, which its first measure tells; these may be too few to show.
PARTIAL_MEASURES = (
    ("centre_error_mm", "rmse_lateral_mm", "rmse_axial_mm", "rmse_total_mm"),
    ("drawn_iou", "drawn_frames"),
    ("absence_noticed",),
    ("returns_found", "frames_to_find", "returns"),
    ("seconds_per_frame", "init_seconds"),
    ("peak_memory",),
)


@dataclass(frozen=True, eq=False)
class Contender:
    """`scores` is (seeds, the selection's cases, `Score.vector`), all NaN where there is no run."""

    name: str
    scores: Floats
    tracker: str = ""
    entry: int | None = None
    version: str = ""
    parameters: Mapping[str, object] = field(default_factory=dict)
    seeds: Sequence[int] = (0,)
    hardware: Sequence[str] = ()
    uploaded: bool = False
    trained_on: frozenset[int] = frozenset()
    trained_on_deleted: bool = False

    @property
    def scored(self) -> int:
        return int(np.isfinite(self.scores[..., 0]).sum())

    @property
    def needed(self) -> int:
        return int(self.scores[..., 0].size)


@dataclass(frozen=True, eq=False)
class Standing:
    """`scores` has a row for each case, averaged over seeds."""

    contender: Contender
    scores: Floats
    summary: Summary

    @property
    def name(self) -> str:
        return self.contender.name

    def per_target(self, measure: str) -> Floats:
        return self.scores[:, COLUMN[measure]]


class Pair(NamedTuple):
    """The AUC of `first` less that of `second`. `low` and `high` are None with too few patients."""

    first: Standing
    second: Standing
    difference: float
    low: float | None
    high: float | None
    wins: int
    losses: int

    @property
    def distinct(self) -> bool:
        return self.low is not None and self.high is not None and not self.low <= 0 <= self.high


class Board:
    """`agreement` has a row for each case: the experts' score, or NaN where fewer than two drew it."""

    def __init__(
        self, selection: Selection, contenders: Sequence[Contender], agreement: Floats | None = None
    ) -> None:
        self.selection = selection
        self.cases = cases = selection.cases
        self.patients = patients_of(cases)
        present = {case.structure for case in cases}
        self.structures: dict[str, NDArray[np.bool_]] = {
            name: np.array([case.structure == name for case in cases])
            for name in selection.structures
            if name in present
        }

        self.trained: list[Contender] = []
        self.incomplete: list[Contender] = []
        complete = []
        for contender in contenders if cases else ():
            if not contender.trained_on.isdisjoint(self.patients):
                self.trained.append(contender)
            # A mean over other targets is not comparable.
            elif contender.scored < contender.needed:
                self.incomplete.append(contender)
            else:
                complete.append(self._standing(contender))
        complete.sort(key=lambda standing: (-standing.summary.auc, standing.name))
        self.ranked = [standing for standing in complete if not standing.contender.uploaded]
        self.unranked = [standing for standing in complete if standing.contender.uploaded]

        self.agreement = np.full((len(cases), WIDTH), np.nan) if agreement is None else agreement
        self.experts: Summary | None = None
        if (compared := np.isfinite(self.agreement[:, 0])).any() and self._may_average(compared):
            self.experts = summarise_matrix(self._masked(self.agreement)[compared])

    def _standing(self, contender: Contender) -> Standing:
        scores = self._masked(over_seeds(contender.scores))
        return Standing(contender, scores, summarise_matrix(scores))

    def _masked(self, scores: Floats) -> Floats:
        if self.selection.aggregates_only:
            scores = scores.copy()
            for measures in PARTIAL_MEASURES:
                if not self._may_average(~np.isnan(scores[:, COLUMN[measures[0]]])):
                    scores[:, [COLUMN[measure] for measure in measures]] = np.nan
        return scores

    def _may_average(self, part: NDArray[np.bool_]) -> bool:
        return bool(part.all()) or may_average(self.selection, list(compress(self.cases, part.tolist())))

    def agreement_on(self, measure: str, members: NDArray[np.bool_]) -> Floats:
        values = self.agreement[members, COLUMN[measure]]
        return values[np.isfinite(values)]

    def levels_of(self, measure: str) -> tuple[float | None, float | None]:
        """The floor, and the level to reach."""
        floor = self.floor.summary.as_json()[measure] if self.floor else None
        return floor, self.experts.as_json()[measure] if self.experts else None

    @cached_property
    def simulated(self) -> bool:
        return any(case.simulated for case in self.cases)

    @cached_property
    def helpers(self) -> set[str]:
        """The trackers that helped to make these references."""
        return {tracker for case in self.cases for tracker in case.assisted_by}

    @cached_property
    def floor(self) -> Standing | None:
        return next((standing for standing in self.ranked if standing.name == FLOOR), None)

    @cached_property
    def shown(self) -> set[str]:
        """Those that plots begin with."""
        return {standing.name for standing in self.ranked[:SHOWN_FIRST]} | {FLOOR}

    @cached_property
    def ranks(self) -> list[int]:
        aucs = [standing.summary.auc for standing in self.ranked]
        return [1 + aucs.index(auc) for auc in aucs]

    @cached_property
    def by_patient(self) -> ByPatient:
        place = {patient: index for index, patient in enumerate(self.patients)}
        aucs = np.stack([standing.per_target("auc") for standing in self.ranked], axis=1)
        return ByPatient.of(aucs, np.array([place[case.patient] for case in self.cases], np.intp))

    @cached_property
    def intervals(self) -> list[list[float]] | None:
        """Low and high for each ranked tracker's AUC."""
        return self.by_patient.intervals().clip(0, PERFECT_AUC).T.tolist() if self.by_patient.enough else None

    @cached_property
    def pairs(self) -> dict[tuple[int, int], Pair]:
        """By their places in `ranked`, the higher first."""
        first, second = np.triu_indices(len(self.ranked), 1)
        if not len(first):
            return {}
        by_patient, sums = self.by_patient, self.by_patient.sums.T
        bounds = [[None, None]] * len(first)
        if by_patient.enough:
            bounds = by_patient.paired_intervals(first, second).clip(-1, 1).T.tolist()
        wins, means = (sums[:, None] > sums).sum(axis=2).tolist(), by_patient.means.tolist()
        return {
            (one, other): Pair(
                self.ranked[one],
                self.ranked[other],
                means[one] - means[other],
                low,
                high,
                wins[one][other],
                wins[other][one],
            )
            for one, other, (low, high) in zip(first.tolist(), second.tolist(), bounds, strict=True)
        }

    @cached_property
    def rank_ranges(self) -> list[list[int]] | None:
        """The best and worst rank that each could have, given those that it can be told apart from."""
        if not self.by_patient.enough:
            return None
        ranges = [[1, len(self.ranked)] for _ in self.ranked]
        for (higher, lower), pair in self.pairs.items():
            if pair.distinct:
                ranges[higher][1] -= 1
                ranges[lower][0] += 1
        return ranges
