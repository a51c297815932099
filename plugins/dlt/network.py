"""DLT's encoder: sigmoid layers over a small gray patch."""

from itertools import pairwise

from torch import Tensor, nn

from trackers.contract import Floats
from trackers.deep.regions import cut_regions

CELLS = 32
WIDTHS = (CELLS**2, 512, 256, 128, 64)
# Patches are cut from one picture of SPAN boxes, at the same resolution.
SPAN = 3
SIDE = SPAN * CELLS


def encoder() -> nn.Sequential:
    layers = [nn.Linear(*widths) for widths in pairwise(WIDTHS)]
    for layer in layers:
        # A sigmoid's slope is a quarter at most, which this gain makes up for.
        nn.init.xavier_uniform_(layer.weight, gain=1 if layer is layers[0] else 4)
    return nn.Sequential(*(nn.Sequential(layer, nn.Sigmoid()) for layer in layers))


def cut_patches(picture: Tensor, boxes: Floats) -> Tensor:
    """A row for each box, with mean 0 and deviation 1."""
    patches = cut_regions(picture, SPAN * (SIDE - 1) / SIDE, boxes, CELLS)
    return nn.functional.layer_norm(patches, (CELLS**2,), eps=1e-3)
