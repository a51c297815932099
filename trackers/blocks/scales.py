"""Search for a target's size by trying a few."""

import numpy as np
from numpy.typing import ArrayLike

from trackers.blocks.windows import offsets
from trackers.contract import Floats


class ScaleSearch:
    """`count` factors around 1, each `step` times the last.

    A factor other than 1 keeps only `penalty` of its score, and `rate` of the winner's change is taken.
    """

    def __init__(self, count: int, step: float, penalty: float = 1.0, rate: float = 1.0) -> None:
        self.factors: Floats = step ** offsets(count)
        self.penalty = penalty
        self.rate = rate

    def choose(self, scores: ArrayLike) -> int:
        """The index of the best of the factors' scores. A tie goes to the least change."""
        merits = np.asarray(scores, np.float64)
        merits = merits - np.where(self.factors == 1, 0, (1 - self.penalty) * np.abs(merits))
        return int(np.lexsort((np.abs(np.log(self.factors)), -merits))[0])

    def growth(self, index: int) -> float:
        """What to multiply the size by when that factor has won."""
        return float(1 + self.rate * (self.factors[index] - 1))
