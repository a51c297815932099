"""Trains the embedding through the correlation filter layer."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from torch import Tensor

from trackers.deep.correlation import correlate
from trackers.deep.siamese import context_window
from trackers.deep.training.footage import Footage
from trackers.deep.training.objective import Objective
from trackers.deep.training.pairs import LogisticLoss, draw_pairs

from .network import STRIDE, solve_template
from .tracker import CFNet

SIDE, MARGIN = 175, 8


class Training(Objective):
    steps = 5000
    rate = 5e-3

    def __init__(self, tracker: type[CFNet], footage: Sequence[Footage]) -> None:
        super().__init__(tracker.embedding(), footage)
        self.logistic = LogisticLoss(STRIDE)

    def loss(self, random: np.random.Generator) -> Tensor:
        pairs = draw_pairs(self, random, partial(context_window, side=SIDE), (0.15, 0.5), SIDE, most_shift=16)
        templates = solve_template(self.network(pairs.references), MARGIN)
        return self.logistic.forward(correlate(templates, self.network(pairs.searches)), pairs)
