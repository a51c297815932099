"""Where tissue lies in the picture. The map has an exact inverse, which is why the truth is exact.

Coordinates here are array indices: the middle of the first pixel is at 0.
"""

import numpy as np

from trackers.contract import Floats
from trackers.simulation.motion import Pose
from trackers.simulation.phantom import Phantom
from trackers.simulation.texture import Field, as_field

# How far out tissue follows the target's own change of shape, in its radii.
FOLLOWS_FULLY, FOLLOWS_NOT = 1.3, 3.2


class Warp:
    def __init__(self, phantom: Phantom, size: tuple[int, int]) -> None:
        self._width, self._height = size
        self._middle = phantom.with_target.shape[1] / 2
        self._centre = np.array(phantom.target.centre)[:, None]
        self._outline = phantom.target.outline()

    def outline(self, pose: Pose) -> Floats:
        """The target's outline in the picture, as (2, points)."""
        u, v = self._centre + _reshaping(pose) @ (self._outline - self._centre)
        across = (u - self._middle - pose.slide * self._width - pose.drag * v) * _spread(pose)
        return np.array([across + self._width / 2, v / self._squeeze(pose, across)])

    def tissue_coordinates(self, pose: Pose) -> tuple[Field, Field]:
        """For each pixel of the picture, the x and y of the tissue that it shows."""
        across = np.arange(self._width, dtype=np.float64) - self._width / 2
        v = as_field(np.outer(as_field(np.arange(self._height)), as_field(self._squeeze(pose, across))))
        u = (
            as_field(across / _spread(pose) + self._middle + pose.slide * self._width)
            + as_field(pose.drag) * v
        )
        if pose.swell != (1, 1) or pose.turn:
            self._undo_reshaping(pose, u, v)
        return u, v

    def _squeeze(self, pose: Pose, across: Floats) -> Floats:
        return 1 + pose.pressure + pose.rock * across / self._width

    def _undo_reshaping(self, pose: Pose, u: Field, v: Field) -> None:
        """Fully all over the target, and ever less in the tissue around it."""
        x, y = self.outline(pose)
        across, down = _nearness(x, self._width), _nearness(y, self._height)
        rows = np.flatnonzero(down)
        share = np.outer(down[rows], across)
        offsets = u[rows] - float(self._centre[0, 0]), v[rows] - float(self._centre[1, 0])
        change = as_field(np.linalg.inv(_reshaping(pose)) - np.eye(2))
        for axis, (by_x, by_y) in zip((u, v), change, strict=True):
            axis[rows] += share * (by_x * offsets[0] + by_y * offsets[1])


def _reshaping(pose: Pose) -> Floats:
    """The target's own change of shape, as a matrix about its centre."""
    wide, tall = pose.swell
    cos, sin = np.cos(pose.turn), np.sin(pose.turn)
    return np.array([[wide * cos, -tall * sin], [wide * sin, tall * cos]])


def _nearness(points: Floats, length: int) -> Field:
    """Along one axis of the picture: 1 over the points' span, falling smoothly to 0 beyond it."""
    radii = np.abs(np.arange(length) - (points.max() + points.min()) / 2) / (np.ptp(points) / 2)
    share = np.clip((FOLLOWS_NOT - radii) / (FOLLOWS_NOT - FOLLOWS_FULLY), 0, 1)
    return as_field(share**2 * (3 - 2 * share))


def _spread(pose: Pose) -> float:
    """Pressed tissue escapes sideways: half within the picture's plane, half out of it."""
    return 1 + pose.pressure / 2
