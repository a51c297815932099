"""What a plugin's training.py gives the training loop."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np
from torch import Tensor, nn

from trackers.deep.training.footage import Footage


class Objective(nn.Module, ABC):
    """`network` is what the tracker loads. Other layers, such as heads, serve training only."""

    steps: int
    rate: float

    def __init__(self, network: nn.Module, footage: Sequence[Footage]) -> None:
        super().__init__()
        self.network = network
        self.footage = footage
        lengths = np.array([len(target.frames) for target in footage])
        self.chances = lengths / lengths.sum()

    @abstractmethod
    def loss(self, random: np.random.Generator) -> Tensor:
        """Of one batch, which must be drawn with `random` alone."""

    def draw_frame(self, random: np.random.Generator) -> tuple[Footage, int]:
        target = self.footage[random.choice(len(self.footage), p=self.chances)]
        return target, int(random.integers(len(target.frames)))
