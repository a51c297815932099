"""A coarse look over the whole frame, for places worth the filter's closer look."""

import cv2
import numpy as np

from trackers.blocks.arrays import Map
from trackers.blocks.crops import crop
from trackers.blocks.features import standardise
from trackers.blocks.windows import offsets
from trackers.contract import Floats, Image

from .settings import Settings

CELLS = 16
CANDIDATES = 3
# In box sizes: the thumbnail's side, and the farthest search, which bounds the work for a tiny box.
SPAN = 1.3
REACH = 8
# What each box size of distance costs a candidate, since look-alikes are common.
DISTANCE_COST = 0.1


class WideSearch:
    def __init__(self, settings: Settings, image: Image, centre: Floats, size: Floats) -> None:
        self.settings = settings
        self.first = _thumbnail(image, centre, size)
        self.current = self.first.copy()

    def learn(self, image: Image, centre: Floats, size: Floats) -> None:
        lesson = _thumbnail(image, centre, size)
        lesson += self.settings.anchor * (self.first - lesson)
        self.current += self.settings.rate * (lesson - self.current)

    def candidates(self, image: Image, centre: Floats, size: Floats) -> Floats:
        """The likeliest centres, a row each, for a target last seen at `centre`."""
        cell = size * SPAN / CELLS
        low = np.maximum(centre - REACH * size, -cell * CELLS / 4)
        high = np.minimum(centre + REACH * size, image.shape[::-1] + cell * CELLS / 4)
        middle = (low + high) / 2
        columns, rows = np.maximum(np.ceil((high - low) / cell), CELLS).astype(int).tolist()
        region = standardise(crop(image, middle, cell * (columns, rows), (rows, columns)))
        likeness = cv2.matchTemplate(region, self.current, cv2.TM_CCOEFF_NORMED)

        xs = middle[0] + offsets(likeness.shape[1]) * cell[0]
        ys = middle[1] + offsets(likeness.shape[0]) * cell[1]
        distance = np.hypot((xs - centre[0]) / size[0], (ys[:, None] - centre[1]) / size[1])
        scores = likeness - DISTANCE_COST * distance
        row, column = np.nonzero(scores == cv2.dilate(scores, np.ones((5, 5), np.uint8)))
        best = np.argsort(-scores[row, column])[:CANDIDATES]
        return np.column_stack([xs[column[best]], ys[row[best]]])


def _thumbnail(image: Image, centre: Floats, size: Floats) -> Map:
    return standardise(crop(image, centre, size * SPAN, (CELLS, CELLS)))
