"""Smooth random fields, from which tissue is painted."""

from typing import TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

Field: TypeAlias = NDArray[np.float32]


def as_field(array: object) -> Field:
    return np.asarray(array, np.float32)


def clouds(rng: np.random.Generator, shape: tuple[int, ...], across: float, down: float) -> Field:
    """Noise of about unit variance, with features `across` by `down` pixels."""
    height, width = shape
    knots = rng.standard_normal((int(height / down) + 3, int(width / across) + 3), np.float32)
    return as_field(cv2.resize(knots, None, fx=across, fy=down, interpolation=cv2.INTER_CUBIC))[
        :height, :width
    ]


def wobble(rng: np.random.Generator, length: int, feature: float) -> Field:
    """A smooth random curve."""
    return as_field(cv2.GaussianBlur(clouds(rng, (1, length), feature, 1), (0, 1), feature / 4)[0])


def ramp(value: NDArray[np.floating]) -> Field:
    """0 below -0.5 and 1 above 0.5: an anti-aliased edge when `value` is a distance in pixels."""
    return as_field(np.clip(value + 0.5, 0, 1))


def ridge(value: NDArray[np.floating]) -> Field:
    """A smooth bump: 1 where `value` is 0, and 0 beyond 1 to either side."""
    return as_field(np.square(np.maximum(1 - value * value, 0)))


def mix(under: Field, over: Field | float, share: Field | float) -> Field:
    return as_field(under + (over - under) * share)
