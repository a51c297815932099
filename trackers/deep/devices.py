"""Where a network runs."""

import torch

from trackers.errors import InputError


def choose_device(name: str) -> torch.device:
    """`cpu`, `cuda`, or `auto` for CUDA where there is one."""
    if name == "cpu" or (name == "auto" and not torch.cuda.is_available()):
        return torch.device("cpu")
    if not torch.cuda.is_available():
        raise InputError(f"device is {name}, but torch finds no CUDA device; set device to auto or cpu")
    # cuDNN's fastest kernels add in any order, so a run would not repeat from its seed.
    torch.backends.cudnn.deterministic = True
    return torch.device("cuda" if name == "auto" else name)
