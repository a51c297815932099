"""Adaptive Hedge: experts gain weight as the ensemble regrets not having followed them."""

from collections import deque

import numpy as np
from numpy.typing import ArrayLike

from trackers.contract import Floats

HISTORY = 5
MOST_RETENTION = 0.97
LEAST_RETENTION = 0.12
SURPRISE_GAIN = 10.0
BISECTIONS = 20


class AdaptiveHedge:
    """`slack` is added to every regret, so that an expert slightly worse than the ensemble keeps a say."""

    def __init__(self, weights: ArrayLike, slack: float) -> None:
        self.weights: Floats = np.asarray(weights, np.float64) / np.sum(weights)
        self.slack = slack
        self.regrets = np.zeros(len(self.weights))
        self.losses: deque[Floats] = deque(maxlen=HISTORY)

    def observe(self, losses: Floats) -> None:
        retention = self._retention(losses)
        self.losses.append(losses)
        self.regrets = retention * self.regrets + (1 - retention) * (self.weights @ losses - losses)
        positive = np.maximum(self.regrets + self.slack, 0)
        if positive.any():
            self.weights = _normal_hedge(positive / positive.max())

    def _retention(self, losses: Floats) -> Floats:
        """An expert whose loss is as usual keeps its regret; one that surprises is judged afresh."""
        if len(self.losses) < HISTORY:
            return np.full(len(losses), MOST_RETENTION)
        surprise = np.abs(losses - np.mean(self.losses, axis=0)) / (np.std(self.losses, axis=0) + 1e-9)
        retention = MOST_RETENTION * np.exp(-SURPRISE_GAIN * surprise)
        return np.where(retention > 0.9, MOST_RETENTION, np.maximum(retention, LEAST_RETENTION))


def _normal_hedge(regrets: Floats) -> Floats:
    """Weights r exp(s r^2), with the s at which exp(s r^2) has the mean e. The largest regret is 1."""
    squares = regrets**2
    low, high = 1.0, 1 + np.log(len(regrets))
    for _ in range(BISECTIONS):
        middle = (low + high) / 2
        low, high = (middle, high) if np.exp(middle * squares).mean() < np.e else (low, middle)
    weights = regrets * np.exp(low * squares)
    return np.asarray(weights / weights.sum(), np.float64)
