"""Compute features once for the region around a target, and read any window of them as Fourier series."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from trackers.blocks.arrays import Map, Spectrum
from trackers.blocks.channels import normalise, project
from trackers.blocks.crops import crop
from trackers.blocks.series import to_series
from trackers.blocks.target import Target
from trackers.contract import Floats, Image


@dataclass(frozen=True)
class Region:
    """Feature maps of the rectangle of `size` around `centre`, which is `margin` windows wide."""

    maps: list[Map]
    centre: Floats
    size: Floats
    scale: float
    margin: float

    @property
    def orders(self) -> list[int]:
        """Each layer keeps its own resolution: two cells to the shortest wave."""
        return [max(int(values.shape[-1] / self.margin) // 2, 1) for values in self.maps]

    def window(self, scale: ArrayLike) -> Floats:
        """The window's size in pixels for a target of this scale, or of each of several."""
        return np.asarray(scale, np.float64)[..., None] * self.size / (self.scale * self.margin)

    def sample(self, centre: ArrayLike, scale: ArrayLike) -> list[Spectrum]:
        """A series for each layer, of the window of a target there. Both may be stacked, for many."""
        shift = (np.asarray(centre) - self.centre) / self.size
        span = np.asarray(scale) / (self.scale * self.margin)
        layers = zip(self.maps, self.orders, strict=True)
        return [to_series(values, order, shift, span) for values, order in layers]


@dataclass
class Sampler:
    """`features` turns a gray patch of `side` pixels into square maps. `axes` compress their channels."""

    features: Callable[[Map], list[Map]]
    side: int
    window: float
    square: bool = False
    recrop: float = 0.0
    margin: float = 1.0
    axes: list[Map] = field(default_factory=list)

    def box_in_windows(self, target: Target) -> Floats:
        return target.size / target.window(self.window, self.square)

    def label_sigma(self, target: Target, sigma: float) -> Floats:
        """In windows, a deviation of `sigma` boxes. In a square window it is the same along both axes."""
        return target.window(sigma, self.square) / target.window(self.window, self.square)

    def look(self, image: Image, target: Target, growth: float = 1.0) -> Region:
        size = growth * self.margin * target.window(self.window, self.square)
        patch = crop(image, target.centre, size, (self.side, self.side))
        maps = [normalise(values) for values in self.features(patch)]
        if np.ptp(patch) < 1:
            # A network still sees the border of a blank patch, and normalising would magnify that.
            maps = [np.zeros_like(values) for values in maps]
        if self.axes:
            maps = [project(values, axes) for values, axes in zip(maps, self.axes, strict=True)]
        return Region(maps, target.centre, size, growth * target.scale, self.margin)

    def lesson(self, image: Image, target: Target, searched: Region) -> list[Spectrum]:
        """The sample to learn from: out of `searched`, unless the target is `recrop` boxes off its middle."""
        is_near = (np.abs(target.centre - searched.centre) < self.recrop * target.size).all()
        region = searched if is_near else self.look(image, target)
        return region.sample(target.centre, target.scale)
