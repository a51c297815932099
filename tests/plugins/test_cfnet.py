import numpy as np
import pytest
import torch

from plugins.cfnet.network import RIDGE, cyclic_label, solve_template
from tests.plugins.scenes import BOX, follow, miss, texture, view
from trackers.blocks.windows import hann_window
from trackers.running.local import make_tracker

depths = pytest.mark.parametrize("depth", [1, 5])


@pytest.fixture(scope="module")
def canvas():
    return texture()


def started(tracker_id, image, **parameters):
    tracker = make_tracker(tracker_id, **parameters).tracker
    tracker.init(image, BOX.copy())
    return tracker


def test_the_filter_layer_equals_a_dense_ridge_regression():
    side = 7
    features = torch.randn(1, 2, side, side, dtype=torch.float64, generator=torch.Generator().manual_seed(0))
    faded = features[0].numpy() * hann_window((side, side))
    shifts = np.array([np.roll(faded, (-y, -x), (1, 2)).ravel() for y in range(side) for x in range(side)])
    gram = shifts.T @ shifts + RIDGE * side**2 * np.eye(2 * side**2)
    dense = np.linalg.solve(gram, shifts.T @ cyclic_label(side).numpy().ravel()).reshape(2, side, side)
    np.testing.assert_allclose(solve_template(features, 1)[0], dense[:, 1:-1, 1:-1], atol=1e-9)


def test_gradients_pass_through_the_filter_layer():
    features = torch.randn(1, 2, 6, 6, dtype=torch.float64, generator=torch.Generator().manual_seed(0))
    assert torch.autograd.gradcheck(solve_template, (features.requires_grad_(), 1))


@pytest.mark.parametrize("rate", [0.0, 0.25])
def test_the_template_is_a_moving_average_made_at_the_final_position(rate, canvas):
    tracker = started("seq-cfnet-1", view(canvas), rate=rate)
    first, image = tracker.template, view(canvas, (9, 4), (1.1, 0.9))
    tracker.update(image)
    latest = solve_template(tracker.network(tracker.patches(image)), tracker.margin)
    assert (latest - first).norm() > 0.1 * first.norm()
    assert (tracker.template - ((1 - rate) * first + rate * latest)).norm() < 1e-5 * first.norm()


@depths
def test_seq_cfnet_searches_again_at_cfnets_answer_with_the_same_template(depth, canvas):
    image = view(canvas, (14, -8), (1.06, 1.06))
    single, double = (
        started(f"{name}-{depth}", view(canvas), scale_penalty=1.0) for name in ("cfnet", "seq-cfnet")
    )
    single.update(image)
    assert single.target.scale > 1

    passes, first_template = [], double.template

    def note(network, inputs):
        passes.append((inputs[0].shape, double.target.centre, double.target.scale, double.template))

    double.network.register_forward_pre_hook(note)
    double.update(image)

    shapes, centres, scales, templates = zip(*passes, strict=True)
    # All sizes, then one size, then the reference branch: one network, at one resolution.
    assert shapes == tuple((count, 1, double.side, double.side) for count in (3, 1, 1))
    assert all(template is first_template for template in templates)
    assert np.array_equal(centres[1], single.target.centre)
    assert not np.array_equal(centres[2], centres[1])
    assert scales[1] == double.target.scale == single.target.scale


@depths
def test_the_second_pass_leaves_less_error_after_a_large_shift(depth, canvas):
    errors = {
        name: sum(
            miss(follow(f"{name}-{depth}", [view(canvas), view(canvas, shift)], preset="paper")[0], shift)
            for shift in np.array([(25.0, 3), (-20, 14), (4, -26)])
        )
        for name in ("cfnet", "seq-cfnet")
    }
    assert errors["seq-cfnet"] < 0.7 * errors["cfnet"]


def test_the_kalman_filter_carries_the_box_through_a_frame_that_shows_nothing(canvas):
    shifts = np.array([5.0, 0]) * np.arange(8)[:, None]
    images = [view(canvas, shift) for shift in shifts[:-1]] + [np.zeros_like(view(canvas))]
    assert miss(follow("seq-cfnet-1", images, kalman=True)[-1], shifts[-1]) < 1.5
    assert miss(follow("seq-cfnet-1", images, kalman=False)[-1], shifts[-1]) > 4
