"""Adaptive median binary patterns, and their histograms."""

import cv2
import numpy as np

from trackers.blocks.arrays import Map
from trackers.contract import Image

CODES = 256
NEIGHBOURS = ((0, 0), (0, 1), (0, 2), (1, 2), (2, 2), (2, 1), (2, 0), (1, 0))


def adaptive_thresholds(image: Image, widest: int) -> Image:
    """Each pixel's window grows until its median is neither its least nor its greatest value.

    The threshold is then the pixel itself, or that median if the pixel is an extreme, as an impulse is.
    """
    thresholds = image
    settled = np.zeros(image.shape, bool)
    for side in range(3, widest + 1, 2):
        window = np.ones((side, side), np.uint8)
        low, median, high = cv2.erode(image, window), cv2.medianBlur(image, side), cv2.dilate(image, window)
        is_wide_enough = (low < median) & (median < high)
        is_ordinary = is_wide_enough & (low < image) & (image < high)
        thresholds = np.where(settled, thresholds, np.where(is_ordinary, image, median))
        settled |= is_wide_enough
    return thresholds


def binary_patterns(image: Image, thresholds: Image) -> Image:
    """A bit for each of a pixel's eight neighbours: whether it reaches the pixel's threshold."""
    rows, columns = image.shape
    padded = np.pad(image, 1, mode="edge")
    codes = np.zeros(image.shape, np.uint8)
    for bit, (down, across) in enumerate(NEIGHBOURS):
        codes |= (padded[down : down + rows, across : across + columns] >= thresholds).view(np.uint8) << bit
    return codes


def histograms(codes: Image, grid: int) -> Map:
    """(count, grid^2 * 256), summing to 1: the histograms of the parts of (count, side, side) codes."""
    count, side, _ = codes.shape
    part = np.arange(side) * grid // side
    first_bins = (part[:, None] * grid + part) * CODES
    bins = grid * grid * CODES
    counts = np.array([np.bincount((first_bins + box).ravel(), minlength=bins) for box in codes], np.float32)
    return counts.reshape(count, bins) / np.float32(side * side)
