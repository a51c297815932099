"""The multi-task correlation filter: the layers' dual solutions are sparse at the same shifts."""

import numpy as np

from trackers.blocks.arrays import Map, Pair, Spectrum
from trackers.blocks.series import from_grid, gaussian_series, order_of, to_grid, with_order


class MultiTaskFilter:
    """Samples are lists of series. `sigma` is in windows, and `ridge` a share of the features' power."""

    def __init__(
        self, sample: list[Spectrum], sigma: Pair, ridge: float, sparsity: float, steps: int
    ) -> None:
        self.order = max(map(order_of, sample))
        self.label = gaussian_series(self.order, sigma)
        self.ridges = [ridge * len(layer) / layer.shape[1] ** 2 for layer in sample]
        self.sparsity = sparsity
        self.steps = steps
        self.appearance = sample
        self.duals = self.solve(sample)

    def learn(self, sample: list[Spectrum], rate: float) -> None:
        pairs = zip(self.appearance, sample, strict=True)
        self.appearance = [old + rate * (new - old) for old, new in pairs]
        self.duals = self.duals + rate * (self.solve(sample) - self.duals)

    def respond(self, sample: list[Spectrum]) -> list[Spectrum]:
        """Each channel's part of the layers' mean response. Samples may be stacked along leading axes."""
        layers = zip(from_grid(self.duals), self.appearance, self.ridges, sample, strict=True)
        return [
            with_order(dual / (2 * ridge * len(sample)), order_of(layer)) * known.conj() * layer
            for dual, known, ridge, layer in layers
        ]

    def solve(self, sample: list[Spectrum]) -> Map:
        """(layers, shifts, shifts): the duals z, by accelerated proximal gradient.

        They minimise the sum over layers of z'Gz / 4 ridge + z'z / 4 - z'y, plus `sparsity` times the sum
        over shifts of the length of all layers' z there. G is circulant, so diagonal in the Fourier domain.
        """
        energies = [
            with_order((layer * layer.conj()).sum(axis=0), self.order).real / ridge
            for layer, ridge in zip(sample, self.ridges, strict=True)
        ]
        curvature = (np.array(energies) + 1) / 2
        step = 1 / float(curvature.max())
        kept, pushed = 1 - step * curvature, step * self.label
        # The exact solution without sparsity is a close start.
        duals = ahead = to_grid(self.label / curvature)
        for count in range(self.steps):
            shrunk = _shrink(to_grid(kept * from_grid(ahead) + pushed), step * self.sparsity)
            duals, ahead = shrunk, shrunk + count / (count + 3) * (shrunk - duals)
        return duals


def _shrink(duals: Map, amount: float) -> Map:
    """Shortens each shift's vector over the layers by `amount`, or to nothing."""
    lengths = np.sqrt(np.square(duals).sum(axis=0))
    return np.asarray(duals * np.maximum(1 - amount / np.maximum(lengths, 1e-12), 0), np.float32)
