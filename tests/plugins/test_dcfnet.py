import pytest
import torch

from plugins.dcfnet.network import Features, Filter
from tests.plugins.scenes import BOX, texture, view
from trackers.running.local import make_tracker


def patch(left):
    return (torch.from_numpy(texture()[:63, left : left + 63]).float()[None, None] - 120) / 40


def test_a_shift_of_one_pixel_moves_the_peak_one_cell():
    network = make_tracker("dcfnet").tracker.network
    learned = Filter.learn(network(patch(1)), sigma=1.0, ridge=1e-4)
    peaks = [divmod(int(learned.respond(network(patch(left))).argmax()), 63) for left in (2, 1, 0)]
    assert peaks == [(31, 30), (31, 31), (31, 32)]


@pytest.mark.parametrize("branch", [0, 1])
def test_gradients_reach_the_first_layer_through_either_branch(branch):
    torch.manual_seed(0)
    network = Features()
    features = [network(patch(0)), network(patch(3))]
    features[1 - branch] = features[1 - branch].detach()
    Filter.learn(features[0], 2.0, 1e-4).respond(features[1]).square().sum().backward()
    assert network.layers[0].weight.grad.abs().max() > 1e-3


def test_the_filter_learns_a_new_appearance():
    other = view(texture(1))
    confidences = {}
    for rate in (0.0, 0.3):
        tracker = make_tracker("dcfnet", rate=rate)
        tracker.init(view(texture()), BOX)
        confidences[rate] = [tracker.update(other) for _ in range(8)][-1].confidence
    assert confidences[0.3] > 0.7 > confidences[0.0]
