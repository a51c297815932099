"""Intervals and ranks, on simulated scores whose true values are known."""

import numpy as np
import pytest
from scipy import stats

from trackers.metrics.statistics import ByPatient

STUDIES, TRACKERS = 40, 40


def studies(patients, shape):
    """Patients have from one target to about ten, and one patient's targets score alike."""
    rng = np.random.default_rng(patients)
    for _ in range(STUDIES):
        owners = np.repeat(np.arange(patients), rng.geometric(0.35, patients))
        scores = rng.beta(*shape, (patients, TRACKERS))[owners] + rng.normal(0, 0.05, (len(owners), TRACKERS))
        yield ByPatient.of(scores, owners)


def covered(intervals, truth):
    return np.mean([(low <= truth) & (truth <= high) for low, high in intervals])


@pytest.mark.parametrize("shape", [(8, 3), (2.5, 0.8)], ids=["even", "skewed"])
@pytest.mark.parametrize("patients", [5, 10, 40])
def test_intervals_cover_the_true_mean_about_95_times_in_100(patients, shape):
    coverage = covered((study.intervals() for study in studies(patients, shape)), shape[0] / sum(shape))
    assert 0.92 <= coverage <= 0.975


@pytest.mark.parametrize("patients", [5, 10, 40])
def test_equal_trackers_are_told_apart_about_5_times_in_100(patients):
    first = np.arange(TRACKERS)
    pairs = (study.paired_intervals(first, np.roll(first, 1)) for study in studies(patients, (8, 3)))
    assert 0.92 <= covered(pairs, 0) <= 0.975


def test_on_normal_scores_the_interval_is_near_students():
    scores = np.random.default_rng(0).normal(0.7, 0.1, 60)
    ours = ByPatient.of(scores[:, None], np.arange(60)).intervals()[:, 0]
    assert ours == pytest.approx(stats.ttest_1samp(scores, 0).confidence_interval(), abs=0.003)


def test_repeating_each_patients_scans_does_not_narrow_the_interval():
    scores = np.random.default_rng(0).random((8, 1))
    repeated = ByPatient.of(scores.repeat(50, axis=0), np.arange(8).repeat(50))
    assert repeated.intervals() == pytest.approx(ByPatient.of(scores, np.arange(8)).intervals(), abs=1e-4)


def test_pairing_finds_a_small_steady_lead_between_overlapping_intervals():
    rng = np.random.default_rng(0)
    base = rng.uniform(0.3, 0.9, 12)
    both = ByPatient.of(np.stack([base + rng.normal(0.02, 0.005, 12), base], axis=1), np.arange(12))
    low, high = both.intervals()
    assert low[0] < high[1]
    assert both.paired_intervals(np.array([0]), np.array([1]))[0, 0] > 0


def test_a_clear_rank_stays_and_close_ones_swap():
    scores = np.array(
        [[0.9, 0.5 + turn, 0.5 - turn, 0.1, 0.1] for turn in (0.1, -0.11, 0.05, -0.04, 0.02, -0.01)]
    )
    shares = ByPatient.of(scores, np.arange(6)).rank_shares()
    assert [np.flatnonzero(row).tolist() for row in shares] == [[0], [1, 2], [1, 2], [3], [3]]
    assert shares[1, 1] == pytest.approx(0.5, abs=0.1)


def test_patients_who_tie_leave_the_interval_finite():
    scores = np.array([[0.3], [0.3], [0.3], [0.3], [0.32], [0.28]])
    low, high = ByPatient.of(scores, np.arange(6)).intervals()[:, 0]
    assert 0.25 < low < 0.3 < high < 0.35
