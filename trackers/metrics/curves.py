"""Success and precision curves, at the thresholds of the OTB benchmark."""

import numpy as np
from numpy.typing import NDArray

from trackers.contract import Floats

SUCCESS_THRESHOLDS: Floats = np.linspace(0.0, 1.0, 21)
PRECISION_THRESHOLDS: Floats = np.arange(51, dtype=np.float64)
SUCCESS_AT_50 = 10
# No overlap is above the last threshold.
PERFECT_AUC = 20 / 21
PRECISION_AT_20 = 20


def success_curves(overlaps: Floats) -> Floats:
    """For each row, the share of frames whose IoU is strictly above each threshold."""
    # The thresholds are not exact twentieths, so the nearest one is compared as it stands.
    nearest = (overlaps * (len(SUCCESS_THRESHOLDS) - 1) + 0.5).astype(np.intp)
    passed = nearest + (overlaps > SUCCESS_THRESHOLDS.take(nearest))
    frames = overlaps.shape[1]
    return np.asarray((frames - _count_up_to(passed, len(SUCCESS_THRESHOLDS))) / frames)


def precision_curves(errors: Floats) -> Floats:
    """For each row, the share of frames whose centre error is at most each threshold. None may be NaN."""
    passed = np.ceil(errors.clip(0, len(PRECISION_THRESHOLDS))).astype(np.intp)
    return np.asarray(_count_up_to(passed, len(PRECISION_THRESHOLDS)) / errors.shape[1])


def _count_up_to(passed: NDArray[np.intp], thresholds: int) -> NDArray[np.intp]:
    """For each row, how many frames exceed at most 0, 1, ... of the thresholds."""
    rows, bins = len(passed), thresholds + 1
    counts = np.bincount((passed + bins * np.arange(rows)[:, None]).ravel(), minlength=rows * bins)
    return counts.reshape(rows, bins)[:, :-1].cumsum(axis=1)
