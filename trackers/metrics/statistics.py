"""How sure a mean over targets is. Patients are resampled, since one patient's targets are alike."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from trackers.contract import Floats

RESAMPLES = 1000
FEWEST_PATIENTS = 5
LEAST_SPREAD = 0.01


@dataclass(frozen=True, eq=False)
class ByPatient:
    """`sums` is (patients, trackers): each patient's scores, added up. `counts` is (patients, 1)."""

    sums: Floats
    counts: Floats

    @classmethod
    def of(cls, scores: Floats, patients: NDArray[np.intp]) -> "ByPatient":
        """`scores` is (targets, trackers), and `patients` numbers each target's patient from 0."""
        sums = np.stack([np.bincount(patients, column) for column in scores.T], axis=1)
        return cls(sums.astype(float), np.bincount(patients).astype(float)[:, None])

    @property
    def enough(self) -> bool:
        return len(self.counts) >= FEWEST_PATIENTS

    @property
    def means(self) -> Floats:
        return np.asarray(self.sums.sum(axis=0) / self.counts.sum())

    def intervals(self) -> Floats:
        """(2, trackers): the ends of each mean's 95% interval."""
        return self._intervals(np.eye(self.sums.shape[1]))

    def paired_intervals(self, first: NDArray[np.intp], second: NDArray[np.intp]) -> Floats:
        """(2, pairs): the same for each of the `first` trackers less its `second`, on the same patients."""
        identity = np.eye(self.sums.shape[1])
        return self._intervals(identity[:, first] - identity[:, second])

    def rank_shares(self) -> Floats:
        """(trackers, ranks): the share of resamples in which each has each rank; ties share the better."""
        means = (self.means + self._resampled[0]).round(9)
        ranks = (means[:, None, :] > means[:, :, None]).sum(axis=2)
        return np.array([np.bincount(column, minlength=means.shape[1]) for column in ranks.T]) / RESAMPLES

    def _intervals(self, weights: Floats) -> Floats:
        """For each column of weights on the trackers, by the symmetric studentised bootstrap.

        Plain percentiles cover the truth only 81% to 88% of the time with 5 to 8 patients.
        """
        # Single precision halves the time, and is far finer than the noise of resampling.
        draws, counts = _draws(len(self.counts)), self.counts.astype(np.float32)
        residuals, shifts, skews = (
            (each @ weights).astype(np.float32) for each in (self._residuals, *self._resampled)
        )
        squares = residuals**2
        # Each resample's squared residuals about its own mean, expanded so that matrix products give them.
        spreads = draws @ squares - shifts * (2 * skews - shifts * (draws @ counts**2))
        # Where patients tie, many resamples have no spread at all, and would make the interval endless.
        least = LEAST_SPREAD * squares.sum(axis=0) + 1e-20
        ratios = abs(shifts) * (draws @ counts) / np.sqrt(np.maximum(spreads, least))
        limits = np.sort(np.ascontiguousarray(ratios.T))[:, round(0.95 * RESAMPLES)]
        margins = limits * np.sqrt(squares.sum(axis=0)) / counts.sum()
        return np.array([self.means @ weights - margins, self.means @ weights + margins])

    @cached_property
    def _residuals(self) -> Floats:
        return self.sums - self.means * self.counts

    @cached_property
    def _resampled(self) -> tuple[Floats, Floats]:
        """(resamples, trackers) twice: how far each mean moves, and the residuals weighted by count."""
        draws = _draws(len(self.counts)).astype(float)
        return draws @ self._residuals / (draws @ self.counts), draws @ (self._residuals * self.counts)


@lru_cache(maxsize=8)
def _draws(patients: int) -> NDArray[np.float32]:
    """(resamples, patients): how often each is drawn. Seeded, so that the same scores give the same page."""
    drawn = np.random.default_rng(0).integers(patients, size=(RESAMPLES, patients))
    return np.array([np.bincount(row, minlength=patients) for row in drawn], np.float32)
