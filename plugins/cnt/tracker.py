"""CNT: a two-layer convolutional network with no training, scoring the candidates of a particle filter."""

from dataclasses import dataclass

import numpy as np

from trackers.blocks.arrays import Map
from trackers.blocks.candidates import Neighbourhood
from trackers.blocks.particles import ParticleFilter
from trackers.blocks.target import SCALE_LIMITS, Target
from trackers.contract import Floats, Image, Prediction
from trackers.errors import InputError

from .layers import local_patches, pick_filters, sparse_codes

# Few enough for their responses to stay in the processor's cache.
CANDIDATES_AT_ONCE = 12
# How far the background samples lie from the target, in boxes.
BACKGROUND_DISTANCE = 0.75


@dataclass(kw_only=True)
class Cnt:
    side: int
    filter_side: int
    filters: int
    backgrounds: int
    rate: float
    particles: int
    spread: float
    scale_spread: float

    def __post_init__(self) -> None:
        if self.filter_side >= self.side:
            raise InputError(f"filter_side must be less than side, {self.side}, not {self.filter_side}")

    def init(self, image: Image, box: Floats) -> None:
        self.target = Target(image, box)
        self.cloud = ParticleFilter([*self.target.centre, 0], self.particles)
        patches = self._patches(image, self.target.centre[None])
        self.target_filters = pick_filters(patches, self.filters, self.cloud.random)[0]
        self.template = sparse_codes(patches, self.target_filters - self.background_filters(image))[0]

    def update(self, image: Image) -> Prediction:
        states = self.cloud.scatter([*self.target.window(self.spread, square=True), self.scale_spread])
        states[0] = [*self.target.centre, np.log(self.target.scale)]
        states[:, :2] = states[:, :2].clip(0, self.target.frame)
        states[:, 2] = states[:, 2].clip(*np.log(SCALE_LIMITS))
        sizes = np.exp(states[:, 2:]) * self.target.first_size
        candidates = Neighbourhood(image, states[:, :2], sizes, self.side).patches()
        filters = self.target_filters - self.background_filters(image)

        groups = np.split(candidates, range(CANDIDATES_AT_ONCE, len(candidates), CANDIDATES_AT_ONCE))
        likeness = np.concatenate([self._codes(group, filters) @ self.template for group in groups])
        # The distance to the template, with codes scaled to a mean square of 1.
        distances = np.sqrt(
            len(self.template) * np.maximum(1 + self.template @ self.template - 2 * likeness, 0)
        )
        self.cloud.weigh(-distances)
        best = int(likeness.argmax())
        self.target.move_to(states[best, :2])
        self.target.grow(np.exp(states[best, 2]) / self.target.scale)
        confidence = likeness[best] / (np.linalg.norm(self.template) + 1e-9)
        self.template += self.rate * (self._codes(candidates[best, None], filters)[0] - self.template)
        return self.target.prediction(confidence)

    def background_filters(self, image: Image) -> Map:
        """The mean of the filters of boxes in a ring around the target."""
        angles = 2 * np.pi * np.arange(self.backgrounds) / self.backgrounds
        ring = BACKGROUND_DISTANCE * self.target.size * np.column_stack([np.cos(angles), np.sin(angles)])
        picked = pick_filters(
            self._patches(image, self.target.centre + ring), self.filters, self.cloud.random
        )
        return np.asarray(picked.mean(axis=0), np.float32)

    def _patches(self, image: Image, centres: Floats) -> Map:
        sizes = np.broadcast_to(self.target.size, centres.shape)
        return local_patches(Neighbourhood(image, centres, sizes, self.side).patches(), self.filter_side)

    def _codes(self, candidates: Map, filters: Map) -> Map:
        return sparse_codes(local_patches(candidates, self.filter_side), filters)
