"""The continuous convolution operator: a filter for every channel of every layer, and one score for all."""

import numpy as np

from trackers.blocks.arrays import Map, Pair, Spectrum
from trackers.blocks.conjugate_gradient import solve
from trackers.blocks.series import (
    add_series,
    from_grid,
    gaussian_series,
    multiplicity,
    order_of,
    sum_channels,
    to_grid,
    with_order,
)

from .memory import SampleMemory

CENTRE_PENALTY = 1e-4


class ContinuousOperator:
    """Minimises the weighted squared errors of the scores, plus the filters' energy times a spatial penalty.

    `box` and `sigma` are in windows. The penalty rises quadratically, to `edge_penalty` at the box's edge.
    """

    def __init__(self, sample: list[Spectrum], box: Pair, sigma: Pair, edge_penalty: float) -> None:
        self.orders = [order_of(layer) for layer in sample]
        self.label = gaussian_series(max(self.orders), sigma)
        self.squared_penalties = [_penalty(order, box, edge_penalty) ** 2 for order in self.orders]
        self.filters = [np.zeros(layer.shape, np.complex64) for layer in sample]

    def score(self, sample: list[Spectrum]) -> Spectrum:
        """Samples may be stacked along leading axes."""
        return sum_channels(convolve(self.filters, sample))

    def train(self, memory: SampleMemory, steps: int) -> None:
        """Conjugate gradients on the normal equations, from the filters so far."""

        def apply(filters: list[Spectrum]) -> list[Spectrum]:
            data = memory.correlate(self.spread(add_series(memory.scores(filters))))
            return [a + b for a, b in zip(data, self.penalise(filters), strict=True)]

        labels = np.broadcast_to(self.label, (len(memory.weights), *self.label.shape))
        goal = memory.correlate(self.spread(labels))
        self.filters = solve(apply, goal, self.filters, self.diagonal(memory.energies), steps)

    def spread(self, score: Spectrum) -> list[Spectrum]:
        """A score as each layer sees it. Counting the conjugate columns keeps the equations symmetric."""
        return [with_order(score, order) * multiplicity(order) for order in self.orders]

    def penalise(self, filters: list[Spectrum]) -> list[Spectrum]:
        return [
            from_grid(penalty * to_grid(part)) * multiplicity(order_of(part))
            for part, penalty in zip(filters, self.squared_penalties, strict=True)
        ]

    def diagonal(self, energies: list[Map]) -> list[Map]:
        """The preconditioner. Channels are far from independent, so their mean energy is mixed in."""
        return [
            ((energy + energy.mean(axis=0)) / 2 + penalty.mean()) * multiplicity(order_of(energy))
            for energy, penalty in zip(energies, self.squared_penalties, strict=True)
        ]


def convolve(filters: list[Spectrum], sample: list[Spectrum]) -> list[Spectrum]:
    """Channel by channel."""
    return [part * layer for part, layer in zip(filters, sample, strict=True)]


def _penalty(order: int, box: Pair, at_edge: float) -> Map:
    across, down = (2 * np.fft.fftfreq(2 * order + 1) / np.asarray(box)[:, None]) ** 2
    return np.asarray(CENTRE_PENALTY + (at_edge - CENTRE_PENALTY) * (down[:, None] + across), np.float32)
