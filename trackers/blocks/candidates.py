"""Cut many nearby candidate boxes out of a frame at once."""

import cv2
import numpy as np
from numpy.typing import ArrayLike

from trackers.blocks.arrays import Map
from trackers.blocks.crops import crop
from trackers.blocks.windows import offsets
from trackers.contract import Floats, Image

# OpenCV's remap takes fewer than 32,767 rows.
MOST_ROWS = 32_000


class Neighbourhood:
    """The part of a frame that holds all the boxes, averaged down to about `side` cells to a box.

    `centres` and `sizes` are (count, 2). `values` reaches `border` cells beyond the boxes.
    """

    def __init__(self, image: Image, centres: Floats, sizes: Floats, side: int, border: int = 1) -> None:
        cell = np.median(sizes, axis=0) / side
        low = (centres - sizes / 2).min(axis=0) - border * cell
        high = (centres + sizes / 2).max(axis=0) + border * cell
        cells = np.ceil((high - low) / cell)
        self.values = crop(image, low + cells * cell / 2, cells * cell, (int(cells[1]), int(cells[0])))
        places = centres[..., None] + sizes[..., None] * offsets(side) / side
        across, down = ((places - low[:, None]) / cell[:, None] - 0.5).astype(np.float32).swapaxes(0, 1)
        self._across = np.repeat(across, side, axis=0)
        self._down = np.repeat(down.reshape(-1, 1), side, axis=1)

    def patches(self) -> Map:
        """(count, side, side), interpolated."""
        return np.asarray(self._read(self.values, cv2.INTER_LINEAR), np.float32)

    def labels(self, codes: Image) -> Image:
        """(count, side, side) of a map that has a code for each cell of `values`, by nearest cell."""
        return np.asarray(self._read(codes, cv2.INTER_NEAREST), np.uint8)

    def _read(self, source: Image | Map, interpolation: int) -> ArrayLike:
        rows, side = self._down.shape
        parts = [slice(first, first + MOST_ROWS) for first in range(0, rows, MOST_ROWS)]
        pieces = [cv2.remap(source, self._across[part], self._down[part], interpolation) for part in parts]
        return np.concatenate(pieces).reshape(-1, side, side)
