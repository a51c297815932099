"""The scale of a scan whose file gives none, from a line along its depth ruler."""

import math
from collections.abc import Sequence

from trackers.errors import InputError

SHORTEST_LINE = 10


def scale_from_line(
    start: Sequence[float], end: Sequence[float], millimetres: float, pixel_aspect: float
) -> tuple[float, float]:
    """Millimetres per pixel, across and down."""
    if math.dist(start, end) < SHORTEST_LINE:
        raise InputError(f"The line is under {SHORTEST_LINE} pixels long. Draw it along the whole ruler.")
    down = millimetres / math.hypot((end[0] - start[0]) * pixel_aspect, end[1] - start[1])
    return down * pixel_aspect, down
