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
    cells = np.array([columns, rows])
    samples = cells * np.clip(np.round(np.divide(size, cells)), 1, MOST_SAMPLES_PER_CELL).astype(int)
    step = np.divide(size, samples)
    # OpenCV puts a pixel's centre at its index; a box puts it half a pixel further on.
    first = np.subtract(centre, np.divide(size, 2)) + step / 2 - 0.5
    fine = cv2.warpAffine(
        image,
        np.array([[step[0], 0, first[0]], [0, step[1], first[1]]]),
        samples.tolist(),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    coarse = cv2.resize(fine.astype(np.float32), (columns, rows), interpolation=cv2.INTER_AREA)
    return np.asarray(coarse, np.float32)
