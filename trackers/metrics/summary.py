"""One tracker's scores averaged over targets, each target weighing the same."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from trackers.contract import Floats
from trackers.metrics.score import COLUMN, PRECISION, SUCCESS, Score, stack_stored


@dataclass(frozen=True, eq=False)
class Summary:
    """A measure is the mean over the targets that have it, and None if none does.

    `drawn_targets` and `scaled_targets` count the targets behind `drawn_iou` and the millimetres.
    """

    targets: int
    failed: int
    visible_frames: int
    auc: float
    precision_20: float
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
    seconds_per_frame: float | None
    init_seconds: float | None
    success_curve: list[float]
    precision_curve: list[float]

    def as_json(self) -> dict[str, Any]:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return {name: None if value == math.inf else value for name, value in values.items()}


def summarise(scores: Sequence[Score]) -> Summary:
    return summarise_matrix(np.array([score.vector for score in scores]))


def summarise_stored(stored: Sequence[bytes | memoryview]) -> Summary:
    """The same for results of `Score.to_bytes`, without making an object of each."""
    return summarise_matrix(stack_stored(stored))


def summarise_matrix(matrix: Floats) -> Summary:
    """The same for rows of `stack_stored`, which a caller can select by a mask."""
    if not len(matrix):
        raise ValueError("there are no scores to summarise")
    known = ~np.isnan(matrix)
    sums: list[float] = matrix.sum(axis=0, where=known).tolist()
    counts: list[int] = known.sum(axis=0).tolist()
    values: dict[str, Any] = {
        name: sums[column] / counts[column] if counts[column] else None for name, column in COLUMN.items()
    }
    values |= {name: round(sums[COLUMN[name]]) for name in ("failed", "visible_frames", "drawn_frames")}
    precision, recall = values["long_term_precision"], values["long_term_recall"]
    return Summary(
        **values,
        targets=len(matrix),
        scaled_targets=counts[COLUMN["centre_error_mm"]],
        drawn_targets=counts[COLUMN["drawn_iou"]],
        long_term_f=2 * precision * recall / (precision + recall) if precision + recall else 0.0,
        success_curve=[total / len(matrix) for total in sums[SUCCESS]],
        precision_curve=[total / len(matrix) for total in sums[PRECISION]],
    )


def ranked(summaries: Mapping[str, Summary], measure: str = "auc") -> list[tuple[str, Summary]]:
    """Highest first; ties go by name, so that the order never changes between calls."""
    return sorted(summaries.items(), key=lambda item: (-getattr(item[1], measure), item[0]))
