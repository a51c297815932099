"""DCFNet: a correlation filter on features that were trained for it."""

from dataclasses import dataclass
from pathlib import Path

from torch import Tensor

from trackers.contract import Floats, Image
from trackers.deep.siamese import SiameseTracker
from trackers.deep.stored import load_frozen

from .network import Features, Filter


@dataclass(kw_only=True)
class DCFNet(SiameseTracker):
    weights = Path(__file__).with_name("dcfnet.safetensors")
    stride = 1

    span: float
    sigma: float
    ridge: float
    rate: float

    def __post_init__(self) -> None:
        self.network = load_frozen(Features(), self.weights, self.device)

    def window(self) -> Floats:
        return self.target.window(self.span)

    def respond(self, patches: Tensor) -> Tensor:
        return self.filter.respond(self.network(patches))

    def learn(self, image: Image, first: bool) -> None:
        features = self.network(self.patches(image))
        learned = Filter.learn(features, self.sigma * self.side / self.span, self.ridge)
        self.filter: Filter = learned if first else self.filter.blend(learned, self.rate)
