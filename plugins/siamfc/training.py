"""Trains the embedding to score high only where the exemplar is."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from torch import Tensor

from trackers.deep.siamese import context_window
from trackers.deep.training.footage import Footage
from trackers.deep.training.objective import Objective
from trackers.deep.training.pairs import LogisticLoss, draw_pairs

from .network import STRIDE, Embedding, exemplar, similarity
from .tracker import SiamFC

SIDE = 191


class Training(Objective):
    steps = 9000
    rate = 3e-3

    def __init__(self, tracker: type[SiamFC], footage: Sequence[Footage]) -> None:
        super().__init__(Embedding(), footage)
        self.logistic = LogisticLoss(STRIDE)

    def loss(self, random: np.random.Generator) -> Tensor:
        pairs = draw_pairs(self, random, partial(context_window, side=SIDE), (0.05, 0.5), SIDE, most_shift=16)
        scores = similarity(self.network(exemplar(pairs.references)), self.network(pairs.searches))
        return self.logistic.forward(scores, pairs)
