"""The bootstrap particle filter."""

import numpy as np
from numpy.typing import ArrayLike

from trackers.contract import Floats


def seeded_generator() -> np.random.Generator:
    """A generator that follows the run's seed, which `default_rng()` alone would not."""
    return np.random.default_rng(np.random.randint(2**31))  # noqa: NPY002


class ParticleFilter:
    """`states` has a row for each particle, such as (x, y, log scale). A tracker may move them itself."""

    def __init__(self, state: ArrayLike, count: int) -> None:
        self.random = seeded_generator()
        self.states: Floats = np.tile(np.asarray(state, np.float64), (count, 1))
        self.weights: Floats = np.full(count, 1 / count)

    def scatter(self, spread: ArrayLike, drift: ArrayLike = 0.0) -> Floats:
        """Resample by weight, then move each particle by `drift` and Gaussian noise of deviation `spread`."""
        count = len(self.states)
        # Evenly spaced draws add less noise than independent ones.
        draws = (self.random.random() + np.arange(count)) / count
        parents = np.searchsorted(self.weights.cumsum(), draws).clip(max=count - 1)
        noise = self.random.standard_normal(self.states.shape) * np.asarray(spread)
        self.states = np.asarray(self.states[parents] + np.asarray(drift) + noise, np.float64)
        self.weights = np.full(count, 1 / count)
        return self.states

    def weigh(self, log_likelihoods: ArrayLike) -> None:
        logs = np.asarray(log_likelihoods, np.float64)
        weights = np.exp(logs - logs.max())
        self.weights = weights / weights.sum()

    @property
    def mean(self) -> Floats:
        return self.weights @ self.states

    @property
    def best(self) -> Floats:
        return np.array(self.states[self.weights.argmax()])
