"""Width and height, from the optical flow between the first frame's box and this frame's."""

import cv2
import numpy as np

from trackers.blocks.crops import crop
from trackers.blocks.features import standardise
from trackers.blocks.windows import offsets
from trackers.contract import Floats, Image

from .settings import Settings

# The box fills the middle of the patch, inside a rim of RIM cells.
BOX_CELLS = 24
RIM = 6
SIDE = BOX_CELLS + 2 * RIM
POSITIONS = offsets(BOX_CELLS)
STEEPEST = 0.5


class Stretch:
    """The first frame is always the judge, so errors cannot add up."""

    def __init__(self, settings: Settings, image: Image, centre: Floats, size: Floats) -> None:
        self.settings = settings
        self.first_size = self.size = size
        self.first = _patch(image, centre, size)
        self.flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
        self.flow.setFinestScale(0)

    def measure(self, image: Image, centre: Floats) -> None:
        patch = _patch(image, centre, self.size)
        flow = self.flow.calc(self.first, patch, None)[RIM:-RIM, RIM:-RIM]  # type: ignore[call-overload]
        # The slope of the flow along an axis is the stretch along it.
        profiles = np.array([flow[..., 0].mean(axis=0), flow[..., 1].mean(axis=1)])
        stretch = 1 + (profiles @ POSITIONS / (POSITIONS @ POSITIONS)).clip(-STEEPEST, STEEPEST)
        pull = (self.first_size / self.size) ** self.settings.size_pull
        self.size = self.size * (stretch * pull) ** self.settings.size_rate


def _patch(image: Image, centre: Floats, size: Floats) -> Image:
    """Bytes, which the flow needs, with the same brightness and contrast in every frame."""
    patch = standardise(crop(image, centre, size * SIDE / BOX_CELLS, (SIDE, SIDE)))
    return (128 + 40 * patch).clip(0, 255).astype(np.uint8)
