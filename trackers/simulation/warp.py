"""Where tissue lies in the picture. The map has an exact inverse, which is why the truth is exact.

Coordinates here are array indices: the middle of the first pixel is at 0.
"""

import numpy as np

from trackers.contract import Floats
from trackers.simulation.motion import Pose
from trackers.simulation.phantom import Phantom
from trackers.simulation.texture import Field, as_field

# How far out tissue swells with the target, in its radii.
SWELLS_FULLY, SWELLS_NOT = 1.3, 3.2


class Warp:
    def __init__(self, phantom: Phantom, size: tuple[int, int]) -> None:
        self._width, self._height = size
        self._middle = phantom.with_target.shape[1] / 2
        self._centre = np.array(phantom.target.centre)[:, None]
        self._outline = phantom.target.outline()

    def outline(self, pose: Pose) -> Floats:
        """The target's outline in the picture, as (2, points)."""
        u, v = self._centre + (self._outline - self._centre) * np.array(pose.swell)[:, None]
        across = (u - self._middle - pose.slide * self._width - pose.drag * v) * _spread(pose)
        return np.array([across + self._width / 2, v / self._squeeze(pose, across)])

    def tissue_coordinates(self, pose: Pose) -> tuple[Field, Field]:
        """For each pixel of the picture, the x and y of the tissue that it shows."""
        across = np.arange(self._width) - self._width / 2
        v = np.arange(self._height, dtype=np.float32)[:, None] * as_field(self._squeeze(pose, across))
        u = (
            as_field(across / _spread(pose) + self._middle + pose.slide * self._width)
            + np.float32(pose.drag) * v
        )
        if pose.swell != (1, 1):
            share = self._swelling_share(pose)
            for axis, centre, factor in zip((u, v), self._centre[:, 0], pose.swell, strict=True):
                axis += (axis - np.float32(centre)) * np.float32(1 / factor - 1) * share
        return u, v

    def _squeeze(self, pose: Pose, across: Floats) -> Floats:
        return 1 + pose.pressure + pose.rock * across / self._width

    def _swelling_share(self, pose: Pose) -> Field:
        """1 all over the target, falling smoothly to 0 in the tissue around it."""
        shares = []
        for points, length in zip(self.outline(pose), (self._width, self._height), strict=True):
            radii = np.abs(np.arange(length) - (points.max() + points.min()) / 2) / (np.ptp(points) / 2)
            nearness = np.clip((SWELLS_NOT - radii) / (SWELLS_NOT - SWELLS_FULLY), 0, 1)
            shares.append(as_field(nearness**2 * (3 - 2 * nearness)))
        return shares[1][:, None] * shares[0]


def _spread(pose: Pose) -> float:
    """Pressed tissue escapes sideways: half within the picture's plane, half out of it."""
    return 1 + pose.pressure / 2
