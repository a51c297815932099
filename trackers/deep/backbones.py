"""ImageNet backbones, read from timm's files and built only as deep as the last layer that is wanted.

A layer is named `sSTRIDE.DEPTH`: `s8.2` is the second map whose cells are 8 pixels apart, and depth 0 is
the pooling that leads there. So one list of layers suits either backbone.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TypeAlias

import torch
from safetensors import safe_open
from torch import Tensor, nn

from trackers.errors import InputError

MEAN = (0.485, 0.456, 0.406)
DEVIATION = (0.229, 0.224, 0.225)
BATCH_NORM_EPSILON = 1e-5
VGG_CONVOLUTIONS = {1: (0, 2), 2: (5, 7), 4: (10, 12, 14), 8: (17, 19, 21), 16: (24, 26, 28)}

Read: TypeAlias = Callable[[str], Tensor]
Plan: TypeAlias = Iterator[tuple[str, Callable[[], nn.Module]]]


class Backbone(nn.Module):
    """Takes (batch, 1 or 3, rows, columns) in 0..255, and returns the maps of `layers` in that order.

    It starts frozen. Layers past `most_stride` keep that stride instead of halving the resolution.
    """

    mean: Tensor
    deviation: Tensor

    def __init__(self, name: str, weights: Path | str, layers: Sequence[str], most_stride: int = 32) -> None:
        super().__init__()
        with safe_open(weights, "pt") as file:
            plan = dict({"resnet18": _resnet18, "vgg16": _vgg16}[name](file.get_tensor, most_stride))
            names = list(plan)
            if not layers or not set(layers) <= set(names):
                raise InputError(
                    f"layers of {name} must be among {' '.join(names)}, not {' '.join(layers)!r}"
                )
            self.taps = [names.index(layer) for layer in layers]
            self.stages = nn.ModuleList(plan[layer]() for layer in names[: max(self.taps) + 1])
        self.strides = [min(int(layer[1:].partition(".")[0]), most_stride) for layer in layers]
        self.register_buffer("mean", 255 * torch.tensor(MEAN).view(3, 1, 1), persistent=False)
        self.register_buffer("deviation", 255 * torch.tensor(DEVIATION).view(3, 1, 1), persistent=False)
        self.requires_grad_(False)

    def forward(self, patches: Tensor) -> list[Tensor]:
        values = ((patches - self.mean) / self.deviation).contiguous(memory_format=torch.channels_last)
        tapped = {}
        for index, stage in enumerate(self.stages):
            values = stage(values)
            if index in self.taps:
                tapped[index] = values
        return [tapped[index] for index in self.taps]


class _Residual(nn.Module):
    def __init__(self, read: Read, key: str, stride: int, widens: bool) -> None:
        super().__init__()
        self.first = _folded(read, f"{key}.conv1", f"{key}.bn1", stride)
        self.second = _folded(read, f"{key}.conv2", f"{key}.bn2")
        self.shortcut = (
            _folded(read, f"{key}.downsample.0", f"{key}.downsample.1", stride) if widens else nn.Identity()
        )

    def forward(self, values: Tensor) -> Tensor:
        return torch.relu_(self.second(self.first(values).relu_()).add_(self.shortcut(values)))


def _resnet18(read: Read, most_stride: int) -> Plan:
    yield "s2.1", lambda: nn.Sequential(_folded(read, "conv1", "bn1", 2), nn.ReLU(inplace=True))
    yield "s4.0", partial(nn.MaxPool2d, 3, 2, 1)
    for group, stride in enumerate((4, 8, 16, 32), start=1):
        step = 2 if 4 < stride <= most_stride else 1
        yield f"s{stride}.1", partial(_Residual, read, f"layer{group}.0", step, widens=group > 1)
        yield f"s{stride}.2", partial(_Residual, read, f"layer{group}.1", 1, widens=False)


def _vgg16(read: Read, most_stride: int) -> Plan:
    def stage(key: str) -> nn.Module:
        return nn.Sequential(_convolution(read(f"{key}.weight"), read(f"{key}.bias")), nn.ReLU(inplace=True))

    for stride, indices in VGG_CONVOLUTIONS.items():
        if stride > 1:
            yield f"s{stride}.0", partial(nn.MaxPool2d, 2) if stride <= most_stride else nn.Identity
        for depth, index in enumerate(indices, start=1):
            yield f"s{stride}.{depth}", partial(stage, f"features.{index}")


def _folded(read: Read, convolution: str, norm: str, stride: int = 1) -> nn.Conv2d:
    """A convolution and the batch norm after it, as one convolution."""
    gain = read(f"{norm}.weight") / (read(f"{norm}.running_var") + BATCH_NORM_EPSILON).sqrt()
    bias = read(f"{norm}.bias") - gain * read(f"{norm}.running_mean")
    weight = read(f"{convolution}.weight") * gain.view(-1, 1, 1, 1)
    # Dead channels hold subnormal numbers, which are very slow to compute with.
    return _convolution(weight.masked_fill(weight.abs() < 1e-12, 0), bias, stride)


def _convolution(weight: Tensor, bias: Tensor, stride: int = 1) -> nn.Conv2d:
    outputs, inputs, side, _ = weight.shape
    layer = nn.Conv2d(inputs, outputs, side, stride, padding=side // 2, device="meta")
    layer.weight = nn.Parameter(weight.clone(memory_format=torch.channels_last))
    layer.bias = nn.Parameter(bias.clone())
    return layer
