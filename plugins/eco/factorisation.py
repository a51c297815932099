"""ECO's factorised convolution: the channel projections are learned together with the filters."""

import numpy as np

from trackers.blocks.arrays import Map, Spectrum
from trackers.blocks.channels import project
from trackers.blocks.conjugate_gradient import Arrays, solve
from trackers.blocks.series import multiplicity, order_of, sum_channels

from .convolution import ContinuousOperator, convolve


def project_layers(sample: Arrays, axes: list[Map]) -> Arrays:
    return [project(layer, matrix) for layer, matrix in zip(sample, axes, strict=True)]


def gauss_newton_step(
    operator: ContinuousOperator, sample: list[Spectrum], axes: list[Map], penalty: float, steps: int
) -> list[Map]:
    """Improves the operator's filters on one full-channel sample, and returns the improved projections.

    The score is bilinear in filters and projections. Linearised where they are now, it leaves a
    least-squares problem in the new filters and the change of the projections.
    """
    layers = len(sample)
    old_filters = operator.filters
    projected = project_layers(sample, axes)

    def gradient(score: Spectrum, filters: Arrays, matrices: Arrays) -> Arrays:
        errors = operator.spread(score)
        by_filters = [
            layer.conj() * error + penalised
            for layer, error, penalised in zip(projected, errors, operator.penalise(filters), strict=True)
        ]
        by_axes = [
            _outer(layer, part * error.conj()) + penalty * matrix
            for layer, part, error, matrix in zip(sample, old_filters, errors, matrices, strict=True)
        ]
        return by_filters + by_axes

    def apply(unknowns: Arrays) -> Arrays:
        filters, changes = unknowns[:layers], unknowns[layers:]
        score = sum_channels(convolve(filters + old_filters, projected + project_layers(sample, changes)))
        return gradient(score, filters, changes)

    goal = gradient(operator.label, [np.zeros_like(part) for part in old_filters], [-m for m in axes])
    diagonal = operator.diagonal([np.abs(layer) ** 2 for layer in projected]) + [
        _outer(np.abs(layer) ** 2 * multiplicity(order_of(layer)), np.abs(part) ** 2) + penalty
        for layer, part in zip(sample, old_filters, strict=True)
    ]
    solution = solve(apply, goal, old_filters + [np.zeros_like(matrix) for matrix in axes], diagonal, steps)
    operator.filters = solution[:layers]
    return [matrix + change for matrix, change in zip(axes, solution[layers:], strict=True)]


def _outer(first: Spectrum | Map, second: Spectrum | Map) -> Map:
    """For each pair of channels, the real part of their product summed over frequencies."""
    return np.asarray(np.tensordot(first, second, ((1, 2), (1, 2))).real, np.float32)
