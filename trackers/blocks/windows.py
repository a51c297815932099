"""Windows and labels, all centred on the middle of their grid."""

import numpy as np

from trackers.blocks.arrays import Map, Pair, Shape
from trackers.contract import Floats


def offsets(cells: int) -> Floats:
    """Each cell's distance from the middle, which lies between two cells if their number is even."""
    return np.arange(cells, dtype=np.float64) - (cells - 1) / 2


def hann_window(shape: Shape) -> Map:
    """Fades a patch to its edges, where the FFT would otherwise see a seam."""
    down, across = (np.cos(np.pi * offsets(cells) / cells) ** 2 for cells in shape)
    return np.outer(down, across).astype(np.float32)


def gaussian_label(shape: Shape, sigma: float | Pair) -> Map:
    """A bell of height 1. `sigma` is in cells: one number, or (x, y)."""
    sigma_x, sigma_y = np.broadcast_to(sigma, 2)
    down = np.exp(-0.5 * (offsets(shape[0]) / sigma_y) ** 2)
    across = np.exp(-0.5 * (offsets(shape[1]) / sigma_x) ** 2)
    bell: Map = np.outer(down, across).astype(np.float32)
    # The far tail would be subnormal numbers, which are very slow to compute with.
    bell[bell < 1e-12] = 0
    return bell
