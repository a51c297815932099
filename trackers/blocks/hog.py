"""Felzenszwalb's histograms of oriented gradients."""

from functools import cache

import cv2
import numpy as np

from trackers.blocks.arrays import Map

DIRECTIONS = 18
CLIP = 0.2
TEXTURE_WEIGHT = DIRECTIONS**-0.5


def hog(patches: Map, cell: int) -> Map:
    """(..., rows, columns) in 0..255 to (..., 31, rows // cell, columns // cell).

    The channels are 18 directions, 9 orientations without sign, and the energy under 4 normalisations.
    """
    *stack, rows, columns = patches.shape
    votes = _votes(patches.reshape(-1, rows, columns))
    down, across = _pooling(rows, cell), _pooling(columns, cell)
    pooled_rows = (down @ votes.reshape(len(votes), rows, -1)).reshape(len(votes), -1, columns)
    cells = (pooled_rows @ across.T).reshape(len(votes), len(down), DIRECTIONS, len(across))
    signed = np.ascontiguousarray(cells.transpose(2, 0, 1, 3))
    unsigned = signed[: DIRECTIONS // 2] + signed[DIRECTIONS // 2 :]

    energy = np.pad(np.square(unsigned).sum(axis=0), ((0, 0), (1, 1), (1, 1)), mode="edge")
    gain = 1 / np.sqrt(np.sum(_corners(energy), axis=0) + np.float32(1e-2))
    clipped = np.minimum(np.concatenate([signed, unsigned]) * np.array(_corners(gain))[:, None], CLIP)
    channels = np.concatenate([clipped.sum(axis=0) / 2, TEXTURE_WEIGHT * clipped[:, :DIRECTIONS].sum(axis=1)])
    return np.asarray(channels.swapaxes(0, 1).reshape(*stack, -1, len(down), len(across)), np.float32)


def _votes(patches: Map) -> Map:
    """(count, rows, directions, columns): each pixel's gradient, shared by the two nearest directions."""
    count, rows, columns = patches.shape
    down, across = np.gradient(patches, axis=(1, 2))
    strength, angle = cv2.cartToPolar(across.reshape(-1, columns), down.reshape(-1, columns))
    place = angle * np.float32(DIRECTIONS / (2 * np.pi))
    lower = np.floor(place)
    upper_share = strength * (place - lower)
    # Two spare directions take what wraps round, which is quicker than a remainder for every pixel.
    votes = np.zeros((count * rows, DIRECTIONS + 2, columns), np.float32)
    index = (np.arange(count * rows)[:, None] * (DIRECTIONS + 2) + lower.astype(np.intp)) * columns
    index += np.arange(columns)
    votes.ravel()[index] = strength - upper_share
    votes.ravel()[index + columns] = upper_share
    votes[:, :2] += votes[:, DIRECTIONS:]
    return votes[:, :DIRECTIONS].reshape(count, rows, DIRECTIONS, columns)


@cache
def _pooling(pixels: int, cell: int) -> Map:
    """(cells, pixels): each pixel's share in the two nearest cells."""
    cells = pixels // cell
    distance = (np.arange(pixels) + 0.5) * cells / pixels - (np.arange(cells)[:, None] + 0.5)
    return np.asarray(np.maximum(1 - np.abs(distance), 0) / cell**2, np.float32)


def _corners(values: Map) -> list[Map]:
    return [values[:, :-1, :-1], values[:, :-1, 1:], values[:, 1:, :-1], values[:, 1:, 1:]]
