import numpy as np
import pytest
import torch

from trackers.deep.correlation import correlate
from trackers.deep.layers import ResponseNorm, to_pyramid
from trackers.deep.regions import around, cut_regions, draw_overlapping


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


@pytest.mark.parametrize("side", [10, 11])
def test_correlation_equals_a_convolution(side):
    template, searches = torch.randn(1, 3, 4, 4), torch.randn(2, 3, side, side)
    torch.testing.assert_close(correlate(template, searches), torch.conv2d(searches, template)[:, 0])


def test_response_norm_equals_torchs():
    values = 3 * torch.randn(2, 9, 4, 4)
    torch.testing.assert_close(ResponseNorm(9)(values), torch.nn.LocalResponseNorm(5, alpha=1)(values))


def test_all_sizes_of_a_pyramid_get_the_middle_ones_gain():
    patch = np.random.default_rng(0).normal(100, 20, (9, 9)).astype(np.float32)
    pyramid = to_pyramid([patch / 2, patch, 2 * patch], torch.nn.Conv2d(1, 1, 1))
    assert pyramid.std((1, 2, 3)).tolist() == pytest.approx([0.5, 1, 2], rel=0.02)


def test_a_region_is_read_at_the_middles_of_its_cells():
    places = torch.linspace(-2, 2, 9)
    maps = torch.stack(torch.meshgrid(places, places, indexing="xy"))
    x, y = cut_regions(maps, 4, np.array([[0.5, -1, 2, 1]]), 2).view(2, 2, 2).tolist()
    assert x == [[0, 1], [0, 1]]
    assert y == [[-1.25, -1.25], [-0.75, -0.75]]


def test_boxes_are_drawn_within_their_range_of_overlap():
    boxes = draw_overlapping(np.random.default_rng(0), 200, 0.4, 0, least=0.2, most=0.5)
    shared = (1 - abs(boxes[:, :2])).prod(axis=1)
    assert len(boxes) == 200
    assert 0.2 <= min(shared / (2 - shared)) < max(shared / (2 - shared)) <= 0.5


def test_boxes_around_a_box_move_and_grow_with_it():
    assert around(np.array([1, 2, 2, 4]), np.array([[0.5, -0.5, 1, 0.5]])).tolist() == [[2, 0, 2, 2]]
