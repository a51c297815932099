"""A target as it might look at another moment: deformed, under another gain, and in fresh speckle."""

from collections.abc import Callable

import cv2
import numpy as np

from trackers.blocks.arrays import Map, Pair, Shape
from trackers.blocks.crops import crop
from trackers.contract import Floats
from trackers.deep.training.footage import Footage

# Deviations: of the affine part, and of the bends as a share of the patch.
STRAIN, BEND = 0.08, 0.02
# Cells across the patch, and the deviation of the log gain in each: shading, and echoes that come and go.
GAIN_FIELDS = ((4, 0.25), (14, 0.2))
MOST_SPECKLE, MOST_CLUTTER = 0.2, 0.65


def view(
    footage: Footage,
    frame: int,
    window: Callable[[Floats], Floats],
    side: int,
    random: np.random.Generator,
    shift: Pair = (0, 0),
) -> Map:
    """A square patch that covers `window(box size)`, with the target `shift` of its pixels off the middle."""
    image, (corner, size) = footage.frames[frame], np.split(footage.boxes[frame], 2)
    extent = window(size)
    centre = corner + size / 2 - np.multiply(shift, extent) / side
    patch = crop(image, centre, extent, (side, side))
    # As the probe leaves its plane, other tissue shows through. Here that is tissue nearby, mirrored.
    nearby = crop(image, centre + extent * random.uniform(-0.4, 0.4, 2), extent, (side, side))[:, ::-1]
    patch += np.float32(random.uniform(0, MOST_CLUTTER)) * (nearby - patch)
    patch = _deform(patch, side / 2 + np.asarray(shift), size * side / extent, random)
    return _rescan(patch, random)


def _deform(patch: Map, centre: Floats, size: Floats, random: np.random.Generator) -> Map:
    """The target's pixels stay where they were on average, so its centre is still known."""
    side = len(patch)
    left, top = np.clip(centre - size / 2, 0, side - 1).astype(int)
    right, bottom = np.ceil(centre + size / 2).astype(int)
    across = np.arange(side, dtype=np.float32)[None]
    places = []
    for axis in (across, across.T):
        stretch, shear = random.normal(0, STRAIN, 2).astype(np.float32)
        moves = stretch * axis + shear * axis.T + _field(random, (6, 6), BEND * side, side)
        places.append(axis + moves - moves[top:bottom, left:right].mean())
    x, y = places
    return np.asarray(cv2.remap(patch, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE), np.float32)


def _rescan(patch: Map, random: np.random.Generator) -> Map:
    side = len(patch)
    grains = int(side / random.uniform(1.5, 3))
    log_gain = _field(random, (grains, grains // 2), random.uniform(0, MOST_SPECKLE), side)
    for cells, deviation in GAIN_FIELDS:
        log_gain += _field(random, (cells, cells), deviation, side)
    gamma = np.float32(random.uniform(0.8, 1.25))
    return np.asarray(np.exp(gamma * np.log(patch + 1) + log_gain), np.float32)


def _field(random: np.random.Generator, shape: Shape, deviation: float, side: int) -> Map:
    noise = np.float32(deviation) * random.standard_normal(shape, np.float32)
    return np.asarray(cv2.resize(noise, (side, side), interpolation=cv2.INTER_CUBIC), np.float32)
