"""Scale and compress the channels of a feature map."""

import numpy as np

from trackers.blocks.arrays import Map


def normalise(values: Map) -> Map:
    """Each channel gets mean 0, and all together a mean square of 1. A flat map becomes zeros."""
    centred = values - values.mean(axis=(-2, -1), keepdims=True)
    power = np.square(centred).mean(axis=(-3, -2, -1), keepdims=True)
    return np.asarray(centred / np.sqrt(power + np.float32(1e-6)), np.float32)


def principal_axes(values: Map, count: int) -> Map:
    """(channels, at most `count`): the mixtures of channels that vary most over the map, by PCA."""
    cells = values.reshape(len(values), -1).astype(np.float64)
    cells -= cells.mean(axis=1, keepdims=True)
    _, axes = np.linalg.eigh(cells @ cells.T)
    return np.ascontiguousarray(axes[:, ::-1][:, :count], np.float32)


def project(values: Map, axes: Map) -> Map:
    """Mixes the channels of (..., channels, rows, columns), which may be a map or a spectrum."""
    return np.moveaxis(np.moveaxis(values, -3, -1) @ axes, -1, -3)
