"""CREST's head: a correlation filter as one convolution, and two residual branches beside it."""

import math

import torch
from torch import Tensor, nn

FIRST_DEVIATION = 1e-4


class ResidualHead(nn.Module):
    """Takes (batch, rows, columns, channels) features, and gives (batch, rows, columns) responses."""

    first_frame: Tensor

    def __init__(self, first_frame: Tensor, kernel: tuple[int, int]) -> None:
        super().__init__()
        channels = first_frame.shape[-1]
        self.kernel = kernel
        self.base = nn.Parameter(FIRST_DEVIATION * torch.randn(kernel[0] * kernel[1], channels))
        last = nn.Linear(channels, 1)
        hidden = [nn.Linear(channels, channels), nn.ReLU(), nn.Linear(channels, channels), nn.ReLU()]
        self.spatial = nn.Sequential(*hidden, last)
        self.temporal = nn.Linear(channels, 1)
        self.register_buffer("first_frame", first_frame)
        for output in last, self.temporal:
            nn.init.normal_(output.weight, std=FIRST_DEVIATION)
            nn.init.zeros_(output.bias)

    def forward(self, features: Tensor) -> Tensor:
        residual: Tensor = self.spatial(features) + self.temporal(self.first_frame)
        return self.convolve(features) + residual[..., 0]

    def convolve(self, features: Tensor) -> Tensor:
        """A matrix product, then shifted sums: with one output and a large kernel, conv2d is far slower."""
        _, rows, columns, _ = features.shape
        taps = self.base @ features.flatten(1, 2).transpose(1, 2)
        padding = (self.kernel[0] // 2, self.kernel[1] // 2)
        sums = nn.functional.fold(taps, (rows, columns), self.kernel, padding=padding)[:, 0]
        # Adam moves every weight alike, so unscaled, this layer's many would leave the branches no part.
        return sums / math.sqrt(len(self.base))
