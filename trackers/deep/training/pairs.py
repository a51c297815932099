"""Batches and the loss for the Siamese trackers: two views of a target, the second off centre."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from trackers.blocks.windows import offsets
from trackers.contract import Floats
from trackers.deep.layers import to_batch
from trackers.deep.training.objective import Objective
from trackers.deep.training.views import view

PAIRS = 8
MOST_FRAMES_APART = 100
POSITIVE_RADIUS = 8


class Pairs(NamedTuple):
    references: Tensor
    searches: Tensor
    shifts: Tensor
    """The target's (x, y) in each search patch, in pixels from its middle."""

    def distances(self, cells: int, stride: int) -> Tensor:
        """From each cell of each score map to the target, in pixels."""
        x, y = (stride * torch.from_numpy(offsets(cells)).to(self.shifts) - self.shifts[..., None]).unbind(1)
        return torch.hypot(x[:, None, :], y[:, :, None])


def draw_pairs(
    objective: Objective,
    random: np.random.Generator,
    window: Callable[[Floats, float], Floats],
    contexts: tuple[float, float],
    side: int,
    most_shift: float,
) -> Pairs:
    """A pair's patches cover `window(box size, context)`, for a context in the range of `contexts`."""
    shifts = random.uniform(-most_shift, most_shift, (PAIRS, 2))
    references, searches = [], []
    for shift in shifts:
        target, first = objective.draw_frame(random)
        second = random.choice(
            np.flatnonzero(abs(target.numbers - target.numbers[first]) <= MOST_FRAMES_APART)
        )
        covered = partial(_covered, window, random.uniform(*contexts))
        references.append(view(target, first, covered, side, random))
        searches.append(view(target, second, covered, side, random, shift))
    batch = to_batch(references, objective)
    return Pairs(batch, to_batch(searches, objective), torch.from_numpy(shifts).to(batch))


def _covered(window: Callable[[Floats, float], Floats], context: float, size: Floats) -> Floats:
    return window(size, context)


class LogisticLoss(nn.Module):
    """Scores become logits by a learned gain and bias; near and far cells weigh the same in all."""

    def __init__(self, stride: int) -> None:
        super().__init__()
        self.stride = stride
        self.calibration = nn.BatchNorm2d(1)
        nn.init.constant_(self.calibration.weight, 2)
        nn.init.constant_(self.calibration.bias, -2)

    def forward(self, scores: Tensor, pairs: Pairs) -> Tensor:
        near = pairs.distances(scores.shape[-1], self.stride) <= POSITIVE_RADIUS
        logits = self.calibration(scores[:, None])[:, 0]
        return (
            nn.functional.softplus(-logits[near]).mean() + nn.functional.softplus(logits[~near]).mean()
        ) / 2
