"""Trains the features so that a filter learned on one view answers another with a bell at the target."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from trackers.deep.training.footage import Footage
from trackers.deep.training.objective import Objective
from trackers.deep.training.pairs import draw_pairs

from .network import Features, Filter
from .tracker import DCFNet

SIDE, SIGMA, RIDGE = 64, 2.5, 1e-4


class Training(Objective):
    steps = 5000
    rate = 5e-3

    def __init__(self, tracker: type[DCFNet], footage: Sequence[Footage]) -> None:
        super().__init__(Features(), footage)

    def loss(self, random: np.random.Generator) -> Tensor:
        pairs = draw_pairs(self, random, np.multiply, (1.6, 3.0), SIDE, most_shift=6)
        learned = Filter.learn(self.network(pairs.references), SIGMA, RIDGE)
        bells = torch.exp(-0.5 * (pairs.distances(SIDE, 1) / SIGMA).square().clamp(max=50))
        return (learned.respond(self.network(pairs.searches)) - bells).square().sum((1, 2)).mean()
