"""CREST: a correlation filter with residual branches, trained end to end while it tracks."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from trackers.blocks.arrays import Map
from trackers.blocks.channels import normalise, principal_axes, project
from trackers.blocks.crops import crop
from trackers.blocks.peaks import Peak, find_peak
from trackers.blocks.scales import ScaleSearch
from trackers.blocks.target import Target
from trackers.blocks.windows import gaussian_label, hann_window
from trackers.contract import Floats, Image, Prediction
from trackers.deep.features import DeepFeatures

from .learning import Learner
from .network import ResidualHead

# Below this peak the match is too poor to judge a size by.
LEAST_PEAK_FOR_SIZE = 0.15


@dataclass(kw_only=True)
class Crest:
    backbone: str
    weights: str
    layer: str
    stride: int
    device: str
    channels: int
    side: int
    window: float
    square: bool
    sigma: float
    motion_sigma: float
    ignored_error: float
    decay: float
    first_rate: float
    first_steps: int
    enough_loss: float
    rate: float
    replay_first: bool
    steps: int
    interval: int
    scales: int
    scale_step: float
    scale_penalty: float
    size_rate: float

    def __post_init__(self) -> None:
        self.network = DeepFeatures(self.backbone, self.weights, self.layer, self.device, self.stride)
        self.side = self.network.whole_cells(self.side)
        self.scale_search = ScaleSearch(self.scales, self.scale_step, self.scale_penalty, self.size_rate)

    def init(self, image: Image, box: Floats) -> None:
        self.target = Target(image, box)
        (first,) = self._maps(image, np.ones(1))
        self.axes = principal_axes(first, self.channels)
        shape = (first.shape[1], first.shape[2])
        self.hann = hann_window(shape)
        box_cells = shape[0] * self.target.size / self._window()
        self.prior = gaussian_label(shape, np.maximum(self.motion_sigma * box_cells, 1))
        label = gaussian_label(shape, np.maximum(self.sigma * box_cells, 0.5))
        across, down = (2 * np.ceil(box_cells / 2) + 1).astype(int).tolist()

        features = self._features(first[None])
        self.head = ResidualHead(features, (down, across)).to(features.device)
        self.learner = Learner(
            self.head, torch.from_numpy(label).to(features), self.ignored_error, self.decay
        )
        for _ in range(self.first_steps):
            if self.learner.step(features, self.first_rate) < self.enough_loss:
                break
        self.recent: list[Tensor] = []

    def update(self, image: Image) -> Prediction:
        (peak,) = self._peaks(self._features(self._maps(image, np.ones(1))))
        if not self._is_blank:
            self.target.move_to(self.target.centre + peak.shift * self._window() / len(self.hann))
        pyramid = self._features(self._maps(image, self.scale_search.factors))
        if self._is_blank:
            return self.target.prediction(0)
        best = len(pyramid) // 2
        if peak.height >= LEAST_PEAK_FOR_SIZE:
            best = self.scale_search.choose([scaled.height for scaled in self._peaks(pyramid)])
            self.target.grow(self.scale_search.growth(best))
        self.recent.append(pyramid[best])
        if len(self.recent) == self.interval:
            first = [self.head.first_frame[0]] if self.replay_first else []
            batch, self.recent = torch.stack(first + self.recent), []
            for _ in range(self.steps):
                self.learner.step(batch, self.rate)
        return self.target.prediction(peak.height)

    def _window(self) -> Floats:
        return self.window * (np.full(2, self.target.size.max()) if self.square else self.target.size)

    def _maps(self, image: Image, factors: Floats) -> Map:
        shape = (self.side, self.side)
        patches = np.array([crop(image, self.target.centre, f * self._window(), shape) for f in factors])
        self._is_blank = np.ptp(patches) < 1
        return normalise(self.network(patches)[0])

    def _features(self, maps: Map) -> Tensor:
        windowed = np.moveaxis(project(maps, self.axes) * self.hann, 1, -1)
        return torch.from_numpy(np.ascontiguousarray(windowed)).to(self.network.device)

    def _peaks(self, features: Tensor) -> list[Peak]:
        with torch.no_grad():
            return [find_peak(response * self.prior) for response in self.head(features).cpu().numpy()]
