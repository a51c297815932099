"""One path between two keyframes, from a tracker's path forward from one and backward from the other."""

from typing import NamedTuple

import numpy as np

from trackers.contract import Floats
from trackers.metrics.per_frame import has_box, hold_last_box, overlaps

SMOOTHING = np.hanning(11) / np.hanning(11).sum()
# The share of the way that passes with time alone, whatever the confidences do.
EVEN_SHARE = 0.2
# A miss below this many box sizes says little about which path is better.
SMALL_MISS = 0.05


class Path(NamedTuple):
    """A tracker's answers in the scan's order, both keyframes included. Lost is NaN, with confidence 0."""

    boxes: Floats
    confidences: Floats


def blend(forward: Path, backward: Path) -> tuple[Floats, Floats]:
    """A box for each frame, and a doubt from 0 to 1."""
    ahead, back = hold_last_box(forward.boxes), hold_last_box(backward.boxes[::-1])[::-1]
    way = _way(forward, backward)[:, None]
    disagreement = 1 - overlaps(ahead, back)

    # Each path misses the keyframe that it ends on. The miss is spread along it, and counts against it.
    ahead_miss, back_miss = back[-1] - ahead[-1], ahead[0] - back[0]
    size = (ahead[0, 2:] + back[-1, 2:]) / 2
    ahead_weight, back_weight = (1 - way) * _trust(ahead_miss, size), way * _trust(back_miss, size)
    ahead, back = ahead + way * ahead_miss, back + (1 - way) * back_miss
    boxes = (ahead_weight * ahead + back_weight * back) / (ahead_weight + back_weight)

    # Beside a keyframe the box is right, however far the other path has strayed.
    doubts = disagreement * (4 * way * (1 - way))[:, 0] ** 0.25
    return boxes, np.where(has_box(forward.boxes) | has_box(backward.boxes), doubts, 1.0)


def _way(forward: Path, backward: Path) -> Floats:
    """From 0 to 1: how far each frame is from the first keyframe's look toward the last's.

    A path drifts where the target changes, and that is where confidence passes from one path to the other.
    """
    lead = np.pad(backward.confidences - forward.confidences, len(SMOOTHING) // 2, mode="edge")
    steps = np.maximum(np.diff(np.convolve(lead, SMOOTHING, mode="valid")), 0)
    way = np.concatenate([[0], np.cumsum(steps + EVEN_SHARE * (steps.mean() or 1))])
    way /= way[-1]
    # An S-curve: near a keyframe, the path that has only just left it is by far the better one.
    return np.asarray(way**2 / (way**2 + (1 - way) ** 2))


def _trust(miss: Floats, size: Floats) -> float:
    return float(np.linalg.norm((miss[:2] + miss[2:] / 2) / size) + SMALL_MISS) ** -2
