"""Trains each layer of the encoder as a sparse denoising autoencoder of the layer below."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn

from trackers.deep.layers import to_batch
from trackers.deep.regions import draw_boxes
from trackers.deep.training.footage import Footage
from trackers.deep.training.objective import Objective
from trackers.deep.training.views import view

from .network import SIDE, SPAN, WIDTHS, cut_patches, encoder
from .tracker import DLT

PICTURES, PATCHES_EACH = 8, 16
NOISE = 0.5
ACTIVITY, SPARSITY_WEIGHT = 0.2, 0.2


class Training(Objective):
    steps = 12000
    rate = 2e-3

    def __init__(self, tracker: type[DLT], footage: Sequence[Footage]) -> None:
        super().__init__(encoder(), footage)
        self.decoders = nn.ModuleList(nn.Linear(codes, inputs) for inputs, codes in pairwise(WIDTHS))

    def loss(self, random: np.random.Generator) -> Tensor:
        window = partial(np.multiply, SPAN)
        views = [view(*self.draw_frame(random), window, SIDE, random) for _ in range(PICTURES)]
        boxes = draw_boxes(random, PATCHES_EACH, 0.3, 0.1)
        clean = torch.cat([cut_patches(picture, boxes) for picture in to_batch(views, self)])
        losses = []
        for layer, decoder in zip(self.network.children(), self.decoders, strict=True):
            mean, spread = clean.mean(dim=0), clean.std(dim=0).mean() + 1e-3
            codes = layer(clean + NOISE * spread * torch.randn_like(clean))
            error = (decoder(codes - ACTIVITY) - (clean - mean) / spread).square().mean()
            activity = codes.mean(0)
            crowding = nn.functional.binary_cross_entropy(activity, torch.full_like(activity, ACTIVITY))
            losses.append(error + SPARSITY_WEIGHT * crowding)
            # No gradient passes down, so each layer learns by itself.
            with torch.no_grad():
                clean = layer(clean)
        return torch.stack(losses).mean()
