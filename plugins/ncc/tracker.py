"""Block matching: an exhaustive search for the best zero-mean normalised cross-correlation."""

import cv2
import numpy as np

from trackers.blocks.arrays import Map
from trackers.blocks.crops import crop
from trackers.blocks.features import standardise
from trackers.blocks.peaks import find_peak
from trackers.contract import Box, Floats, Image, Prediction

FEWEST_CELLS = 4


class BlockMatcher:
    def __init__(self, *, radius: float, rate: float, resolution: int) -> None:
        self.radius = radius
        self.rate = rate
        self.resolution = resolution

    def init(self, image: Image, box: Floats) -> None:
        self.centre = box[:2] + box[2:] / 2
        self.size = box[2:].copy()
        self.cells = np.clip(np.round(self.size), FEWEST_CELLS, self.resolution)
        self.cell_size = self.size / self.cells
        self.template = self._block(image, self.cells)

    def update(self, image: Image) -> Prediction:
        region = self._block(image, self.cells + 2 * np.ceil(self.radius * self.cells))
        scores = cv2.matchTemplate(region, self.template, cv2.TM_CCOEFF_NORMED)
        peak = find_peak(np.asarray(scores, np.float32))
        self.centre = np.clip(self.centre + peak.shift * self.cell_size, 0, image.shape[::-1])
        # OpenCV scores a flat template as a perfect match everywhere.
        confidence = min(max(peak.height, 0.0), 1.0) if self.template.any() else 0.0
        self.template += self.rate * (self._block(image, self.cells) - self.template)
        return Prediction(Box.around(*self.centre.tolist(), *self.size.tolist()), confidence)

    def _block(self, image: Image, cells: Floats) -> Map:
        return standardise(crop(image, self.centre, cells * self.cell_size, (int(cells[1]), int(cells[0]))))
