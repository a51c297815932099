"""Multi-domain training: each target has a head of its own, on layers that all share."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn

from trackers.deep.layers import to_batch
from trackers.deep.regions import around, draw_boxes
from trackers.deep.training.footage import Footage
from trackers.deep.training.objective import Objective
from trackers.deep.training.views import view

from .network import HIDDEN, SIDE, SPAN, Shared, describe
from .samples import logistic_loss, negatives, positives
from .tracker import MDNet

# A head learns only from its own domain's batches, so with more none would get enough.
MOST_DOMAINS = 320
DOMAINS_IN_A_BATCH = 8
# Stands in for the ten times higher learning rate that heads have.
HEAD_GAIN = 10


class Training(Objective):
    steps = 5000
    rate = 1e-3

    def __init__(self, tracker: type[MDNet], footage: Sequence[Footage]) -> None:
        super().__init__(Shared(tracker.recurrent), footage[:: math.ceil(len(footage) / MOST_DOMAINS)])
        self.heads = nn.ParameterList(torch.zeros(HIDDEN) for _ in self.footage)
        self.bias = nn.Parameter(torch.tensor(-1.0))

    def loss(self, random: np.random.Generator) -> Tensor:
        domains = random.integers(len(self.footage), size=DOMAINS_IN_A_BATCH)
        # The target's place and size in the patch vary, or they alone would give it away.
        truths = draw_boxes(random, len(domains), 0.3, 0.15)
        patches = []
        for domain, truth in zip(domains, truths, strict=True):
            target = self.footage[domain]
            frame, window = int(random.integers(len(target.frames))), partial(np.multiply, SPAN / truth[2])
            patches.append(view(target, frame, window, SIDE, random, truth[:2] * SIDE / SPAN))
        boxes = np.concatenate([positives(random, 16), negatives(random, 48, 0.5)])
        features = [
            describe(maps, around(truth, boxes))
            for maps, truth in zip(self.network(to_batch(patches, self)), truths, strict=True)
        ]
        heads = HEAD_GAIN * torch.stack([self.heads[domain] for domain in domains])
        scores = self.network.get_submodule("full")(torch.stack(features)) @ heads[..., None] + self.bias
        return logistic_loss(scores[:, :16].flatten(), scores[:, 16:].flatten())
