"""Boxes that count as the target and as background, and the loss that tells them apart."""

import numpy as np
from torch import Tensor, nn

from trackers.contract import Floats
from trackers.deep.regions import draw_overlapping

BATCH_POSITIVES, BATCH_NEGATIVES = 32, 96


def positives(random: np.random.Generator, count: int) -> Floats:
    return draw_overlapping(random, count, 0.035, 0.03, least=0.7, most=1)


def negatives(random: np.random.Generator, count: int, most_overlap: float) -> Floats:
    """A quarter are in the right place but of the wrong size, which would otherwise be rare."""
    missized = draw_overlapping(random, count // 4, 0.05, 0.35, least=0, most=most_overlap)
    misplaced = draw_overlapping(random, count - len(missized), 0.4, 0.2, least=0, most=most_overlap)
    return np.concatenate([missized, misplaced])


def logistic_loss(target_scores: Tensor, background_scores: Tensor) -> Tensor:
    total = nn.functional.softplus(-target_scores).sum() + nn.functional.softplus(background_scores).sum()
    return total / (len(target_scores) + len(background_scores))
