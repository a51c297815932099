"""Hand-made feature channels of a gray patch. None depends on the scanner's gain or brightness."""

from functools import cache

import cv2
import numpy as np

from trackers.blocks.arrays import Map


def standardise(patch: Map, like: Map | None = None) -> Map:
    """Mean 0 and deviation 1, or the change that gives `like` those; a flat patch becomes zeros."""
    mean, deviation = cv2.meanStdDev(patch if like is None else like)
    return (patch - np.float32(mean.item())) / np.float32(deviation.item() + 1e-2)


def smooth(patch: Map, sigma: float) -> Map:
    return np.asarray(cv2.GaussianBlur(patch, (0, 0), sigma), np.float32)


def local_contrast(patch: Map, sigma: float, floor: float) -> Map:
    """A standardised patch's detail, as strong in dim tissue as in bright. `floor` keeps noise down."""
    detail = patch - smooth(patch, sigma)
    return detail / (np.sqrt(smooth(detail * detail, sigma)) + np.float32(floor))


def rectified_gradients(patch: Map, directions: int) -> Map:
    """How steeply the patch brightens in each of several directions; 0 where it darkens."""
    cosines, sines = _compass(directions)
    across = cv2.Sobel(patch, cv2.CV_32F, 1, 0, ksize=1)
    down = cv2.Sobel(patch, cv2.CV_32F, 0, 1, ksize=1)
    return np.asarray(np.maximum(cosines * across + sines * down, 0), np.float32)


@cache
def _compass(directions: int) -> tuple[Map, Map]:
    angles = np.arange(directions, dtype=np.float32)[:, None, None] * np.float32(2 * np.pi / directions)
    return np.cos(angles), np.sin(angles)
