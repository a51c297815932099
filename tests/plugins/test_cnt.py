import numpy as np
import pytest

from plugins.cnt.layers import local_patches, pick_filters, sparse_codes, unit_patches
from tests.plugins.scenes import BOX
from tests.plugins.started import frame, started
from trackers.blocks.candidates import Neighbourhood


def patch_of(image, side=20):
    return Neighbourhood(image, (BOX[:2] + BOX[2:] / 2)[None], BOX[None, 2:], side).patches()


def test_k_means_picks_a_real_patch_from_the_middle_of_each_cluster():
    rng = np.random.default_rng(0)
    kinds = unit_patches(np.eye(9, 2, dtype=np.float32)[None])[0].T
    points = np.repeat(kinds, 200, axis=0) + 0.15 * rng.standard_normal((400, 9), np.float32)
    patches = np.tile(points.T, (10, 1, 1))
    picked = pick_filters(patches, 2, rng)
    assert np.isin(picked, unit_patches(patches)).all()
    # A patch drawn at random scores 0.92, and two drawn at random miss a cluster half the time.
    assert np.median((picked @ kinds.T).max(axis=1).min(axis=1)) > 0.97


def test_the_filters_are_patches_of_the_first_frame_and_never_change():
    tracker = started("cnt")
    filters = tracker.target_filters.copy()
    patches = unit_patches(local_patches(patch_of(frame(), tracker.side), tracker.filter_side))[0]
    assert (filters @ patches).max(axis=1) == pytest.approx(1, abs=1e-3)
    tracker.update(frame((2, 1)))
    assert np.array_equal(tracker.target_filters, filters)


def test_codes_ignore_gain_and_offset_and_are_half_zeros():
    filters = started("cnt", filter_side=5).target_filters
    patch = patch_of(frame())
    code, dimmed = sparse_codes(local_patches(np.concatenate([patch, 0.5 * patch + 30]), 5), filters)
    assert dimmed == pytest.approx(code, abs=1e-4)
    assert (code == 0).mean() == pytest.approx(0.5, abs=0.01)


def test_the_background_changes_the_filters():
    def template(surroundings):
        image = surroundings.copy()
        image[85:155, 120:200] = frame()[85:155, 120:200]
        tracker = started("cnt")
        np.random.seed(1)  # noqa: NPY002
        tracker.init(image, BOX.copy())
        return tracker.template

    assert template(frame()) @ template(frame()) == pytest.approx(1, abs=1e-4)
    assert template(frame()) @ template(frame(seed=1)) < 0.98


def test_the_template_moves_a_little_towards_each_frame():
    tracker = started("cnt")
    first = tracker.template.copy()
    tracker.update(frame(seed=1))
    assert np.linalg.norm(tracker.template - (1 - tracker.rate) * first) == pytest.approx(
        tracker.rate, rel=1e-3
    )
