"""HCFT: a correlation filter on each of several layers, whose responses are fused into one."""

from dataclasses import dataclass

from trackers.blocks.arrays import Spectrum
from trackers.blocks.layer_filters import LayerFilters
from trackers.blocks.sampling import Sampler
from trackers.blocks.series import add_series, find_tops
from trackers.blocks.target import Target
from trackers.contract import Floats, Image, Prediction
from trackers.deep.features import DeepFeatures


@dataclass(kw_only=True)
class Hcft:
    backbone: str
    weights: str
    layers: str
    device: str
    layer_weights: str
    side: int
    window: float
    recrop: float
    sigma: float
    ridge: float
    rate: float

    def __post_init__(self) -> None:
        network = DeepFeatures(self.backbone, self.weights, self.layers, self.device)
        self.sampler = Sampler(network, network.whole_cells(self.side), self.window, recrop=self.recrop)
        weights = network.per_layer("layer_weights", self.layer_weights)
        self.shares = [weight / sum(weights) for weight in weights]

    def init(self, image: Image, box: Floats) -> None:
        self.target = Target(image, box)
        sample = self.sampler.look(image, self.target).sample(self.target.centre, 1)
        self.filters = LayerFilters(sample, self.sampler.label_sigma(self.target, self.sigma), self.ridge)

    def update(self, image: Image) -> Prediction:
        region = self.sampler.look(image, self.target)
        fused = self.fuse(self.filters.respond(region.sample(self.target.centre, 1)))
        (shift,), (height,) = find_tops(fused[None])
        self.target.move_to(self.target.centre + shift * region.size)
        self.filters.learn(self.sampler.lesson(image, self.target, region), self.rate)
        return self.target.prediction(height)

    def fuse(self, responses: list[Spectrum]) -> Spectrum:
        """Deep layers choose among the peaks, and shallow ones place the chosen peak."""
        return add_series([share * layer for share, layer in zip(self.shares, responses, strict=True)])
