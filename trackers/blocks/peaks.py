"""Find the top of a response map, to a fraction of a cell."""

from typing import NamedTuple

import numpy as np

from trackers.blocks.arrays import Map
from trackers.contract import Floats


class Peak(NamedTuple):
    shift: Floats
    """(x, y) in cells from the middle of the map."""
    height: float


def find_peak(response: Map) -> Peak:
    """The highest cell, refined by a parabola along each axis. A flat map peaks in its middle."""
    rows, columns = response.shape
    row, column = divmod(int(response.argmax()), columns)
    height = float(response[row, column])
    if height == response.min():
        return Peak(np.zeros(2), height)
    x, rise_x = _refine(response[row], column)
    y, rise_y = _refine(response[:, column], row)
    return Peak(np.array([x - (columns - 1) / 2, y - (rows - 1) / 2]), height + rise_x + rise_y)


def _refine(line: Map, index: int) -> tuple[float, float]:
    """Where the parabola through a maximum and its neighbours peaks, and how much higher it is there."""
    if not 0 < index < len(line) - 1:
        return index, 0.0
    before, top, after = line[index - 1 : index + 2].tolist()
    # argmax takes the first of equal cells, so `before` is lower and the curvature is never zero.
    step = (after - before) / (2 * (2 * top - before - after))
    return index + step, (after - before) * step / 4
