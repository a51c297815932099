"""CFNet, whose template is a correlation filter, and Seq-CFNet, which searches twice with it."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from torch import Tensor, nn

from trackers.blocks.scales import ScaleSearch
from trackers.contract import Floats, Image
from trackers.deep.correlation import correlate
from trackers.deep.siamese import SiameseTracker, context_window
from trackers.deep.stored import load_frozen

from .network import STRIDE, five_layers, one_layer, solve_template

SAME_SIZE = ScaleSearch(1, 1.0)


@dataclass(kw_only=True)
class CFNet(SiameseTracker):
    embedding: ClassVar[Callable[[], nn.Module]]
    stride = STRIDE

    context: float
    margin: int
    rate: float

    def __post_init__(self) -> None:
        self.network = load_frozen(type(self).embedding(), self.weights, self.device)

    def window(self) -> Floats:
        return context_window(self.target.size, self.context, self.side)

    def respond(self, patches: Tensor) -> Tensor:
        """The search branch."""
        return correlate(self.template, self.network(patches))

    def learn(self, image: Image, first: bool) -> None:
        """The reference branch."""
        template = solve_template(self.network(self.patches(image)), self.margin)
        self.template: Tensor = template if first else self.template.lerp(template, self.rate)


class SeqCFNet(CFNet):
    def locate(self, image: Image) -> float:
        """The first pass gives the size and a rough position. The second, cut there, only refines that."""
        super().locate(image)
        return self.search(image, SAME_SIZE)


class CFNet1(CFNet):
    weights = Path(__file__).with_name("cfnet-1.safetensors")
    embedding = one_layer


class CFNet5(CFNet):
    weights = Path(__file__).with_name("cfnet-5.safetensors")
    embedding = five_layers


class SeqCFNet1(SeqCFNet, CFNet1):
    pass


class SeqCFNet5(SeqCFNet, CFNet5):
    pass
