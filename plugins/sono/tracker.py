"""Sono: a correlation filter on coarse tissue features, anchored to the first frame."""

import numpy as np

from trackers.blocks.arrays import Spectrum
from trackers.blocks.crops import crop
from trackers.blocks.features import local_contrast, rectified_gradients, standardise
from trackers.blocks.fourier import LinearFilter, to_spectrum
from trackers.blocks.peaks import find_peak
from trackers.blocks.windows import gaussian_label, hann_window
from trackers.contract import Box, Floats, Image, Prediction


class Sono:
    def __init__(
        self, *, window: float, cells: int, sigma: float, ridge: float, rate: float, anchor: float
    ) -> None:
        self.window = window
        self.shape = (cells, cells)
        self.fade = hann_window(self.shape)
        self.label = to_spectrum(gaussian_label(self.shape, sigma * cells / window))
        self.ridge = ridge
        self.rate = rate
        self.anchor = anchor

    def init(self, image: Image, box: Floats) -> None:
        self.centre = box[:2] + box[2:] / 2
        self.size = box[2:].copy()
        self.first = self.recent = self._learn(image)

    def update(self, image: Image) -> Prediction:
        model = self.recent.blend(self.first, self.anchor)
        frame = image.shape[::-1]
        # The window pulls the peak towards its middle, so a large move is measured again from there.
        for _ in range(2):
            peak = find_peak(model.respond(self._sample(image)))
            self.centre = np.clip(self.centre + peak.shift * self.size * self.window / self.shape, 0, frame)
            if np.abs(peak.shift).max() < 1:
                break
        self.recent = self.recent.blend(self._learn(image), self.rate)
        corner = np.maximum(self.centre - self.size / 2, 0)
        size = np.minimum(self.centre + self.size / 2, frame) - corner
        return Prediction(Box(*corner.tolist(), *size.tolist()), min(max(peak.height, 0.0), 1.0))

    def _learn(self, image: Image) -> LinearFilter:
        return LinearFilter.learn(self._sample(image), self.label, self.shape, self.ridge)

    def _sample(self, image: Image) -> Spectrum:
        patch = standardise(crop(image, self.centre, self.size * self.window, self.shape))
        channels = np.concatenate([[patch, local_contrast(patch, 3, 0.1)], rectified_gradients(patch, 6)])
        return to_spectrum((channels - channels.mean(axis=(1, 2), keepdims=True)) * self.fade)
