"""Functions on a window as Fourier series, so that maps of any resolution share one continuous domain.

A series of order K is (..., 2K + 1, K + 1), laid out as a real FFT is. Positions are in windows, from the
window's middle.
"""

from collections.abc import Sequence

import numpy as np
import scipy.fft
from numpy.typing import ArrayLike, NDArray

from trackers.blocks.arrays import Map, Pair, Spectrum
from trackers.blocks.windows import offsets
from trackers.contract import Floats

CUBIC_A = -0.75
NEWTON_STEPS = 5
LEAST_PEAK_GRID = 32


def order_of(series: NDArray[np.generic]) -> int:
    return int(series.shape[-1]) - 1


def frequencies(order: int) -> NDArray[np.int64]:
    """Cycles per window of each row. The columns have the first `order + 1` of them."""
    return np.concatenate([np.arange(order + 1), np.arange(-order, 0)])


def multiplicity(order: int) -> Map:
    """How many coefficients each column stands for: itself and, but for the first, its conjugate."""
    return np.minimum(np.arange(1, order + 2, dtype=np.float32), 2)


def cubic_spectrum(cycles_per_cell: Floats) -> Floats:
    """The Fourier transform of the cubic interpolation kernel."""
    angle = np.pi * np.where(cycles_per_cell == 0, 1, cycles_per_cell)
    once = 6 * (1 - np.cos(2 * angle)) - (6 + 8 * CUBIC_A) * angle * np.sin(2 * angle)
    twice = CUBIC_A * (3 * (1 - np.cos(4 * angle)) - 2 * angle * np.sin(4 * angle))
    return np.where(cycles_per_cell == 0, 1, (once + twice) / (4 * angle**4))


def to_series(values: Map, order: int, shift: ArrayLike = (0, 0), span: ArrayLike = 1) -> Spectrum:
    """Interpolates a square (channels, cells, cells) map, and takes a Hann-weighted window of it.

    The window's middle is `shift` from the map's and its side is `span`, both in map sides. Shifts (..., 2)
    and spans (...) give many windows at once, as (..., channels, rows, columns).
    """
    channels, cells, _ = values.shape
    spans = np.asarray(span, np.float64)[..., None, None, None]
    cycles = frequencies(order)[:, None]
    positions = ((offsets(cells) / cells - np.asarray(shift)[..., None, None]) / spans).astype(np.float32)
    hann = np.cos(np.float32(np.pi) * positions.clip(-0.5, 0.5)) ** 2
    gain = (cubic_spectrum(cycles / (cells * spans)) / (cells * spans)).astype(np.float32) * hann
    phase = (-2 * np.pi * cycles).astype(np.float32) * positions
    waves = gain * np.cos(phase) + 1j * (gain * np.sin(phase))
    across, down = waves[..., 0, : order + 1, :], waves[..., 1, None, :, :]
    # With channels last, each axis is one large matrix product and not one for each channel.
    half = across.reshape(-1, cells) @ np.ascontiguousarray(values.T, np.complex64).reshape(cells, -1)
    series = down @ half.reshape(*across.shape, channels)
    return np.asarray(series.swapaxes(-1, -3), np.complex64)


def gaussian_series(order: int, sigma: Pair) -> Spectrum:
    """A bell of height 1 in the window's middle, repeated with the window."""
    deviations = np.asarray(sigma)[:, None]
    spectra = np.sqrt(2 * np.pi) * deviations * np.exp(-2 * (np.pi * deviations * frequencies(order)) ** 2)
    bell = np.outer(spectra[1], spectra[0, : order + 1])
    # The far tail would be subnormal numbers, which are very slow to compute with.
    return np.where(bell < 1e-10, 0, bell).astype(np.complex64)


def with_order(series: Spectrum, order: int) -> Spectrum:
    """Drops the coefficients above `order`, or adds zeros up to it."""
    if order == order_of(series):
        return series
    shared = min(order, order_of(series))
    rows = frequencies(shared)
    result = np.zeros((*series.shape[:-2], 2 * order + 1, order + 1), np.complex64)
    result[..., rows, : shared + 1] = series[..., rows, : shared + 1]
    return result


def add_series(terms: Sequence[Spectrum]) -> Spectrum:
    order = max(map(order_of, terms))
    return np.asarray(sum(with_order(term, order) for term in terms), np.complex64)


def match_strength(products: Sequence[Spectrum]) -> Floats:
    """The length of each layer's (..., channels, rows, columns) filtered features, taken together.

    A wider window on the same map has finer detail and so a higher peak, whatever the target's size.
    Dividing by this takes most of that bias away.
    """
    powers = [(np.abs(layer) ** 2 @ multiplicity(order_of(layer))).sum(axis=(-2, -1)) for layer in products]
    return np.sqrt(np.sum(powers, axis=0, dtype=np.float64) + 1e-30)


def sum_channels(products: Sequence[Spectrum]) -> Spectrum:
    """One series, from each layer's (..., channels, rows, columns)."""
    return add_series([layer.sum(axis=-3) for layer in products])


def to_grid(series: Spectrum) -> Map:
    """The values at 2K + 1 points along each axis, starting from the window's middle and wrapping round."""
    return np.asarray(scipy.fft.irfft2(series, (series.shape[-2],) * 2, norm="forward"), np.float32)


def from_grid(values: Map) -> Spectrum:
    return np.asarray(scipy.fft.rfft2(values, norm="forward"), np.complex64)


def value_at(series: Spectrum, position: ArrayLike) -> Floats:
    return _derivatives(series, np.asarray(position, np.float64))[..., 0, 0]


def find_tops(series: Spectrum) -> tuple[Floats, Floats]:
    """The positions (count, 2) and heights of the maxima of (count, rows, columns) series.

    Newton's method starts from the best point of a grid. A flat series peaks in the middle.
    """
    grid = to_grid(with_order(series, max(order_of(series), LEAST_PEAK_GRID // 2)))
    cells = grid.shape[-1]
    rows, columns = np.divmod(grid.reshape(len(grid), -1).argmax(axis=1), cells)
    positions = np.fft.fftfreq(cells)[np.column_stack([columns, rows])]
    for _ in range(NEWTON_STEPS):
        slopes = _derivatives(series, positions)
        (heights, x, xx), (y, xy, _), (yy, _, _) = slopes.transpose(1, 2, 0)
        determinant = xx * yy - xy * xy
        is_cap = (determinant > 0) & (xx < 0)
        steps = np.array([xy * y - yy * x, xy * x - xx * y]) / np.where(is_cap, determinant, np.inf)
        positions = positions + steps.T.clip(-0.5 / cells, 0.5 / cells)
        if np.abs(steps).max() < 1e-4:
            break
    return positions, heights


def _derivatives(series: Spectrum, position: Floats) -> Floats:
    """(..., 3, 3): entry i, j is the series differentiated i times by y and j times by x."""
    order = order_of(series)
    rates = 2j * np.pi * frequencies(order)
    waves = np.exp(position[..., None, None] * rates) * np.array([np.ones_like(rates), rates, rates * rates])
    across = waves[..., 0, :, : order + 1] * multiplicity(order)
    return np.asarray((waves[..., 1, :, :] @ series @ across.swapaxes(-1, -2)).real, np.float64)
