import numpy as np
import pytest

from plugins.mcpf.multi_task import MultiTaskFilter
from tests.plugins.started import frame, started
from trackers.blocks.series import from_grid, to_grid


@pytest.fixture
def problem():
    """Two layers' maps, and the Gram matrices of their cyclic shifts."""
    maps = np.random.default_rng(0).standard_normal((2, 3, 7, 7), np.float32)
    shifts = np.array([np.roll(maps, shift, (2, 3)) for shift in np.ndindex(7, 7)]).reshape(49, 2, -1)
    return list(from_grid(maps)), np.einsum("ikd,jkd->kij", shifts, shifts) / 49**2


def gradient(model, grams):
    duals, label = model.duals.reshape(2, 49), to_grid(model.label).ravel()
    return np.matvec(grams, duals) / (2 * model.ridges[0]) + duals / 2 - label


def test_without_sparsity_it_is_ridge_regression(problem):
    sample, grams = problem
    assert gradient(MultiTaskFilter(sample, (0.12, 0.12), 0.5, 0, 10), grams) == pytest.approx(0, abs=1e-5)


def test_with_sparsity_it_meets_the_conditions_for_the_joint_optimum(problem):
    sample, grams = problem
    model = MultiTaskFilter(sample, (0.12, 0.12), 0.5, 0.1, 200)
    duals, slopes = model.duals.reshape(2, 49), gradient(model, grams)
    used = duals.any(axis=0)
    assert 1 < used.sum() < 40
    directions = duals[:, used] / np.linalg.norm(duals[:, used], axis=0)
    assert slopes[:, used] == pytest.approx(-0.1 * directions, abs=1e-4)
    assert np.linalg.norm(slopes[:, ~used], axis=0).max() <= 0.1001


def test_the_defaults_zero_many_shifts_and_the_same_ones_in_every_layer():
    zeros = started("mcpf").filter.duals == 0
    assert zeros.mean() > 0.3
    assert (zeros == zeros[0]).all()
    assert (started("mcpf", sparsity=0).filter.duals == 0).mean() < 0.01


def test_scattered_particles_gather_on_the_target_in_one_frame():
    tracker = started("mcpf", spread=0.1)
    goal = tracker.target.centre + np.array([6, -4])
    tracker.update(frame((6, -4)))
    assert np.median(np.linalg.norm(tracker.cloud.states[:, :2] - goal, axis=1)) < 1.5


def test_particles_of_the_right_size_win():
    tracker = started("mcpf", scale_spread=0.03)
    for _ in range(10):
        tracker.update(frame(zoom=1.15))
    assert 1.07 < tracker.target.scale < 1.22
