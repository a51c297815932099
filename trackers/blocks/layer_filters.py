"""A linear correlation filter for each layer of features, each a moving average."""

from trackers.blocks.arrays import Pair, Spectrum
from trackers.blocks.fourier import LinearFilter
from trackers.blocks.series import gaussian_series, order_of


class LayerFilters:
    """Samples are lists of series. `sigma` is in windows, and `ridge` a share of the features' power."""

    def __init__(self, sample: list[Spectrum], sigma: Pair, ridge: float) -> None:
        self.labels = [gaussian_series(order_of(layer), sigma) for layer in sample]
        self.ridge = ridge
        self.filters = self._solve(sample)

    def respond(self, sample: list[Spectrum]) -> list[Spectrum]:
        return [model.response_spectrum(layer) for model, layer in zip(self.filters, sample, strict=True)]

    def learn(self, sample: list[Spectrum], rate: float) -> None:
        pairs = zip(self.filters, self._solve(sample), strict=True)
        self.filters = [old.blend(new, rate) for old, new in pairs]

    def _solve(self, sample: list[Spectrum]) -> list[LinearFilter]:
        filters = []
        for layer, label in zip(sample, self.labels, strict=True):
            channels, side, _ = layer.shape
            # A series' coefficients are those of an FFT divided by the number of cells.
            filters.append(LinearFilter.learn(layer, label, (side, side), self.ridge * channels / side**4))
        return filters
