"""The two papers' tables, and where an order of ours agrees with theirs."""

from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import NamedTuple

import numpy as np

from trackers.metrics.statistics import ByPatient
from trackers.report.board import Board


class Published(NamedTuple):
    """`measure` is ours that is nearest to theirs, and `better` is 1 if higher is better, else -1."""

    title: str
    measure: str
    better: int
    values: Mapping[str, float]


# Table I (overall) and table II (median nerve) of the nerve study. It does not say which CFNet it ran.
_NERVE = {
    "ccot": (0.84, 0.65),
    "eco": (0.87, 0.13),
    "cnt": (0.76, 0.63),
    "mdnet": (0.82, 1.00),
    "sanet": (0.85, 1.63),
    "siamfc": (0.78, 0.26),
    "cfnet-5": (0.81, 0.45),
    "dcfnet": (0.79, 0.04),
    "mcpf": (0.84, 0.60),
    "hdt": (0.83, 0.89),
    "hcft": (0.82, 0.27),
    "crest": (0.83, 0.90),
    "dlt": (0.80, 0.33),
    "pf-ambp": (0.82, 0.59),
}
# Table I of the Seq-CFNet paper: total RMSE in pixels, and IoU.
_CAROTID = {
    "siamfc": (4.792, 0.83080),
    "cfnet-5": (3.080, 0.87718),
    "seq-cfnet-5": (2.964, 0.87538),
    "seq-cfnet-1": (3.032, 0.86963),
}


def _column(table: Mapping[str, tuple[float, float]], place: int) -> dict[str, float]:
    return {tracker: row[place] for tracker, row in table.items()}


PUBLISHED = {
    "nerve": [
        Published("Overlap", "mean_iou", 1, _column(_NERVE, 0)),
        Published("Seconds per frame", "seconds_per_frame", -1, _column(_NERVE, 1)),
    ],
    "carotid": [
        Published("Total RMSE", "rmse_total", -1, _column(_CAROTID, 0)),
        Published("Overlap", "mean_iou", 1, _column(_CAROTID, 1)),
    ],
}


class Duel(NamedTuple):
    """Two trackers, as the paper orders them. `clear` is whether our paired 95% interval leaves out 0."""

    winner: str
    loser: str
    agrees: bool
    clear: bool


def duels(board: Board, published: Published) -> Iterator[Duel]:
    """Pairs that tie in the paper are left out."""
    standings = [standing for standing in board.ranked if standing.name in published.values]
    standings = [each for each in standings if np.isfinite(each.per_target(published.measure)).all()]
    standings.sort(key=lambda standing: -published.better * published.values[standing.name])
    if len(standings) < 2:
        return
    scores = published.better * np.stack([each.per_target(published.measure) for each in standings], axis=1)
    patients = np.unique([case.patient for case in board.cases], return_inverse=True)[1]
    ours, places = ByPatient.of(scores, patients), list(combinations(range(len(standings)), 2))
    for (one, other), (low, high) in zip(places, ours.paired_intervals(*np.array(places).T).T, strict=True):
        winner, loser = standings[one].name, standings[other].name
        if published.values[winner] != published.values[loser]:
            clear = ours.enough and not low <= 0 <= high
            yield Duel(winner, loser, bool(ours.means[one] > ours.means[other]), clear)
