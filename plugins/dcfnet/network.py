"""DCFNet's shallow features, and the correlation filter on them."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from trackers.blocks.windows import gaussian_label, hann_window
from trackers.deep.correlation import filter_terms, spectrum, square_map
from trackers.deep.layers import ResponseNorm, convolution

CHANNELS = 32


class Features(nn.Module):
    """A cell for every pixel, faded to the edges."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            convolution(1, CHANNELS, 3, padding=1),
            nn.ReLU(inplace=True),
            convolution(CHANNELS, CHANNELS, 3, padding=1),
            ResponseNorm(CHANNELS),
        )

    def forward(self, patches: Tensor) -> Tensor:
        side = patches.shape[-1]
        features: Tensor = self.layers(patches)
        return features * torch.from_numpy(hann_window((side, side))).to(patches)


class Filter(NamedTuple):
    numerator: Tensor
    denominator: Tensor

    @classmethod
    def learn(cls, features: Tensor, sigma: float, ridge: float) -> "Filter":
        side = features.shape[-1]
        label = torch.from_numpy(gaussian_label((side, side), sigma)).to(features)
        return cls(*filter_terms(features, label, ridge))

    def blend(self, other: "Filter", share: float) -> "Filter":
        return Filter(*(old.lerp(new, share) for old, new in zip(self, other, strict=True)))

    def respond(self, features: Tensor) -> Tensor:
        return square_map((spectrum(features) * self.numerator.conj()).sum(1) / self.denominator[:, 0])
