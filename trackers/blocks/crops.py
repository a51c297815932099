"""Cut a rectangle out of a frame and resample it."""

import cv2
import numpy as np

from trackers.blocks.arrays import Map, Pair, Shape
from trackers.contract import Image

# Bounds the work for a rectangle that is far larger than any frame.
MOST_SAMPLES_PER_CELL = 16


def crop(image: Image | Map, centre: Pair, size: Pair, shape: Shape) -> Map:
    """Resample the rectangle of `size` around `centre` onto a grid of `shape`; colours stay last.

    Neither is rounded to whole pixels. Each cell is the mean of the area that it covers, so speckle
    does not alias. Beyond the frame, its edge repeats.
    """
    rows, columns = shape
    across, step_x, first_x = _samples(float(centre[0]), float(size[0]), columns)
    down, step_y, first_y = _samples(float(centre[1]), float(size[1]), rows)
    fine = cv2.warpAffine(
        image,
        np.array([[step_x, 0, first_x], [0, step_y, first_y]]),
        (across, down),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    coarse = cv2.resize(fine.astype(np.float32), (columns, rows), interpolation=cv2.INTER_AREA)
    return np.asarray(coarse, np.float32)


def _samples(centre: float, size: float, cells: int) -> tuple[int, float, float]:
    """Along one axis: how many, how far apart, and where the first is."""
    count = cells * min(max(round(size / cells), 1), MOST_SAMPLES_PER_CELL)
    step = size / count
    # OpenCV puts a pixel's centre at its index; a box puts it half a pixel further on.
    return count, step, centre - size / 2 + step / 2 - 0.5
