"""The tracking loop that C-COT, ECO and ECO-HC share."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from trackers.blocks.arrays import Map, Spectrum
from trackers.blocks.channels import principal_axes
from trackers.blocks.sampling import Region, Sampler
from trackers.blocks.scales import ScaleSearch
from trackers.blocks.series import find_tops, match_strength, sum_channels
from trackers.blocks.target import Target
from trackers.contract import Floats, Image, Prediction

from .convolution import ContinuousOperator, convolve
from .factorisation import gauss_newton_step, project_layers
from .memory import MergingMemory, SampleMemory


@dataclass(kw_only=True)
class ContinuousTracker(ABC):
    """As it stands this is C-COT: every channel, every sample that fits, and training in every frame."""

    side: int
    window: float
    square: bool
    recrop: float
    sigma: float
    edge_penalty: float
    rate: float
    samples: int
    first_steps: int
    steps: int

    @abstractmethod
    def features(self, patch: Map) -> list[Map]: ...

    def init(self, image: Image, box: Floats) -> None:
        self.target = Target(image, box)
        self.sampler = Sampler(self.features, self.side, self.window, self.square, self.recrop)
        self.frame = 0
        self.start(self.sampler.look(image, self.target))

    def start(self, region: Region) -> None:
        sample = region.sample(self.target.centre, 1)
        self.memory = SampleMemory(sample, self.samples, self.rate)
        self.train_first(sample, self.memory)

    def train_first(self, sample: list[Spectrum], memory: SampleMemory) -> None:
        box = self.sampler.box_in_windows(self.target)
        sigma = self.sampler.label_sigma(self.target, self.sigma)
        self.operator = ContinuousOperator(sample, box, sigma, self.edge_penalty)
        self.operator.train(memory, self.first_steps)

    def update(self, image: Image) -> Prediction:
        self.frame += 1
        searched, height = self.locate(image)
        self.memory.add(self.sampler.lesson(image, self.target, searched))
        if self.is_time_to_train():
            self.operator.train(self.memory, self.steps)
        return self.target.prediction(height)

    def is_time_to_train(self) -> bool:
        return True

    @abstractmethod
    def locate(self, image: Image) -> tuple[Region, float]:
        """Moves and resizes the target. Returns the region in which it was found, and its score."""

    def search(self, image: Image, scales: ScaleSearch, pyramid: bool = False) -> tuple[Region, float]:
        """With `pyramid` each scale has its own features; otherwise all are windows on one region's."""
        centre, tried = self.target.centre, self.target.scale * scales.factors
        if pyramid:
            regions = [self.sampler.look(image, self.target, factor) for factor in scales.factors]
            samples = [region.sample(centre, region.scale) for region in regions]
            shifts, heights = find_tops(np.array([self.operator.score(sample) for sample in samples]))
            best = scales.choose(heights)
        else:
            regions = [self.sampler.look(image, self.target)] * len(tried)
            products = convolve(self.operator.filters, regions[0].sample(centre, tried))
            shifts, heights = find_tops(sum_channels(products))
            best = scales.choose(heights / match_strength(products))
        self.target.move_to(centre + shifts[best] * regions[best].window(tried[best]))
        self.target.grow(scales.growth(best))
        return regions[best], heights[best]


@dataclass(kw_only=True)
class EfficientTracker(ContinuousTracker):
    """ECO's three changes: few learned channels, a memory that merges, and training only now and then."""

    joint_steps: int
    projection_penalty: float
    interval: int

    @abstractmethod
    def kept_channels(self) -> list[int]:
        """For each map of `features`."""

    def start(self, region: Region) -> None:
        full = region.sample(self.target.centre, 1)
        axes = [principal_axes(*pair) for pair in zip(region.maps, self.kept_channels(), strict=True)]
        sample = project_layers(full, axes)
        self.train_first(sample, SampleMemory(sample, 1, self.rate))
        # On a blank first frame only the penalty is left, and it would shrink the projections to nothing.
        for _ in range(self.joint_steps if any(layer.any() for layer in full) else 0):
            axes = gauss_newton_step(self.operator, full, axes, self.projection_penalty, self.first_steps)
        self.sampler.axes = axes
        self.memory = MergingMemory(project_layers(full, axes), self.samples, self.rate)

    def is_time_to_train(self) -> bool:
        return self.frame % self.interval == 0
