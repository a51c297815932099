import numpy as np
import pytest

from trackers.blocks.crops import crop

NOISE = np.random.default_rng(0).integers(0, 256, (60, 80, 3), np.uint8)


@pytest.mark.parametrize("image", [NOISE, NOISE[..., 0].copy()], ids=["colour", "gray"])
def test_a_crop_on_whole_pixels_is_a_slice(image):
    np.testing.assert_array_equal(crop(image, (25, 24), (30, 8), (8, 30)), image[20:28, 10:40])


@pytest.mark.parametrize("size", [(5.0, 3.0), (33.3, 21.7)])
def test_cells_lie_where_the_box_says_to_a_fraction_of_a_pixel(size):
    ys, xs = np.mgrid[:60, :80].astype(np.float32) + 0.5
    steps = (np.arange(6) + 0.5) / 6 - 0.5
    assert crop(xs, (40.3, 29.6), size, (6, 6))[0] == pytest.approx(40.3 + steps * size[0], abs=0.04)
    assert crop(ys, (40.3, 29.6), size, (6, 6))[:, 0] == pytest.approx(29.6 + steps * size[1], abs=0.04)


def test_fine_stripes_average_out_and_do_not_alias():
    stripes = np.tile(np.array([0, 200], np.uint8), (60, 40))
    assert np.abs(crop(stripes, (40, 30), (50, 50), (8, 8)) - 100).max() < 10


def test_the_edge_repeats_beyond_the_frame():
    assert (crop(NOISE, (-50, -50), (10, 10), (4, 4)) == NOISE[0, 0]).all()
