"""Layers and inputs of the small networks that ustrack trains itself."""

from collections.abc import Iterable, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from trackers.blocks.arrays import Map
from trackers.blocks.features import standardise


def to_batch(patches: Iterable[Map], network: nn.Module) -> Tensor:
    """Gray patches as (batch, 1, rows, columns) beside the network, free of gain and brightness."""
    return _beside(network, np.stack([standardise(patch) for patch in patches]))


def to_pyramid(patches: Sequence[Map], network: nn.Module) -> Tensor:
    """The same for one place at several sizes, all under the middle one's gain.

    With a gain of its own, a size that takes in more shadow would score higher, and the box would grow.
    """
    stacked, middle = np.stack(patches), patches[len(patches) // 2]
    return _beside(network, standardise(stacked, like=middle))


def _beside(network: nn.Module, stacked: Map) -> Tensor:
    # The axis is added last and then moved, which marks the batch as channels-last.
    return torch.from_numpy(stacked).to(next(network.parameters()).device)[..., None].permute(0, 3, 1, 2)


def convolution(inputs: int, outputs: int, side: int, stride: int = 1, padding: int = 0) -> nn.Conv2d:
    """Starts with weights that keep a signal's strength through a ReLU."""
    layer = nn.Conv2d(inputs, outputs, side, stride, padding)
    nn.init.kaiming_normal_(layer.weight)
    return layer


def normalised_convolution(inputs: int, outputs: int, side: int, stride: int = 1) -> list[nn.Module]:
    return [convolution(inputs, outputs, side, stride), nn.BatchNorm2d(outputs), nn.ReLU(inplace=True)]


def five_convolutions(widths: Sequence[int], second_pool_stride: int) -> nn.Sequential:
    """The AlexNet of SiamFC and CFNet. It has no padding, so a cell cannot tell where it is."""
    first, second, third, fourth, fifth = widths
    return nn.Sequential(
        *normalised_convolution(1, first, 11, 2),
        nn.MaxPool2d(3, 2),
        *normalised_convolution(first, second, 5),
        nn.MaxPool2d(3, second_pool_stride),
        *normalised_convolution(second, third, 3),
        *normalised_convolution(third, fourth, 3),
        convolution(fourth, fifth, 3),
    )


class ResponseNorm(nn.Module):
    """`nn.LocalResponseNorm(5, alpha=1)` as a convolution, which is several times faster."""

    band: Tensor

    def __init__(self, channels: int) -> None:
        super().__init__()
        band = torch.ones(channels, channels).triu(-2).tril(2) / 5
        self.register_buffer("band", band[..., None, None], persistent=False)

    def forward(self, values: Tensor) -> Tensor:
        root = torch.rsqrt(1 + nn.functional.conv2d(values * values, self.band))
        return values * root * root.sqrt()
