"""SiamFC's embedding, and its score map."""

from torch import Tensor, nn

from trackers.deep.correlation import correlate
from trackers.deep.layers import five_convolutions
from trackers.deep.siamese import EXEMPLAR_SIDE

STRIDE = 8


class Embedding(nn.Module):
    """Each cell has length 1, so a bright echo counts for no more than a dim one."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = five_convolutions((24, 48, 64, 64, 48), second_pool_stride=2)

    def forward(self, patches: Tensor) -> Tensor:
        return nn.functional.normalize(self.layers(patches))


def exemplar(patches: Tensor) -> Tensor:
    """The middle of patches that were cut and standardised as search patches are."""
    edge = (patches.shape[-1] - EXEMPLAR_SIDE) // 2
    return patches[..., edge : edge + EXEMPLAR_SIDE, edge : edge + EXEMPLAR_SIDE]


def similarity(templates: Tensor, searches: Tensor) -> Tensor:
    """The mean cosine between a template's cells and those under it."""
    return correlate(templates, searches) / templates[0, 0].numel()
