"""One tracker's scores averaged over targets, each target weighing the same."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from trackers.contract import Floats
from trackers.metrics.score import COLUMN, PRECISION, SUCCESS, Score

TOTALS = ("failed", "visible_frames", "drawn_frames", "assisted_frames", "returns")


@dataclass(frozen=True, eq=False)
class Summary:
    """A measure is the mean over the targets that have it, and None if none does.

    `drawn_targets` and `scaled_targets` count the targets behind `drawn_iou` and the millimetres.
    """

    targets: int
    failed: int
    visible_frames: int
    assisted_frames: int
    auc: float
    precision_20: float
    normalised_precision: float
    success_50: float
    mean_iou: float
    centre_error: float
    rmse_lateral: float
    rmse_axial: float
    rmse_total: float
    scaled_targets: int
    centre_error_mm: float | None
    rmse_lateral_mm: float | None
    rmse_axial_mm: float | None
    rmse_total_mm: float | None
    drawn_iou: float | None
    drawn_frames: int
    drawn_targets: int
    long_term_precision: float
    long_term_recall: float
    long_term_f: float
    absence_noticed: float | None
    returns: int
    returns_found: float | None
    frames_to_find: float | None
    seconds_per_frame: float | None
    init_seconds: float | None
    peak_memory: float | None
    model_bytes: float | None
    success_curve: list[float]
    precision_curve: list[float]

    def as_json(self) -> dict[str, Any]:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return {name: None if value == math.inf else value for name, value in values.items()}


def summarise(scores: Sequence[Score]) -> Summary:
    return summarise_matrix(np.array([score.vector for score in scores]))


def summarise_matrix(matrix: Floats) -> Summary:
    """The same for rows of `Score.vector`."""
    if not len(matrix):
        raise ValueError("there are no scores to summarise")
    scalars = matrix[:, : SUCCESS.start]
    known = ~np.isnan(scalars)
    sums: list[float] = np.where(known, scalars, 0).sum(axis=0).tolist()
    counts: list[int] = known.sum(axis=0).tolist()
    values: dict[str, Any] = {
        name: sums[column] / counts[column] if counts[column] else None for name, column in COLUMN.items()
    }
    values |= {name: round(sums[COLUMN[name]]) for name in TOTALS}
    precision, recall = values["long_term_precision"], values["long_term_recall"]
    return Summary(
        **values,
        targets=len(matrix),
        scaled_targets=counts[COLUMN["centre_error_mm"]],
        drawn_targets=counts[COLUMN["drawn_iou"]],
        long_term_f=2 * precision * recall / (precision + recall) if precision + recall else 0.0,
        success_curve=matrix[:, SUCCESS].mean(axis=0).tolist(),
        precision_curve=matrix[:, PRECISION].mean(axis=0).tolist(),
    )


def over_seeds(scores: Floats) -> Floats:
    """(seeds, targets, width) to (targets, width): the mean of each measure, and how many runs failed."""
    if len(scores) == 1:
        return np.asarray(scores[0])
    means = mean_of_known(scores)
    means[:, COLUMN["failed"]] = scores[..., COLUMN["failed"]].sum(axis=0)
    return means


@np.errstate(invalid="ignore")
def mean_of_known(values: Floats) -> Floats:
    """Along the first axis, leaving out NaN."""
    known = ~np.isnan(values)
    return np.asarray(np.where(known, values, 0).sum(axis=0) / known.sum(axis=0))


def ranked(summaries: Mapping[str, Summary], measure: str = "auc") -> list[tuple[str, Summary]]:
    """Highest first; ties go by name, so that the order never changes between calls."""
    return sorted(summaries.items(), key=lambda item: (-getattr(item[1], measure), item[0]))
