import numpy as np
import pytest

from trackers.blocks.features import local_contrast, rectified_gradients, standardise

PATCH = np.random.default_rng(0).normal(100, 30, (40, 60)).astype(np.float32)


def test_standardising_removes_gain_and_offset():
    assert standardise(PATCH / 2 + 40) == pytest.approx(standardise(PATCH), abs=0.01)
    assert not standardise(np.full((8, 8), 77, np.float32)).any()


def test_local_contrast_evens_out_dim_and_bright_tissue():
    patch = standardise(PATCH)
    patch[:, 30:] /= 4
    contrast = local_contrast(patch, sigma=2, floor=0.01)
    assert contrast[:, 40:].std() == pytest.approx(contrast[:, :20].std(), rel=0.1)


def test_a_ramp_excites_only_the_direction_in_which_it_brightens():
    brighter_below = np.mgrid[:8, :8][0].astype(np.float32)
    assert rectified_gradients(brighter_below, 4)[:, 4, 4] == pytest.approx([0, 2, 0, 0], abs=1e-6)
