import pytest
import torch

from plugins.crest.network import ResidualHead
from tests.plugins.started import frame, started


def weights_of(head):
    return [parameter.detach().clone() for parameter in head.parameters()]


def test_the_base_layer_is_a_convolution():
    features = torch.randn(2, 9, 8, 4)
    head = ResidualHead(features[:1], (5, 3))
    kernel = head.base.T.reshape(1, 4, 5, 3).flip(2, 3) / 15**0.5
    expected = torch.conv2d(features.permute(0, 3, 1, 2), kernel, padding=(2, 1))[:, 0]
    torch.testing.assert_close(head.convolve(features), expected, rtol=1e-4, atol=1e-8)


@pytest.mark.parametrize("branch", ["spatial", "temporal"])
def test_each_residual_branch_lowers_the_error_of_the_fit(branch):
    tracker = started("crest")
    features = tracker.head.first_frame
    whole = tracker.learner.loss(features)
    getattr(tracker.head, branch).register_forward_hook(lambda _, __, output: 0 * output)
    assert tracker.learner.loss(features) > 1.2 * whole


def test_the_first_frame_still_shapes_the_response_to_a_later_one():
    usual, forgetful = started("crest"), started("crest")
    forgetful.head.load_state_dict(usual.head.state_dict())
    forgetful.head.first_frame.zero_()
    assert abs(usual.update(frame()).confidence - forgetful.update(frame()).confidence) > 0.02


def test_every_branch_is_trained_again_in_every_second_frame():
    tracker = started("crest")
    first = weights_of(tracker.head)
    tracker.update(frame(zoom=1.1))
    assert all(map(torch.equal, first, weights_of(tracker.head)))
    tracker.update(frame(zoom=1.1))
    assert not any(map(torch.equal, first, weights_of(tracker.head)))
    assert tracker.target.scale > 1


def test_replaying_the_first_frame_keeps_it_fitted():
    def first_frame_loss(**parameters):
        tracker = started("crest", scales=1, steps=10, **parameters)
        for _ in range(4):
            tracker.update(frame(seed=1))
        return tracker.learner.loss(tracker.head.first_frame)

    assert first_frame_loss() < first_frame_loss(replay_first=False) / 2
