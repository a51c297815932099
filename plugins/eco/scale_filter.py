"""A one-dimensional correlation filter along a stack of sizes, as in DSST."""

import numpy as np

from trackers.blocks.arrays import Spectrum
from trackers.blocks.crops import crop
from trackers.blocks.fourier import LinearFilter, to_spectrum
from trackers.blocks.hog import hog
from trackers.blocks.peaks import find_peak
from trackers.blocks.target import Target
from trackers.blocks.windows import hann_window, offsets
from trackers.contract import Image

# 17 samples span 33 steps of 2%.
SIZES = 17
STEP = 1.02 ** (33 / SIZES)
SIGMA = SIZES / 16
RIDGE = 1e-2 / SIZES
SIDE = 20
CELL = 4
REGION_SIDE = 56
SHAPE = (1, SIZES)
FACTORS = STEP ** offsets(SIZES)
HANN = hann_window(SHAPE)


class ScaleFilter:
    def __init__(self, image: Image, target: Target, rate: float, size_rate: float) -> None:
        self.rate = rate
        self.size_rate = size_rate
        self.filter = _solve(_sample(image, target), 0.0)

    def resize(self, image: Image, target: Target) -> None:
        sample = _sample(image, target)
        steps = self.size_rate * float(find_peak(self.filter.respond(sample)).shift[0])
        target.grow(STEP**steps)
        self.filter = self.filter.blend(_solve(sample, steps), self.rate)


def _solve(sample: Spectrum, steps: float) -> LinearFilter:
    """The filter for a sample in which the target is `steps` from the middle size."""
    label = np.exp(-0.5 * ((offsets(SIZES) - steps) / SIGMA) ** 2).astype(np.float32)
    return LinearFilter.learn(sample, to_spectrum(label[None]), SHAPE, RIDGE)


def _sample(image: Image, target: Target) -> Spectrum:
    region = crop(image, target.centre, FACTORS[-1] * target.size, (REGION_SIDE, REGION_SIDE))
    middle = (REGION_SIDE / 2, REGION_SIDE / 2)
    sides = REGION_SIDE * FACTORS / FACTORS[-1]
    patches = np.array([crop(region, middle, (side, side), (SIDE, SIDE)) for side in sides])
    return to_spectrum(hog(patches, CELL).reshape(SIZES, -1).T[:, None] * HANN)
