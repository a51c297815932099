"""Success and precision curves, at the thresholds of the OTB benchmark."""

import numpy as np

from trackers.contract import Floats

SUCCESS_THRESHOLDS: Floats = np.linspace(0.0, 1.0, 21)
PRECISION_THRESHOLDS: Floats = np.arange(51, dtype=np.float64)
SUCCESS_AT_50 = 10
PRECISION_AT_20 = 20


def success_curve(overlaps: Floats) -> Floats:
    """The share of frames whose IoU is strictly above each threshold."""
    at_or_below = np.searchsorted(np.sort(overlaps), SUCCESS_THRESHOLDS, side="right")
    return (len(overlaps) - at_or_below) / len(overlaps)


def precision_curve(errors: Floats) -> Floats:
    """The share of frames whose centre error is at most each threshold."""
    return np.searchsorted(np.sort(errors), PRECISION_THRESHOLDS, side="right") / len(errors)
