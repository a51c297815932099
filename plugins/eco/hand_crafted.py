"""ECO-HC: ECO on gradients and intensity, with a scale filter. It needs no torch."""

from dataclasses import dataclass

import cv2
import numpy as np

from trackers.blocks.arrays import Map
from trackers.blocks.hog import hog
from trackers.blocks.sampling import Region
from trackers.blocks.scales import ScaleSearch
from trackers.contract import Floats, Image

from .continuous import EfficientTracker
from .scale_filter import ScaleFilter

# Nine bands of gray stand in for the colour names of a colour video.
GRAY_LEVELS = np.linspace(0, 255, 10, dtype=np.float32)
ONE_SCALE = ScaleSearch(1, 1.0)


@dataclass(kw_only=True)
class EcoHc(EfficientTracker):
    hog_cell: int
    hog_channels: int
    gray_cell: int
    gray_channels: int
    scale_rate: float
    size_rate: float

    def init(self, image: Image, box: Floats) -> None:
        super().init(image, box)
        self.scale_filter = ScaleFilter(image, self.target, self.scale_rate, self.size_rate)

    def features(self, patch: Map) -> list[Map]:
        cells = (self.side // self.gray_cell,) * 2
        gray = np.asarray(cv2.resize(patch, cells, interpolation=cv2.INTER_AREA), np.float32)
        # A pixel fills every band below it, so a change of gain moves the channels only a little.
        levels = ((gray - GRAY_LEVELS[:-1, None, None]) / GRAY_LEVELS[1]).clip(0, 1)
        return [hog(patch, self.hog_cell), levels]

    def kept_channels(self) -> list[int]:
        return [self.hog_channels, self.gray_channels]

    def locate(self, image: Image) -> tuple[Region, float]:
        found = self.search(image, ONE_SCALE)
        self.scale_filter.resize(image, self.target)
        return found
