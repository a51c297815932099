"""A backbone's maps as NumPy arrays, for trackers whose other work is in NumPy."""

import math
from pathlib import Path

import torch

from trackers.blocks.arrays import Map
from trackers.deep.backbones import Backbone
from trackers.deep.devices import choose_device
from trackers.errors import InputError


class DeepFeatures:
    """`layers` is text such as "s8.2 s4.2", as a tracker's parameter gives it."""

    def __init__(
        self, backbone: str, weights: Path | str, layers: str, device: str, most_stride: int = 32
    ) -> None:
        self.device = choose_device(device)
        self.network = Backbone(backbone, weights, _words(layers), most_stride).to(self.device)

    def __call__(self, patches: Map) -> list[Map]:
        """Gray (..., rows, columns) in 0..255 to (..., channels, rows, columns) for each layer."""
        with torch.inference_mode():
            batch = torch.from_numpy(patches).reshape(-1, 1, *patches.shape[-2:]).to(self.device)
            maps = [values.cpu().numpy() for values in self.network(batch)]
        return [values.reshape(*patches.shape[:-2], *values.shape[1:]) for values in maps]

    def whole_cells(self, side: float) -> int:
        """`side`, rounded up so that every layer's cells cover the same patch, and are at least two."""
        stride = max(self.network.strides)
        return max(math.ceil(side / stride), 2) * stride

    def per_layer(self, name: str, text: str) -> list[float]:
        """Reads a parameter that gives a positive number for each layer."""
        try:
            numbers = [float(word) for word in _words(text)]
        except ValueError:
            numbers = []
        layers = len(self.network.taps)
        if len(numbers) != layers or not all(0 < number < math.inf for number in numbers):
            raise InputError(
                f"{name} must have a number above 0 for each of the {layers} layers, not {text!r}"
            )
        return numbers


def _words(text: str) -> list[str]:
    return text.replace(",", " ").split()
