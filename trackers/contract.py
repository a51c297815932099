"""What a tracker is given, and what it may answer."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

Image: TypeAlias = NDArray[np.uint8]
"""Gray (height, width), or RGB (height, width, 3)."""

Floats: TypeAlias = NDArray[np.float64]


class Box(NamedTuple):
    """A rectangle in pixels of the upright frame, from its top-left corner."""

    x: float
    y: float
    w: float
    h: float

    @classmethod
    def around(cls, centre_x: float, centre_y: float, w: float, h: float) -> "Box":
        return cls(centre_x - w / 2, centre_y - h / 2, w, h)

    @property
    def centre(self) -> tuple[float, float]:
        return self.x + self.w / 2, self.y + self.h / 2


class Prediction(NamedTuple):
    """A box, and how sure the tracker is of it: higher is surer."""

    box: Box
    confidence: float


Answer: TypeAlias = Prediction | Sequence[float] | Floats | None
"""Four numbers, `(box, confidence)`, or None for "not visible"."""


class Tracker(Protocol):
    """Follows one target through one scan. Parameters are constructor keywords."""

    def init(self, image: Image, box: Floats) -> None: ...

    def update(self, image: Image) -> Answer: ...
