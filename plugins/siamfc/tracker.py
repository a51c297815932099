"""SiamFC: the first frame's embedding, correlated with that of each later frame."""

from dataclasses import dataclass
from pathlib import Path

from torch import Tensor

from trackers.contract import Floats, Image
from trackers.deep.siamese import SiameseTracker, context_window
from trackers.deep.stored import load_frozen

from .network import STRIDE, Embedding, exemplar, similarity


@dataclass(kw_only=True)
class SiamFC(SiameseTracker):
    weights = Path(__file__).with_name("siamfc.safetensors")
    stride = STRIDE

    context: float

    def __post_init__(self) -> None:
        self.network = load_frozen(Embedding(), self.weights, self.device)

    def window(self) -> Floats:
        return context_window(self.target.size, self.context, self.side)

    def respond(self, patches: Tensor) -> Tensor:
        return similarity(self.template, self.network(patches))

    def learn(self, image: Image, first: bool) -> None:
        if first:
            self.template: Tensor = self.network(exemplar(self.patches(image)))
