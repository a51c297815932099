"""Particles, their candidate boxes, the Kalman filter, the scale search and the target's limits."""

import numpy as np
import pytest

from trackers.blocks.candidates import Neighbourhood
from trackers.blocks.crops import crop
from trackers.blocks.kalman import KalmanFilter
from trackers.blocks.particles import ParticleFilter
from trackers.blocks.scales import ScaleSearch
from trackers.blocks.target import Target
from trackers.running.child.seeding import seed_everything


def test_resampling_copies_particles_in_proportion_to_their_weights():
    seed_everything(0)
    cloud = ParticleFilter([0], 8)
    cloud.states = np.arange(8.0)[:, None]
    cloud.weigh(np.log([6, 2, *[1e-30] * 6]) - 5000)
    assert (cloud.mean, cloud.best) == (pytest.approx([0.25]), [0])
    assert cloud.scatter(0, drift=10).ravel().tolist() == [10] * 6 + [11] * 2


def test_kalman_learns_a_velocity_and_smooths_noise():
    path = np.arange(200)[:, None] * [2.0, -1.0]
    measured = path + np.random.default_rng(0).standard_normal(path.shape)
    kalman, estimates = KalmanFilter(path[0], acceleration=0.01, noise=1), []
    for position in measured[1:]:
        kalman.predict()
        estimates.append(kalman.correct(position))
    assert kalman.velocity == pytest.approx([2, -1], abs=0.1)
    assert np.std((estimates - path[1:])[50:]) < 0.5


def test_a_changed_size_must_beat_its_penalty():
    search = ScaleSearch(3, 1.1, penalty=0.9, rate=0.5)
    assert [search.choose(scores) for scores in ([0, 0, 0], [1, 1, 1.1], [1, 1, 1.2], [-1, -1.05, -3])] == [
        1,
        1,
        2,
        1,
    ]
    assert search.growth(2) == pytest.approx(1.05)


def test_a_target_stays_in_the_frame_and_within_its_size_limits():
    target = Target(np.zeros((100, 200), np.uint8), np.array([10.0, 10, 20, 10]))
    target.move_to((500, 50))
    target.grow(100)
    assert target.prediction(7) == ((150, 25, 50, 50), 1)


def test_candidates_equal_crops_however_many_there_are():
    rows, columns = np.indices((120, 160))
    image = (128 + 100 * np.sin(columns / 15) * np.cos(rows / 12)).astype(np.uint8)
    rng = np.random.default_rng(0)
    centres, sizes = rng.uniform(50, 70, (2100, 2)), rng.uniform(0.9, 1.1, (2100, 1)) * [48, 32]
    patches = Neighbourhood(image, centres, sizes, 16).patches()
    for index in 0, 2099:
        assert patches[index] == pytest.approx(crop(image, centres[index], sizes[index], (16, 16)), abs=2.5)
