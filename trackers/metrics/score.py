"""One run measured against one reference. docs/measures.md states the rules."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from trackers.contract import Floats
from trackers.errors import InputError
from trackers.metrics import curves
from trackers.metrics.per_frame import centre_offsets, has_box, hold_last_box, overlaps
from trackers.metrics.result import RunResult
from trackers.tracks.track import Label, Origin, Track

# The stored vector is FORMAT, SCALARS, then both curves. Any change to that needs a new FORMAT.
FORMAT = 1
SCALARS = (
    "failed",
    "visible_frames",
    "drawn_frames",
    "auc",
    "precision_20",
    "success_50",
    "mean_iou",
    "drawn_iou",
    "centre_error",
    "rmse_lateral",
    "rmse_axial",
    "rmse_total",
    "centre_error_mm",
    "rmse_lateral_mm",
    "rmse_axial_mm",
    "rmse_total_mm",
    "long_term_precision",
    "long_term_recall",
    "seconds_per_frame",
    "init_seconds",
)
COLUMN = {name: column for column, name in enumerate(SCALARS, start=1)}
SUCCESS = slice(1 + len(SCALARS), 1 + len(SCALARS) + len(curves.SUCCESS_THRESHOLDS))
PRECISION = slice(SUCCESS.stop, SUCCESS.stop + len(curves.PRECISION_THRESHOLDS))
WIDTH: int = PRECISION.stop
STORED_TYPE = np.dtype("<f8")

Value = TypeVar("Value")


class _Scalar(Generic[Value]):
    """Reads the scalar of the attribute's name from the vector: None where it is undefined."""

    def __init__(self, kind: type = float) -> None:
        self.kind = kind

    def __set_name__(self, owner: type, name: str) -> None:
        self.column = COLUMN[name]

    def __get__(self, score: "Score", owner: type) -> Value:
        value = score.vector[self.column]
        return None if np.isnan(value) else self.kind(value)  # type: ignore[return-value]


@dataclass(frozen=True, eq=False)
class Score:
    """One flat vector, so that a score fits one database column and thousands average as one matrix."""

    vector: Floats

    failed = _Scalar[bool](bool)
    visible_frames = _Scalar[int](int)
    drawn_frames = _Scalar[int](int)
    auc = _Scalar[float]()
    precision_20 = _Scalar[float]()
    success_50 = _Scalar[float]()
    mean_iou = _Scalar[float]()
    drawn_iou = _Scalar[float | None]()
    centre_error = _Scalar[float]()
    rmse_lateral = _Scalar[float]()
    rmse_axial = _Scalar[float]()
    rmse_total = _Scalar[float]()
    centre_error_mm = _Scalar[float | None]()
    rmse_lateral_mm = _Scalar[float | None]()
    rmse_axial_mm = _Scalar[float | None]()
    rmse_total_mm = _Scalar[float | None]()
    long_term_precision = _Scalar[float]()
    long_term_recall = _Scalar[float]()
    seconds_per_frame = _Scalar[float | None]()
    init_seconds = _Scalar[float | None]()

    @property
    def success_curve(self) -> Floats:
        return self.vector[SUCCESS]

    @property
    def precision_curve(self) -> Floats:
        return self.vector[PRECISION]

    def to_bytes(self) -> bytes:
        return self.vector.astype(STORED_TYPE).tobytes()

    @classmethod
    def from_bytes(cls, stored: bytes | memoryview) -> "Score":
        return cls(stack_stored([stored])[0])


def stack_stored(stored: Sequence[bytes | memoryview]) -> Floats:
    """Many results of `Score.to_bytes` as one matrix, with a row for each."""
    flat = np.frombuffer(b"".join(stored), STORED_TYPE)
    if len(flat) != len(stored) * WIDTH or (flat[::WIDTH] != FORMAT).any():
        raise ValueError(f"a stored score is not of format {FORMAT}")
    return flat.reshape(len(stored), WIDTH)


# An absurdly large box overflows to infinity, which is the right distance for it.
@np.errstate(over="ignore", invalid="ignore")
def score_run(truth: Track, result: RunResult, mm_per_px: tuple[float, float] | None = None) -> Score:
    start = truth.start
    true_boxes, labels = truth.boxes[start:], truth.labels[start:]
    visible = labels == Label.VISIBLE
    drawn = visible & (truth.origins[start:] == Origin.DRAWN)
    drawn[0] = False

    if result.failed:
        boxes = np.full(true_boxes.shape, np.nan)
    elif len(result.boxes) == len(truth):
        boxes = result.boxes[start:].astype(np.float64)
    else:
        raise InputError(f"the result has {len(result.boxes)} frames, but the ground truth has {len(truth)}")
    boxes[0] = true_boxes[0]
    offsets = centre_offsets(hold_last_box(boxes), true_boxes)[visible]
    reported = has_box(boxes) & (not result.failed)
    iou = np.where(reported, overlaps(boxes, true_boxes), 0.0)

    success = curves.success_curve(iou[visible])
    precision = curves.precision_curve(np.where(reported[visible], _lengths(offsets), np.inf))
    judged = reported & (labels != Label.UNLABELLED)
    scalars = {
        "failed": result.failed,
        "visible_frames": visible.sum(),
        "drawn_frames": drawn.sum(),
        "auc": success.mean(),
        "precision_20": precision[curves.PRECISION_AT_20],
        "success_50": success[curves.SUCCESS_AT_50],
        "mean_iou": iou[visible].mean(),
        "drawn_iou": _mean(iou[drawn]),
        "long_term_precision": 0.0 if result.failed else iou[judged].mean(),
        "long_term_recall": iou[visible].mean(),
        **_distances(offsets, ""),
        **(_distances(offsets * mm_per_px, "_mm") if mm_per_px else {}),
        **({} if result.failed else _speed(result.seconds[start:])),
    }
    head = [FORMAT, *(scalars.get(name, np.nan) for name in SCALARS)]
    return Score(np.concatenate([np.array(head, np.float64), success, precision]))


def _lengths(offsets: Floats) -> Floats:
    return np.sqrt(offsets[:, 0] ** 2 + offsets[:, 1] ** 2)


def _distances(offsets: Floats, suffix: str) -> dict[str, float]:
    lateral, axial = (offsets**2).mean(axis=0)
    return {
        f"centre_error{suffix}": float(_lengths(offsets).mean()),
        f"rmse_lateral{suffix}": lateral**0.5,
        f"rmse_axial{suffix}": axial**0.5,
        f"rmse_total{suffix}": (lateral + axial) ** 0.5,
    }


def _speed(seconds: Floats) -> dict[str, float]:
    updates = seconds[1:]
    return {"init_seconds": seconds[0], "seconds_per_frame": _mean(updates[np.isfinite(updates)])}


def _mean(values: Floats) -> float:
    return float(values.mean()) if len(values) else np.nan
