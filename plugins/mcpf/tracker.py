"""MCPF: a particle filter whose particles a multi-task correlation filter moves to their nearest peaks."""

from dataclasses import dataclass

import numpy as np

from trackers.blocks.channels import principal_axes
from trackers.blocks.particles import ParticleFilter
from trackers.blocks.sampling import Region, Sampler
from trackers.blocks.series import find_tops, match_strength, sum_channels
from trackers.blocks.target import SCALE_LIMITS, Target
from trackers.contract import Floats, Image, Prediction
from trackers.deep.features import DeepFeatures

from .multi_task import MultiTaskFilter

# Bounds the memory for the particles' samples.
PARTICLES_AT_ONCE = 16


@dataclass(kw_only=True)
class Mcpf:
    backbone: str
    weights: str
    layers: str
    device: str
    channels: int
    side: int
    window: float
    margin: float
    recrop: float
    sigma: float
    ridge: float
    sparsity: float
    steps: int
    rate: float
    particles: int
    spread: float
    scale_spread: float
    sharpness: float

    def __post_init__(self) -> None:
        self.network = DeepFeatures(self.backbone, self.weights, self.layers, self.device)

    def init(self, image: Image, box: Floats) -> None:
        self.target = Target(image, box)
        side = self.network.whole_cells(self.side * self.margin)
        self.sampler = Sampler(self.network, side, self.window, recrop=self.recrop, margin=self.margin)
        if self.channels:
            maps = self.sampler.look(image, self.target).maps
            self.sampler.axes = [principal_axes(values, self.channels) for values in maps]
        sample = self.sampler.look(image, self.target).sample(self.target.centre, 1)
        sigma = self.sampler.label_sigma(self.target, self.sigma)
        self.filter = MultiTaskFilter(sample, sigma, self.ridge, self.sparsity, self.steps)
        self.cloud = ParticleFilter([*self.target.centre, 0], self.particles)

    def update(self, image: Image) -> Prediction:
        region = self.sampler.look(image, self.target)
        states = self.cloud.scatter([*(self.spread * self.target.size), self.scale_spread])
        states[:, 2] = states[:, 2].clip(*np.log(SCALE_LIMITS))
        groups = np.split(states, range(PARTICLES_AT_ONCE, len(states), PARTICLES_AT_ONCE))
        heights, merits = np.hstack([self.shift_to_peaks(region, group) for group in groups])
        if heights.max() <= 0:
            states[:] = [*self.target.centre, np.log(self.target.scale)]
            return self.target.prediction(0)
        self.cloud.weigh(self.sharpness * np.log(np.maximum(merits, 1e-9)))
        x, y, log_scale = self.cloud.mean
        self.target.move_to((x, y))
        self.target.grow(np.exp(log_scale) / self.target.scale)
        self.filter.learn(self.sampler.lesson(image, self.target, region), self.rate)
        return self.target.prediction(float(self.cloud.weights @ heights))

    def shift_to_peaks(self, region: Region, states: Floats) -> Floats:
        """Moves each (x, y, log scale) to the top of its own window's response.

        Returns a row of the tops' heights, and one of the same made comparable between sizes.
        """
        scales = np.exp(states[:, 2])
        products = self.filter.respond(region.sample(states[:, :2], scales))
        shifts, heights = find_tops(sum_channels(products))
        states[:, :2] = np.clip(states[:, :2] + shifts * region.window(scales), 0, self.target.frame)
        return np.array([heights, heights / match_strength(products)])
