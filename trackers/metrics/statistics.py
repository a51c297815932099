"""How sure a mean over targets is. Patients are resampled, since one patient's targets are alike."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from trackers.contract import Floats

RESAMPLES = 1000
FEWEST_PATIENTS = 5
TAILS = (0.025, 0.975)


@dataclass(frozen=True, eq=False)
class ByPatient:
    """`sums` is (patients, trackers): each patient's scores, added up. `counts` is (patients, 1)."""

    sums: Floats
    counts: Floats

    @classmethod
    def of(cls, scores: Floats, patients: NDArray[np.intp]) -> "ByPatient":
        """`scores` is (targets, trackers), and `patients` numbers each target's patient from 0."""
        counts = np.bincount(patients).astype(float)[:, None]
        sums = np.zeros((len(counts), scores.shape[1]))
        np.add.at(sums, patients, scores)
        return cls(sums, counts)

    @property
    def enough(self) -> bool:
        return len(self.counts) >= FEWEST_PATIENTS

    @property
    def means(self) -> Floats:
        return np.asarray(self.sums.sum(axis=0) / self.counts.sum())

    def differences(self, first: NDArray[np.intp], second: NDArray[np.intp]) -> "ByPatient":
        """Paired: each of the `first` trackers less its `second`, on the same patients."""
        return ByPatient(self.sums[:, first] - self.sums[:, second], self.counts)

    def intervals(self) -> Floats:
        """(2, trackers): 95% intervals by the symmetric studentised bootstrap.

        Plain percentiles cover the truth only 81% to 88% of the time with 5 to 8 patients.
        """
        draws, counts, shifts = _draws(len(self.counts)), self.counts, self._shifts
        squares = self._residuals**2
        spreads = draws @ squares - shifts * (
            2 * (draws @ (self._residuals * counts)) - shifts * (draws @ counts**2)
        )
        # A resample of one patient alone has no spread; the floor keeps its ratio huge but finite.
        ratios = shifts * (draws @ counts) / np.sqrt(np.maximum(spreads, 1e-24))
        margins = np.quantile(abs(ratios), 0.95, axis=0) * np.sqrt(squares.sum(axis=0)) / counts.sum()
        return np.array([self.means - margins, self.means + margins])

    def rank_shares(self) -> Floats:
        """(trackers, ranks): the share of resamples in which each has each rank; ties share the better."""
        means = (self.means + self._shifts).round(12)
        ranks = (means[:, None, :] > means[:, :, None]).sum(axis=2)
        return np.array([np.bincount(column, minlength=means.shape[1]) for column in ranks.T]) / RESAMPLES

    @cached_property
    def _residuals(self) -> Floats:
        return self.sums - self.means * self.counts

    @cached_property
    def _shifts(self) -> Floats:
        """(resamples, trackers): each resample's mean, less the mean of all."""
        draws = _draws(len(self.counts))
        return np.asarray(draws @ self._residuals / (draws @ self.counts))


def rank_ranges(shares: Floats) -> NDArray[np.intp]:
    """(trackers, 2): the best and worst rank, from 1, within the middle 95% of resamples."""
    reached = shares.cumsum(axis=1).round(9)
    return np.stack([(reached > TAILS[0]).argmax(axis=1), (reached >= TAILS[1]).argmax(axis=1)], axis=1) + 1


@lru_cache(maxsize=8)
def _draws(patients: int) -> Floats:
    """(resamples, patients): how often each is drawn. Seeded, so that the same scores give the same page."""
    drawn = np.random.default_rng(0).integers(patients, size=(RESAMPLES, patients))
    return np.array([np.bincount(row, minlength=patients) for row in drawn], float)
