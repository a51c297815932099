"""Runs measured against one reference. docs/measures.md states the rules."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from trackers.allocator import keep_freed_memory
from trackers.contract import Floats
from trackers.errors import InputError
from trackers.metrics import curves
from trackers.metrics.disappearance import disappearance
from trackers.metrics.per_frame import centre_offsets, has_box, hold_last_box, overlaps
from trackers.metrics.result import RunResult
from trackers.tracks.track import Label, Origin, Track

# The stored vector is FORMAT, SCALARS, then both curves. Any change to that needs a new FORMAT.
FORMAT = 2
SCALARS = (
    "failed",
    "visible_frames",
    "drawn_frames",
    "assisted_frames",
    "auc",
    "precision_20",
    "normalised_precision",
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
    "absence_noticed",
    "returns",
    "returns_found",
    "frames_to_find",
    "seconds_per_frame",
    "init_seconds",
    "peak_memory",
    "model_bytes",
)
COLUMN = {name: column for column, name in enumerate(SCALARS, start=1)}
SUCCESS = slice(1 + len(SCALARS), 1 + len(SCALARS) + len(curves.SUCCESS_THRESHOLDS))
PRECISION = slice(SUCCESS.stop, SUCCESS.stop + len(curves.PRECISION_THRESHOLDS))
WIDTH: int = PRECISION.stop
NORMALISED_THRESHOLD = 0.2
# Larger batches are no faster, and take more memory.
FRAMES_AT_ONCE = 50_000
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
    normalised_precision = _Scalar[float]()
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
    absence_noticed = _Scalar[float | None]()
    returns = _Scalar[int](int)
    returns_found = _Scalar[float | None]()
    frames_to_find = _Scalar[float | None]()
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


def score_run(truth: Track, result: RunResult, mm_per_px: tuple[float, float] | None = None) -> Score:
    return Score(score_runs(truth, [result], mm_per_px)[0])


def score_runs(
    truth: Track, results: Sequence[RunResult], mm_per_px: tuple[float, float] | None = None
) -> Floats:
    """A row of `Score.vector` for each run on one target. Together they take a fraction of the time."""
    keep_freed_memory()
    boxes, seconds = _gather(truth, results)
    failed = np.array([result.failed for result in results], bool)
    rows = np.full((len(results), WIDTH), np.nan)
    step = max(FRAMES_AT_ONCE // len(truth), 1)
    for runs in (slice(first, first + step) for first in range(0, len(results), step)):
        _measure(rows[runs], truth, boxes[runs], seconds[runs], failed[runs], mm_per_px)
    rows[:, 0], rows[:, COLUMN["failed"]] = FORMAT, failed
    for name in ("peak_memory", "model_bytes"):
        rows[:, COLUMN[name]] = np.array([getattr(result, name) for result in results], float)
    return rows


# An absurdly large box overflows to infinity, which is the right distance for it.
@np.errstate(over="ignore", invalid="ignore")
def _measure(
    rows: Floats,
    truth: Track,
    boxes: Floats,
    seconds: Floats,
    failed: NDArray[np.bool_],
    mm_per_px: tuple[float, float] | None,
) -> None:
    """Fills in `rows`."""
    start = truth.start
    true_boxes, labels = np.asfortranarray(truth.boxes[start:]), truth.labels[start:]
    visible = labels == Label.VISIBLE.value
    seen = slice(None) if visible.all() else visible
    drawn = 1 + np.flatnonzero((visible & (truth.origins[start:] == Origin.DRAWN.value))[1:])

    silent = ~has_box(boxes)
    iou = overlaps(boxes, true_boxes)
    for run in np.flatnonzero(silent.any(axis=1)):
        boxes[run] = hold_last_box(boxes[run])
    silent[failed], iou[failed] = True, 0

    squares = centre_offsets(boxes, true_boxes)[:, seen] ** 2
    lateral, axial = squares[..., 0], squares[..., 1]
    errors = np.sqrt(lateral + axial)
    distances = _distances(lateral, axial, errors, "")
    per_reach = 1 / (NORMALISED_THRESHOLD * true_boxes[seen, 2:]) ** 2
    # The margin keeps an error that lies on the threshold inside it, however it was rounded.
    near = ~silent[:, seen] & (lateral * per_reach[:, 0] + axial * per_reach[:, 1] <= 1 + 1e-12)
    errors[silent[:, seen]] = np.inf

    rows[:, SUCCESS] = success = curves.success_curves(iou[:, seen])
    rows[:, PRECISION] = precision = curves.precision_curves(errors)
    frames, iou_sums = errors.shape[1], iou[:, seen].sum(axis=1)
    untimed = ~np.isfinite(seconds[:, 1:])
    seconds[:, 1:][untimed] = 0
    scalars = {
        "visible_frames": frames,
        "drawn_frames": len(drawn),
        "assisted_frames": np.count_nonzero(truth.origins[start:][seen] == Origin.ASSISTED.value),
        "auc": success.sum(axis=1) / success.shape[1],
        "precision_20": precision[:, curves.PRECISION_AT_20],
        "normalised_precision": _count(near) / frames,
        "success_50": success[:, curves.SUCCESS_AT_50],
        "mean_iou": iou_sums / frames,
        "drawn_iou": iou[:, drawn].sum(axis=1) / len(drawn),
        "long_term_precision": iou_sums / np.maximum(_count(~silent & (labels != Label.UNLABELLED.value)), 1),
        "long_term_recall": iou_sums / frames,
        **disappearance(labels, iou, silent, failed),
        **distances,
        "init_seconds": seconds[:, 0],
        "seconds_per_frame": seconds[:, 1:].sum(axis=1) / _count(~untimed),
    }
    if mm_per_px:
        lateral, axial = lateral * mm_per_px[0] ** 2, axial * mm_per_px[1] ** 2
        scalars |= _distances(lateral, axial, np.sqrt(lateral + axial), "_mm")
    for name, values in scalars.items():
        rows[:, COLUMN[name]] = values


def _count(flags: NDArray[np.bool_]) -> NDArray[np.int32]:
    """Along each row; twice as fast as in 64 bits."""
    return np.asarray(flags.sum(axis=1, dtype=np.int32))


def _gather(truth: Track, results: Sequence[RunResult]) -> tuple[Floats, Floats]:
    """Boxes (runs, frames, 4) and seconds (runs, frames), from the start frame on."""
    start = truth.start
    # Each of x, y, w and h lies together in memory, which is what makes NumPy quick on them.
    boxes = np.empty((4, len(results), len(truth) - start)).transpose(1, 2, 0)
    seconds = np.empty(boxes.shape[:2])
    for run, result in enumerate(results):
        if result.failed:
            boxes[run] = seconds[run] = np.nan
        elif len(result.boxes) == len(truth):
            boxes[run], seconds[run] = result.boxes[start:], result.seconds[start:]
        else:
            raise InputError(
                f"the result has {len(result.boxes)} frames, but the ground truth has {len(truth)}"
            )
    boxes[:, 0] = truth.boxes[start]
    return boxes, seconds


def _distances(lateral: Floats, axial: Floats, errors: Floats, suffix: str) -> dict[str, Floats]:
    """`lateral` and `axial` are squared."""
    frames = errors.shape[1]
    across, down = lateral.sum(axis=1) / frames, axial.sum(axis=1) / frames
    return {
        f"centre_error{suffix}": errors.sum(axis=1) / frames,
        f"rmse_lateral{suffix}": np.sqrt(across),
        f"rmse_axial{suffix}": np.sqrt(down),
        f"rmse_total{suffix}": np.sqrt(across + down),
    }
