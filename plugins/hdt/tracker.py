"""HDT: each layer's correlation filter is an expert that proposes a position, and Hedge weighs them."""

from dataclasses import dataclass

import numpy as np

from trackers.blocks.layer_filters import LayerFilters
from trackers.blocks.sampling import Sampler
from trackers.blocks.series import find_tops, value_at, with_order
from trackers.blocks.target import Target
from trackers.contract import Floats, Image, Prediction
from trackers.deep.features import DeepFeatures

from .hedge import AdaptiveHedge


@dataclass(kw_only=True)
class Hdt:
    backbone: str
    weights: str
    layers: str
    device: str
    first_weights: str
    slack: float
    side: int
    window: float
    recrop: float
    sigma: float
    ridge: float
    rate: float

    def __post_init__(self) -> None:
        self.network = DeepFeatures(self.backbone, self.weights, self.layers, self.device)
        side = self.network.whole_cells(self.side)
        self.sampler = Sampler(self.network, side, self.window, recrop=self.recrop)

    def init(self, image: Image, box: Floats) -> None:
        self.hedge = AdaptiveHedge(self.network.per_layer("first_weights", self.first_weights), self.slack)
        self.target = Target(image, box)
        sample = self.sampler.look(image, self.target).sample(self.target.centre, 1)
        self.experts = LayerFilters(sample, self.sampler.label_sigma(self.target, self.sigma), self.ridge)

    def update(self, image: Image) -> Prediction:
        region = self.sampler.look(image, self.target)
        layers = self.experts.respond(region.sample(self.target.centre, 1))
        responses = np.array([with_order(layer, max(region.orders)) for layer in layers])
        proposals, heights = find_tops(responses)
        shift = self.hedge.weights @ proposals
        agreement = value_at(responses, shift)
        confidence = self.hedge.weights @ agreement
        self.hedge.observe(heights - agreement)
        self.target.move_to(self.target.centre + shift * region.size)
        self.experts.learn(self.sampler.lesson(image, self.target, region), self.rate)
        return self.target.prediction(float(confidence))
