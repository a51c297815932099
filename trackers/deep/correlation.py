"""Cross-correlation and the correlation filter as layers that gradients pass through."""

import torch
from torch import Tensor


def spectrum(maps: Tensor) -> Tensor:
    transformed: Tensor = torch.fft.rfft2(maps.contiguous())
    return transformed


def square_map(transformed: Tensor) -> Tensor:
    """The inverse of `spectrum`, for a square grid."""
    side = transformed.shape[-2]
    maps: Tensor = torch.fft.irfft2(transformed, (side, side))
    return maps


def correlate(templates: Tensor, searches: Tensor) -> Tensor:
    """Each template's inner product with its search map, wherever it fits: (batch, rows, columns).

    Both are (batch, channels, side, side); one template may serve all the searches.
    """
    side = searches.shape[-1]
    places = side - templates.shape[-1] + 1
    products = spectrum(searches) * torch.fft.rfft2(templates, (side, side)).conj()
    return square_map(products.sum(1))[:, :places, :places]


def filter_terms(features: Tensor, label: Tensor, ridge: float) -> tuple[Tensor, Tensor]:
    """The ridge regression from every cyclic shift of the features to the label, as a ratio of spectra.

    The ratio is the template to correlate with. `ridge` is per cell, so it means the same on any grid.
    """
    sample = spectrum(features)
    energy = (sample * sample.conj()).real.sum(1, keepdim=True)
    return spectrum(label).conj() * sample, energy + ridge * label.numel()
