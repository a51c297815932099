"""CNT's two layers: filters that are patches picked by k-means, and a sparse code of their responses."""

import numpy as np

from trackers.blocks.arrays import Map

LLOYD_STEPS = 3


def local_patches(images: Map, side: int) -> Map:
    """(count, side^2, places): every square patch of each image, less the image's mean."""
    count, rows, _ = images.shape
    images = images - images.mean(axis=(1, 2), keepdims=True)
    windows = np.lib.stride_tricks.sliding_window_view(images, (rows - side + 1,) * 2, axis=(1, 2))
    return windows.reshape(count, side * side, -1)


def unit_patches(patches: Map) -> Map:
    """With mean 0 and length 1. A flat patch becomes zeros."""
    centred = patches - patches.mean(axis=1, keepdims=True)
    return np.asarray(centred / np.sqrt(np.square(centred).sum(axis=1, keepdims=True) + 1e-3), np.float32)


def pick_filters(patches: Map, count: int, random: np.random.Generator) -> Map:
    """(images, count, side^2): for each image, the unit patches nearest to their k-means centres."""
    patches = unit_patches(patches)
    points = np.ascontiguousarray(patches.swapaxes(1, 2))
    images, places, _ = points.shape
    each = np.arange(images)[:, None]
    centres = points[each, random.random((images, places)).argsort(axis=1)[:, np.arange(count) % places]]
    for _ in range(LLOYD_STEPS):
        closeness = points @ centres.swapaxes(1, 2) - np.square(centres).sum(axis=2)[:, None] / 2
        members = (closeness.argmax(axis=2)[:, None] == np.arange(count)[:, None]).astype(np.float32)
        sizes = members.sum(axis=2, keepdims=True)
        centres = np.where(sizes > 0, members @ points / np.maximum(sizes, 1), centres)
    return np.asarray(points[each, (centres @ patches).argmax(axis=2)], np.float32)


def sparse_codes(patches: Map, filters: Map) -> Map:
    """(count, filters * places): the responses, shrunk by their median magnitude and scaled to length 1."""
    responses = (filters @ patches).reshape(len(patches), -1)
    middle = responses.shape[1] // 2
    magnitudes = np.abs(responses)
    magnitudes.partition(middle, axis=1)
    threshold = magnitudes[:, middle, None]
    responses -= np.maximum(np.minimum(responses, threshold), -threshold)
    responses /= np.sqrt(np.vecdot(responses, responses) + np.float32(1e-12))[:, None]
    return responses
