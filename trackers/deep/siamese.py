"""The search that SiamFC, CFNet and DCFNet share."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import ClassVar

import cv2
import numpy as np
from torch import Tensor, nn

from trackers.blocks.arrays import Map
from trackers.blocks.kalman import KalmanFilter
from trackers.blocks.peaks import find_peak
from trackers.blocks.scales import ScaleSearch
from trackers.blocks.target import Target
from trackers.blocks.windows import hann_window
from trackers.contract import Floats, Image, Prediction
from trackers.deep.layers import to_pyramid
from trackers.deep.patches import faded_crop

EXEMPLAR_SIDE = 127


def context_window(size: Floats, context: float, side: int) -> Floats:
    """What `side` input pixels cover, when a box of `size` with its context fills the exemplar."""
    return np.full(2, np.sqrt(np.prod(size + context * size.sum())) * side / EXEMPLAR_SIDE)


@dataclass(kw_only=True)
class SiameseTracker(ABC):
    """A subclass sets `network`, and says what it sees, how it scores a patch and what it learns."""

    weights: ClassVar[Path]
    stride: ClassVar[int]

    side: int
    scales: int
    scale_step: float
    scale_penalty: float
    scale_rate: float
    kalman: bool
    acceleration: float
    device: str
    window_weight: float = 0.0
    upsampling: int = 1
    network: nn.Module = field(init=False)

    @abstractmethod
    def window(self) -> Floats:
        """The size in the frame of what the network sees."""

    @abstractmethod
    def respond(self, patches: Tensor) -> Tensor:
        """A score map for each patch, whose middle stands for no move."""

    @abstractmethod
    def learn(self, image: Image, first: bool) -> None:
        """Make or update the template, from the target's place in this frame."""

    def init(self, image: Image, box: Floats) -> None:
        self.target = Target(image, box)
        self.scale_search = ScaleSearch(self.scales, self.scale_step, self.scale_penalty, self.scale_rate)
        self.motion = KalmanFilter(self.target.centre, self.acceleration, noise=1.0)
        self.learn(image, first=True)

    def update(self, image: Image) -> Prediction:
        if self.kalman:
            self.target.move_to(self.motion.predict())
        confidence = self.locate(image)
        if self.kalman:
            self.target.move_to(self.motion.correct(self.target.centre))
        self.learn(image, first=False)
        return self.target.prediction(confidence)

    def locate(self, image: Image) -> float:
        return self.search(image, self.scale_search)

    def search(self, image: Image, scales: ScaleSearch) -> float:
        """Moves and resizes the target to the best match around it, and returns that match's score."""
        responses = self.respond(self.patches(image, scales.factors)).cpu().numpy()
        fine = [
            cv2.resize(response, None, fx=self.upsampling, fy=self.upsampling, interpolation=cv2.INTER_CUBIC)
            for response in responses
        ]
        heights = [float(response.max()) for response in fine]
        best = scales.choose(heights)
        peak = find_peak(self._favour_small_moves(np.asarray(fine[best], np.float32)))
        cell = self.window() * scales.factors[best] * self.stride / (self.side * self.upsampling)
        self.target.move_to(self.target.centre + peak.shift * cell)
        self.target.grow(scales.growth(best))
        return heights[best]

    def patches(self, image: Image, factors: Iterable[float] = (1.0,)) -> Tensor:
        centre, size = self.target.centre, self.window()
        return to_pyramid([faded_crop(image, centre, size * by, self.side) for by in factors], self.network)

    def _favour_small_moves(self, response: Map) -> Map:
        lifted = response - response.min()
        # The floor keeps the rounding noise of a flat map from passing for a peak.
        shares = lifted / (lifted.mean() + np.float32(1e-5))
        return np.asarray((1 - self.window_weight) * shares + self.window_weight * _prior(len(response)))


@cache
def _prior(side: int) -> Map:
    window = hann_window((side, side))
    return np.asarray(window / window.mean())
