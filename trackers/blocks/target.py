"""Where a tracker believes its target to be."""

import numpy as np

from trackers.blocks.arrays import Pair
from trackers.contract import Box, Floats, Image, Prediction

SCALE_LIMITS = (0.2, 5.0)


class Target:
    """The centre stays inside the frame, and the size within SCALE_LIMITS of the first."""

    def __init__(self, image: Image, box: Floats) -> None:
        self.frame = np.array(image.shape[1::-1], np.float64)
        self.centre: Floats = box[:2] + box[2:] / 2
        self.first_size: Floats = box[2:].copy()
        self.scale = 1.0

    @property
    def size(self) -> Floats:
        return self.first_size * self.scale

    def window(self, boxes: float, square: bool = False) -> Floats:
        """The size of a region `boxes` times the box's, or of the square with the same area."""
        return boxes * (np.full(2, np.sqrt(self.size.prod())) if square else self.size)

    def move_to(self, centre: Pair) -> None:
        self.centre = np.clip(centre, 0, self.frame)

    def grow(self, factor: float) -> None:
        self.scale = min(max(self.scale * factor, SCALE_LIMITS[0]), SCALE_LIMITS[1])

    def prediction(self, confidence: float) -> Prediction:
        """The part of the box inside the frame, with the confidence cut to 0..1."""
        centre = np.clip(self.centre, 0, self.frame)
        low = np.maximum(centre - self.size / 2, 0)
        high = np.minimum(centre + self.size / 2, self.frame)
        return Prediction(Box(*low.tolist(), *(high - low).tolist()), min(max(float(confidence), 0.0), 1.0))
