"""Preconditioned conjugate gradients, for unknowns that are a list of real or complex arrays."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Arrays: TypeAlias = list[NDArray[Any]]

# Below this share of the goal, single precision holds only rounding errors.
TOLERANCE = 1e-6


def solve(
    apply: Callable[[Arrays], Arrays], goal: Arrays, start: Arrays, diagonal: Arrays, steps: int
) -> Arrays:
    """Brings `apply(x)` towards `goal`. `apply` is symmetric and positive, and roughly `diagonal` times x."""
    inverse = [1 / part for part in diagonal]
    enough = TOLERANCE**2 * _dot(goal, _times(inverse, goal))
    solution = start
    residual = _add(goal, -1, apply(start))
    direction, last_error = start, np.inf
    for _ in range(steps):
        descent = _times(inverse, residual)
        error = _dot(residual, descent)
        if error <= enough:
            break
        direction = _add(descent, error / last_error, direction)
        change = apply(direction)
        curvature = _dot(direction, change)
        if curvature <= 0:
            break
        solution = _add(solution, error / curvature, direction)
        residual = _add(residual, -error / curvature, change)
        last_error = error
    return solution


def _dot(first: Arrays, second: Arrays) -> float:
    return sum(float(np.vdot(a, b).real) for a, b in zip(first, second, strict=True))


def _times(first: Arrays, second: Arrays) -> Arrays:
    return [a * b for a, b in zip(first, second, strict=True)]


def _add(first: Arrays, factor: float, second: Arrays) -> Arrays:
    return [a + factor * b for a, b in zip(first, second, strict=True)]
