"""PF-AMBP: a particle filter on texture histograms, with Kalman prediction and correction."""

from dataclasses import dataclass

import numpy as np

from trackers.blocks.arrays import Map
from trackers.blocks.candidates import Neighbourhood
from trackers.blocks.kalman import KalmanFilter
from trackers.blocks.particles import ParticleFilter
from trackers.blocks.target import Target
from trackers.contract import Floats, Image, Prediction

from .patterns import adaptive_thresholds, binary_patterns, histograms


@dataclass(kw_only=True)
class PfAmbp:
    side: int
    widest_median: int
    grid: int
    rate: float
    particles: int
    spread: float
    tolerance: float
    agility: float

    def init(self, image: Image, box: Floats) -> None:
        self.target = Target(image, box)
        self.cloud = ParticleFilter(self.target.centre, self.particles)
        self.motion = KalmanFilter(self.target.centre, acceleration=self.agility, noise=1.0)
        self.model = self.describe(image, self.target.centre[None])[0]

    def update(self, image: Image) -> Prediction:
        expected = np.clip(self.motion.predict(), 0, self.target.frame)
        spread = self.target.window(self.spread, square=True)
        centres = self.cloud.scatter(spread, drift=expected - self.cloud.mean)
        np.clip(centres, 0, self.target.frame, out=centres)
        # Bhattacharyya's coefficient; his distance is the root of 1 minus it.
        likeness = np.sqrt(self.describe(image, centres)) @ np.sqrt(self.model)
        self.cloud.weigh(-(1 - likeness) / self.tolerance)
        self.target.move_to(self.motion.correct(self.cloud.mean))
        if self.rate:
            self.model += self.rate * (self.describe(image, self.target.centre[None])[0] - self.model)
        return self.target.prediction(float(self.cloud.weights @ likeness))

    def describe(self, image: Image, centres: Floats) -> Map:
        """The patterns are computed once, for the region that holds all the boxes."""
        sizes = np.broadcast_to(self.target.size, centres.shape)
        region = Neighbourhood(image, centres, sizes, self.side, border=self.widest_median // 2 + 1)
        gray = region.values.round().astype(np.uint8)
        codes = binary_patterns(gray, adaptive_thresholds(gray, self.widest_median))
        return histograms(region.labels(codes), self.grid)
