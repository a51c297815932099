"""CFNet's two embeddings, and its correlation filter layer."""

import torch
from torch import Tensor, nn

from trackers.blocks.windows import hann_window
from trackers.deep.correlation import filter_terms, square_map
from trackers.deep.layers import five_convolutions, normalised_convolution

STRIDE = 4
RIDGE = 10.0
LABEL_SIGMA = 8 / STRIDE


def one_layer() -> nn.Module:
    return nn.Sequential(*normalised_convolution(1, 32, 11, STRIDE))


def five_layers() -> nn.Module:
    return five_convolutions((24, 32, 48, 48, 32), second_pool_stride=1)


def solve_template(features: Tensor, margin: int) -> Tensor:
    """The filter that best tells the features from their shifts, less `margin` cells on each side.

    The cut lets it slide that far over a search map of the same size.
    """
    side = features.shape[-1]
    window = torch.from_numpy(hann_window((side, side))).to(features)
    numerator, denominator = filter_terms(features * window, cyclic_label(side).to(features), RIDGE)
    return square_map(numerator / denominator)[..., margin:-margin, margin:-margin]


def cyclic_label(side: int) -> Tensor:
    """A bell around the first cell, which stands for no shift."""
    bell = torch.exp(-0.5 * (torch.fft.fftfreq(side, 1 / side) / LABEL_SIGMA).square().clamp(max=50))
    return torch.outer(bell, bell)
