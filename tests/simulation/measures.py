"""Ways to set up and measure simulated pictures."""

from dataclasses import replace

import numpy as np

from trackers.simulation.clip import Clip
from trackers.simulation.presets import PRESETS


def posed(poses, preset="median", seed=0, **changes):
    return Clip(replace(PRESETS[preset], **changes), poses.__getitem__, len(poses), seed)


def uniform(poses, echo=3.0, attenuation=0, **changes):
    """Featureless tissue, in which all that shows is the scanner's doing."""
    clip = posed(poses, attenuation=attenuation, **changes)
    clip.phantom.with_target[:] = echo, echo, echo, 0
    return clip


def inside(image, box, shrink=0.0):
    x, y, w, h = box
    rows = slice(round(y + shrink * h), round(y + (1 - shrink) * h))
    return image[rows, round(x + shrink * w) : round(x + (1 - shrink) * w)].astype(float)


def correlation(a, b):
    return np.corrcoef(a.ravel(), b.ravel())[0, 1]


def centres(boxes):
    return boxes[..., :2] + boxes[..., 2:] / 2
