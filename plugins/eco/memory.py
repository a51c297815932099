"""The weighted samples that the filter is trained on."""

import numpy as np

from trackers.blocks.arrays import Map, Spectrum
from trackers.blocks.series import multiplicity, order_of


class SampleMemory:
    """C-COT's: a new sample weighs `rate`, the older ones fade, and the lightest makes room.

    One slot is always free, at weight 0. A layer is stored as (rows, columns, slots, channels), so that
    each frequency is one matrix.
    """

    def __init__(self, first: list[Spectrum], capacity: int, rate: float) -> None:
        self.capacity = capacity
        self.rate = rate
        self._slots = [
            np.zeros((*layer.shape[1:], capacity + 1, len(layer)), np.complex64) for layer in first
        ]
        self.weights = np.ones(1)
        self._store(0, first)
        self._free = 1
        self.energies = [_energy(layer) for layer in first]

    def add(self, sample: list[Spectrum]) -> None:
        slot = self._free
        self.weights = np.pad(self.weights * (1 - self.rate), (0, int(slot == len(self.weights))))
        self.weights[slot] = self.rate
        self._store(slot, sample)
        for energy, layer in zip(self.energies, sample, strict=True):
            energy += self.rate * (_energy(layer) - energy)
        self._free = self._make_room(slot) if len(self.weights) > self.capacity else slot + 1
        self.weights[self._free : self._free + 1] = 0
        self.weights /= self.weights.sum()

    def scores(self, filters: list[Spectrum]) -> list[Spectrum]:
        """Each layer's part of each sample's score, as (slots, rows, columns)."""
        pairs = zip(self._used(), filters, strict=True)
        return [(slots @ _channels_last(part)[..., None])[..., 0].transpose(2, 0, 1) for slots, part in pairs]

    def correlate(self, errors: list[Spectrum]) -> list[Spectrum]:
        """The adjoint of `scores`, with each sample weighted."""
        weights = self.weights.astype(np.float32)
        return [
            ((_channels_last(error).conj() * weights)[..., None, :] @ slots)[..., 0, :]
            .conj()
            .transpose(2, 0, 1)
            for slots, error in zip(self._used(), errors, strict=True)
        ]

    def _used(self) -> list[Spectrum]:
        return [slots[:, :, : len(self.weights)] for slots in self._slots]

    def _store(self, slot: int, sample: list[Spectrum]) -> None:
        for slots, layer in zip(self._slots, sample, strict=True):
            slots[:, :, slot] = layer.transpose(1, 2, 0)

    def _make_room(self, newcomer: int) -> int:
        """The slot to free."""
        return int(np.where(np.arange(len(self.weights)) == newcomer, np.inf, self.weights).argmin())


class MergingMemory(SampleMemory):
    """ECO's mixture model: the two closest samples merge, so that a rare appearance outlives common ones."""

    def __init__(self, first: list[Spectrum], capacity: int, rate: float) -> None:
        self._products = np.zeros((capacity + 1, capacity + 1))
        super().__init__(first, capacity, rate)

    def _store(self, slot: int, sample: list[Spectrum]) -> None:
        super()._store(slot, sample)
        parts = self.scores([layer.conj() * multiplicity(order_of(layer)) for layer in sample])
        products = sum(part.real.sum(axis=(1, 2), dtype=np.float64) for part in parts)
        used = len(self.weights)
        self._products[slot, :used] = self._products[:used, slot] = products

    def _make_room(self, newcomer: int) -> int:
        lightest = super()._make_room(newcomer)
        if self.weights[lightest] <= self.rate * (1 - self.rate) ** (2 * self.capacity):
            return lightest
        norms = self._products.diagonal()
        distances = norms[:, None] + norms - 2 * self._products
        np.fill_diagonal(distances, np.inf)
        kept, freed = divmod(int(distances.argmin()), len(distances))
        self.weights[kept] += self.weights[freed]
        share = float(self.weights[freed] / self.weights[kept])
        for slots in self._slots:
            slots[:, :, kept] += share * (slots[:, :, freed] - slots[:, :, kept])
        for products in self._products, self._products.T:
            products[kept] += share * (products[freed] - products[kept])
        return freed


def _channels_last(values: Spectrum) -> Spectrum:
    return np.ascontiguousarray(values.transpose(1, 2, 0))


def _energy(layer: Spectrum) -> Map:
    return np.square(np.abs(layer))
