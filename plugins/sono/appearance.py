"""What the target and the tissue next to it look like, as a correlation filter."""

from typing import NamedTuple

import numpy as np

from trackers.blocks.arrays import Spectrum
from trackers.blocks.crops import crop
from trackers.blocks.features import local_contrast, rectified_gradients, standardise
from trackers.blocks.fourier import LinearFilter, to_spectrum
from trackers.blocks.peaks import find_peak
from trackers.blocks.windows import gaussian_label, hann_window, offsets
from trackers.contract import Floats, Image

from .picture import Picture
from .settings import Settings

CONTRAST_SIGMA = 3
CONTRAST_FLOOR = 0.1
DIRECTIONS = 6
GRADIENT_WEIGHT = 2
# In box sizes: the width of the fade at the picture's edge, and how far beyond it the centre may go.
EDGE_FADE = 0.1
OVERHANG = 0.3


class Match(NamedTuple):
    centre: Floats
    score: float
    """1 for the look that was learned, near 0 for unrelated tissue."""


class Appearance:
    def __init__(
        self, settings: Settings, picture: Picture, image: Image, centre: Floats, size: Floats
    ) -> None:
        self.settings = settings
        self.picture = picture
        self.shape = (settings.cells, settings.cells)
        self.hann = hann_window(self.shape)
        cells_per_box = settings.cells / settings.window
        self.positions = offsets(settings.cells)[:, None] / cells_per_box
        self.label = to_spectrum(gaussian_label(self.shape, settings.sigma * cells_per_box))
        self.first = self.current = self._filter(image, centre, size)

    def locate(self, image: Image, centre: Floats, size: Floats) -> Match:
        """The best place near `centre`."""
        cell = size * self.settings.window / self.settings.cells
        # The window pulls the peak towards its middle, so a large move is measured again from there.
        for _ in range(2):
            peak = find_peak(self.current.respond(self._sample(image, centre, size)))
            centre = self.picture.near(centre + peak.shift * cell, OVERHANG * size)
            if np.abs(peak.shift).max() < 1:
                break
        return Match(centre, peak.height)

    def learn(self, image: Image, centre: Floats, size: Floats) -> None:
        lesson = self._filter(image, centre, size).blend(self.first, self.settings.anchor)
        self.current = self.current.blend(lesson, self.settings.rate)

    def _filter(self, image: Image, centre: Floats, size: Floats) -> LinearFilter:
        sample = self._sample(image, centre, size)
        return LinearFilter.learn(sample, self.label, self.shape, self.settings.ridge)

    def _sample(self, image: Image, centre: Floats, size: Floats) -> Spectrum:
        patch = standardise(crop(image, centre, size * self.settings.window, self.shape))
        contrast = local_contrast(patch, CONTRAST_SIGMA, CONTRAST_FLOOR)
        gradients = GRADIENT_WEIGHT * rectified_gradients(patch, DIRECTIONS)
        channels = np.concatenate([[patch, contrast], gradients])
        channels -= channels.mean(axis=(1, 2), keepdims=True)
        channels *= self.hann
        if self.settings.mask:
            channels *= self.picture.mask(centre + self.positions * size, EDGE_FADE * size)
        return to_spectrum(channels)
