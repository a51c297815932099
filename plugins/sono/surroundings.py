"""The anatomy around the target, with the target itself blanked out, as a coarse correlation filter.

It says where the target belongs. That holds while the target has faded, and a look-alike lacks it.
"""

import numpy as np

from trackers.blocks.arrays import Map, Spectrum
from trackers.blocks.crops import crop
from trackers.blocks.features import local_contrast, rectified_gradients, standardise
from trackers.blocks.fourier import LinearFilter, to_spectrum
from trackers.blocks.peaks import find_peak
from trackers.blocks.windows import gaussian_label, hann_window, offsets
from trackers.contract import Floats, Image

from .appearance import CONTRAST_FLOOR, OVERHANG, Match
from .picture import Picture
from .settings import Settings

CELLS = 48
SHAPE = (CELLS, CELLS)
# The window's side is the smaller of these.
SPAN_IN_BOXES = 6
SPAN_IN_PICTURES = 1.6
# In box sizes: the blank's radius, its soft rim, and how far the target may be from where it belongs.
BLANK = 0.6
RIM = 0.25
SLACK = 0.3
# In cells.
LABEL_SIGMA = 1.2
CONTRAST_SIGMA = 2
DIRECTIONS = 4
GRADIENT_WEIGHT = 0.7
# The window is large and changes slowly, so only every few frames are learned.
EVERY = 4
RATE = 0.3
LEAST_SHARE_OF_BEST = 0.6


class Surroundings:
    def __init__(
        self, settings: Settings, picture: Picture, image: Image, centre: Floats, size: Floats
    ) -> None:
        self.settings = settings
        self.picture = picture
        self.size = size
        self.cell = np.minimum(SPAN_IN_BOXES * size, SPAN_IN_PICTURES * (picture.high - picture.low)) / CELLS
        self.positions = offsets(CELLS)[:, None] * self.cell
        across, down = (self.positions / size).T
        ring = ((np.hypot(across, down[:, None]) - BLANK) / RIM).clip(0, 1)
        self.window = (np.sqrt(hann_window(SHAPE)) * ring).astype(np.float32)
        self.label = to_spectrum(gaussian_label(SHAPE, LABEL_SIGMA))
        self.first = self.current = self._filter(image, centre)
        self.frames = 0

    def support(self, image: Image, centre: Floats) -> float:
        """How well the anatomy agrees that the target is at `centre`."""
        return self._near_middle(self._respond(image, centre))

    def objects(self, image: Image, centre: Floats) -> bool:
        """Whether the anatomy puts the target somewhere else, and not at `centre`."""
        response = self._respond(image, centre)
        return self._near_middle(response) < LEAST_SHARE_OF_BEST * float(response.max())

    def locate(self, image: Image, centre: Floats) -> Match:
        peak = find_peak(self._respond(image, centre))
        return Match(self.picture.near(centre + peak.shift * self.cell, OVERHANG * self.size), peak.height)

    def learn(self, image: Image, centre: Floats) -> None:
        self.frames += 1
        if self.frames % EVERY == 0:
            lesson = self._filter(image, centre).blend(self.first, self.settings.anchor)
            self.current = self.current.blend(lesson, RATE)

    def _near_middle(self, response: Map) -> float:
        across, down = (np.abs(self.positions) <= np.maximum(SLACK * self.size, self.cell)).T
        return float(response[np.ix_(down, across)].max())

    def _respond(self, image: Image, centre: Floats) -> Map:
        return self.current.respond(self._sample(image, centre))

    def _filter(self, image: Image, centre: Floats) -> LinearFilter:
        return LinearFilter.learn(self._sample(image, centre), self.label, SHAPE, self.settings.ridge)

    def _sample(self, image: Image, centre: Floats) -> Spectrum:
        # Only local contrast, so that faint anatomy counts as much as a bright look-alike.
        patch = standardise(crop(image, centre, CELLS * self.cell, SHAPE))
        contrast = local_contrast(patch, CONTRAST_SIGMA, CONTRAST_FLOOR)
        channels = np.concatenate([[contrast], GRADIENT_WEIGHT * rectified_gradients(contrast, DIRECTIONS)])
        weights = self.window * self.picture.mask(centre + self.positions, 2 * self.cell)
        channels -= (channels * weights).sum(axis=(1, 2), keepdims=True) / (weights.sum() + 1e-6)
        return to_spectrum(channels * weights)
