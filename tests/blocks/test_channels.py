"""Gradient histograms, and the scaling and compression of channels."""

import numpy as np
import pytest

from trackers.blocks.channels import normalise, principal_axes, project
from trackers.blocks.hog import hog


@pytest.mark.parametrize("direction", [0, 2, 7, 13, 17])
def test_hog_puts_a_slope_in_its_direction_and_orientation(direction):
    angle = direction * np.pi / 9
    rows, columns = np.indices((24, 32), np.float32)
    cell = hog((3 * (np.cos(angle) * columns + np.sin(angle) * rows)).astype(np.float32), 4)[:, 3, 4]
    assert (cell[:18].argmax(), cell[18:27].argmax()) == (direction, direction % 9)
    # Each of the four normalisations is clipped at 0.2, and their sum halved.
    assert cell[direction] == pytest.approx(0.4)


def test_hog_ignores_gain_and_treats_stacked_patches_apart():
    patches = np.random.default_rng(0).uniform(0, 255, (2, 16, 20)).astype(np.float32)
    stacked = hog(patches, 4)
    assert stacked.shape == (2, 31, 4, 5)
    assert stacked[1] == pytest.approx(hog(patches[1] / 2 + 9, 4), abs=1e-3)
    assert not hog(np.ones((8, 8), np.float32), 4).any()


def test_pca_keeps_all_of_a_map_that_has_few_true_channels():
    rng = np.random.default_rng(0)
    values = normalise(
        project(rng.standard_normal((2, 6, 7), np.float32), rng.standard_normal((2, 9), np.float32)) + 5
    )
    assert np.square(values).mean() == pytest.approx(1, abs=1e-4)
    axes = principal_axes(values, 2)
    assert project(project(values, axes), axes.T) == pytest.approx(values, abs=1e-4)
