"""The weights that a plugin carries in its own folder, as float16 safetensors."""

from pathlib import Path
from typing import TypeVar

import torch
from safetensors.torch import load_file, save
from torch import nn

from trackers.deep.devices import choose_device

Network = TypeVar("Network", bound=nn.Module)


def save_weights(network: nn.Module, path: Path) -> None:
    tensors = {
        name: (values.half() if values.is_floating_point() else values).cpu().contiguous()
        for name, values in network.state_dict().items()
    }
    path.write_bytes(save(tensors))


def load_frozen(network: Network, path: Path, device: str) -> Network:
    """The network with the file's weights, ready to track."""
    network.load_state_dict(load_file(path))
    return place(network, choose_device(device)).eval().requires_grad_(False)


def place(network: Network, device: torch.device) -> Network:
    """On the device, with its kernels in the layout that convolves fastest."""
    for layer in network.modules():
        if isinstance(layer, nn.Conv2d):
            layer.weight.data = layer.weight.data.contiguous(memory_format=torch.channels_last)
    return network.to(device)
