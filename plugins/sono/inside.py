"""Whether the target is still in its box. The filter cannot tell: it also matches the tissue beside it."""

import numpy as np

from trackers.blocks.arrays import Map
from trackers.blocks.crops import crop
from trackers.blocks.features import smooth
from trackers.contract import Floats, Image

SPAN = 0.95
SHAPE = (12, 12)
# In cells. Anything broader is removed, as a shadow is.
DETAIL_SIGMA = 2.5
DARK_FLOOR = 5
RATE = 0.03


class Inside:
    def __init__(self, image: Image, centre: Floats, size: Floats) -> None:
        self.pattern = _pattern(image, centre, size)

    def presence(self, image: Image, centre: Floats, size: Floats) -> float:
        """Correlation with the learned pattern, scaled down by any loss of contrast."""
        return self._presence(_pattern(image, centre, size))

    def learn(self, image: Image, centre: Floats, size: Floats) -> None:
        # Slowly, and least from what is least like the target, so that a fade is not learned.
        pattern = _pattern(image, centre, size)
        self.pattern += RATE * max(self._presence(pattern), 0) ** 2 * (pattern - self.pattern)

    def _presence(self, pattern: Map) -> float:
        known, seen = np.linalg.norm(self.pattern), np.linalg.norm(pattern)
        return float(np.vdot(pattern, self.pattern) / (known * max(known, seen) + 1e-9))


def _pattern(image: Image, centre: Floats, size: Floats) -> Map:
    patch = crop(image, centre, SPAN * size, SHAPE)
    return (patch - smooth(patch, DETAIL_SIGMA)) / np.float32(patch.mean() + DARK_FLOOR)
