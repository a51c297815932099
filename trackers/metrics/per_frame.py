"""How a tracker's boxes compare with the truth, frame by frame. Boxes are (frames, 4), or a stack of such."""

import numpy as np
from numpy.typing import NDArray

from trackers.contract import Floats


def has_box(boxes: Floats) -> NDArray[np.bool_]:
    return np.asarray(np.isfinite(boxes).all(axis=-1))


def overlaps(first: Floats, second: Floats) -> Floats:
    """Intersection over union; 0 where either box is missing or has no area."""
    shared = _shared_length(first, second, 0) * _shared_length(first, second, 1)
    union = first[..., 2] * first[..., 3] + second[..., 2] * second[..., 3] - shared
    with np.errstate(divide="ignore", invalid="ignore"):
        # Rounding can lift two equal fractional boxes just above 1.
        ratios = np.asarray((shared / union).clip(0, 1))
    ratios[np.isnan(ratios)] = 0
    return ratios


def _shared_length(first: Floats, second: Floats, axis: int) -> Floats:
    one, other = first[..., axis], second[..., axis]
    far = np.minimum(one + first[..., axis + 2], other + second[..., axis + 2])
    near = np.maximum(one, other)
    return np.asarray(np.maximum(far, near) - near)


def centre_offsets(boxes: Floats, truth: Floats) -> Floats:
    """(frames, 2): lateral and axial, in pixels."""
    # The 1 cancels. OTB has it, and keeping it makes an error that lies on a threshold round as theirs does.
    return (boxes[..., :2] + (boxes[..., 2:] - 1) * 0.5) - (truth[..., :2] + (truth[..., 2:] - 1) * 0.5)


def hold_last_box(boxes: Floats) -> Floats:
    """Fills each frame of one run that has no box with the last one before it."""
    latest = np.maximum.accumulate(np.where(has_box(boxes), np.arange(len(boxes)), 0))
    return boxes[latest]
