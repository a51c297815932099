"""C-COT and ECO, on a pretrained network's features and with a search over scales."""

from dataclasses import dataclass

import cv2
import numpy as np

from trackers.blocks.arrays import Map
from trackers.blocks.hog import hog
from trackers.blocks.sampling import Region
from trackers.blocks.scales import ScaleSearch
from trackers.contract import Image
from trackers.deep.features import DeepFeatures

from .continuous import ContinuousTracker, EfficientTracker


@dataclass(kw_only=True)
class DeepTracker(ContinuousTracker):
    backbone: str
    weights: str
    layers: str
    device: str
    scales: int
    scale_step: float
    scale_penalty: float
    size_rate: float
    pyramid: bool

    def __post_init__(self) -> None:
        self.network = DeepFeatures(self.backbone, self.weights, self.layers, self.device)
        self.side = self.network.whole_cells(self.side)
        self.scale_search = ScaleSearch(self.scales, self.scale_step, self.scale_penalty, self.size_rate)

    def locate(self, image: Image) -> tuple[Region, float]:
        return self.search(image, self.scale_search, self.pyramid)


@dataclass(kw_only=True)
class Ccot(DeepTracker):
    image_cell: int

    def features(self, patch: Map) -> list[Map]:
        cells = (self.side // self.image_cell,) * 2
        picture = np.asarray(cv2.resize(patch, cells, interpolation=cv2.INTER_AREA), np.float32)
        return [*self.network(patch), picture[None]]


@dataclass(kw_only=True)
class Eco(DeepTracker, EfficientTracker):
    channels: str
    hog_cell: int
    hog_channels: int

    def features(self, patch: Map) -> list[Map]:
        return [*self.network(patch), hog(patch, self.hog_cell)]

    def kept_channels(self) -> list[int]:
        counts = self.network.per_layer("channels", self.channels)
        return [*(max(round(count), 1) for count in counts), self.hog_channels]
