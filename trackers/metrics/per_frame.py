"""How a tracker's boxes compare with the truth, frame by frame. Boxes are (frames, 4)."""

import numpy as np
from numpy.typing import NDArray

from trackers.contract import Floats


def has_box(boxes: Floats) -> NDArray[np.bool_]:
    return np.asarray(np.isfinite(boxes).all(axis=1))


def overlaps(first: Floats, second: Floats) -> Floats:
    """Intersection over union; 0 where either box is missing or has no area."""
    near = np.maximum(first[:, :2], second[:, :2])
    far = np.minimum(first[:, :2] + first[:, 2:], second[:, :2] + second[:, 2:])
    sides = np.maximum(far - near, 0)
    shared = sides[:, 0] * sides[:, 1]
    union = first[:, 2] * first[:, 3] + second[:, 2] * second[:, 3] - shared
    ratio = np.divide(shared, union, out=np.zeros(len(shared)), where=shared > 0)
    # Rounding can lift two equal fractional boxes just above 1.
    return np.asarray(np.minimum(ratio, 1.0))


def centre_offsets(boxes: Floats, truth: Floats) -> Floats:
    """(frames, 2): lateral and axial, in pixels."""
    # The 1 cancels. OTB has it, and keeping it makes an error that lies on a threshold round as theirs does.
    return (boxes[:, :2] + (boxes[:, 2:] - 1) / 2) - (truth[:, :2] + (truth[:, 2:] - 1) / 2)


def hold_last_box(boxes: Floats) -> Floats:
    """Fills each frame that has no box with the last one before it."""
    latest = np.maximum.accumulate(np.where(has_box(boxes), np.arange(len(boxes)), 0))
    return boxes[latest]
