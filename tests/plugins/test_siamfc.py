import numpy as np
import torch

from plugins.siamfc.network import exemplar, similarity
from tests.plugins.scenes import BOX, follow, miss, texture, view
from trackers.running.local import make_tracker


def test_a_shift_of_8_pixels_moves_the_peak_one_cell():
    network = make_tracker("siamfc").tracker.network
    canvas = (torch.from_numpy(texture()).float()[None, None] - 120) / 40
    template = network(exemplar(canvas[..., :255, 8:263]))
    assert template.shape[-2:] == (6, 6)
    for left, column in [(8, 8), (0, 9), (16, 7)]:
        scores = similarity(template, network(canvas[..., :255, left : left + 255]))[0]
        assert scores.shape == (17, 17)
        assert divmod(int(scores.argmax()), 17) == (8, column)


def test_the_template_never_changes():
    tracker = make_tracker("siamfc")
    tracker.init(view(texture()), BOX)
    first = tracker.tracker.template.clone()
    tracker.update(view(texture(1)))
    assert torch.equal(tracker.tracker.template, first)


def test_the_box_grows_with_the_target():
    canvas = texture()
    images = [view(canvas, stretch=(1.03**frame,) * 2) for frame in range(8)]
    assert follow("siamfc", images, scale_penalty=1.0)[-1].box.w > 1.05 * BOX[2]


def test_the_window_holds_the_box_back():
    canvas, shift = texture(), np.array([20.0, 0])
    images = [view(canvas), view(canvas, shift)]
    assert miss(follow("siamfc", images, window_weight=0.0)[0], shift) < 2
    assert miss(follow("siamfc", images, window_weight=0.95)[0], shift) > 10
