"""The layers that all domains share: three convolutions, then two full layers for each candidate."""

import torch
from torch import Tensor, nn

from trackers.contract import Floats
from trackers.deep.layers import ResponseNorm, convolution
from trackers.deep.regions import cut_regions

from .recurrence import GridRecurrence

# The network sees SPAN boxes on SIDE pixels, and reads a candidate from CELLS x CELLS places.
SIDE, SPAN, CELLS = 209, 2.6, 7
WIDTHS = (16, 32, 24)
STATES = 8
HIDDEN = 128


class Shared(nn.Module):
    """With `recurrent` it is SANet's: a recurrent layer's output is joined to each stage's."""

    def __init__(self, recurrent: bool) -> None:
        super().__init__()
        first, second, third = WIDTHS
        joined = STATES if recurrent else 0
        self.stages = nn.ModuleList(
            [
                _pooled(convolution(1, first, 7, 2, padding=3)),
                _pooled(convolution(first + joined, second, 5, padding=2)),
                nn.Sequential(convolution(second + joined, third, 3, padding=1), nn.ReLU(inplace=True)),
            ]
        )
        self.recurrences = nn.ModuleList(GridRecurrence(width, STATES) for width in WIDTHS if recurrent)
        self.full = nn.Sequential(
            nn.Linear((third + joined) * CELLS**2, HIDDEN),
            nn.ReLU(),
            nn.Linear(HIDDEN, HIDDEN),
            nn.ReLU(),
            nn.Dropout(0.5),
        )

    def forward(self, values: Tensor) -> Tensor:
        for index, stage in enumerate(self.stages):
            values = stage(values)
            if self.recurrences:
                values = torch.cat([values, self.recurrences[index](values)], dim=1)
                values = values.contiguous(memory_format=torch.channels_last)
        # Centred channels let the full layers learn a target in few steps.
        return nn.functional.instance_norm(values, eps=1e-3)


def _pooled(layer: nn.Conv2d) -> nn.Module:
    return nn.Sequential(
        layer, nn.ReLU(inplace=True), nn.MaxPool2d(3, 2, 1), ResponseNorm(layer.out_channels)
    )


def describe(maps: Tensor, boxes: Floats) -> Tensor:
    """What the full layers take, for each box."""
    return cut_regions(maps, SPAN * (SIDE - 1) / SIDE, boxes, CELLS)
