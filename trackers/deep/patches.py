"""Patches for the trained trackers, which fade to their mean beyond the frame."""

import numpy as np

from trackers.blocks.arrays import Map
from trackers.blocks.crops import crop
from trackers.blocks.windows import offsets
from trackers.contract import Floats, Image

FADE_SHARE = 0.06


def faded_crop(image: Image, centre: Floats, size: Floats, side: int) -> Map:
    """The frame's edge never moves, so a tracker would cling to it if it showed sharply."""
    patch = crop(image, centre, size, (side, side))
    places = centre[:, None] + size[:, None] * offsets(side) / side
    inside = np.minimum(places, np.array(image.shape[::-1])[:, None] - places)
    across, down = np.clip(inside / (FADE_SHARE * size[:, None]), 1e-6, 1).astype(np.float32)
    mean = down @ patch @ across / (down.sum() * across.sum())
    return np.asarray(mean + np.outer(down, across) * (patch - mean), np.float32)
