"""What every bundled tracker promises."""

import numpy as np
import pytest

from tests.plugins.scenes import HEIGHT, WIDTH, blank, follow, miss, texture, view
from trackers.running.child.seeding import seed_everything
from trackers.running.discovery import list_trackers
from trackers.running.local import make_tracker

BUNDLED = {spec.id: spec for spec in list_trackers() if spec.bundled and spec.available}
SHIFTS = [np.array([2.5, -1.5]) * frame for frame in range(7)]

# `static` never looks at a frame, so it can neither follow nor say how sure it is.
every_tracker = pytest.mark.parametrize("tracker_id", [name for name in BUNDLED if name != "static"])


@pytest.fixture(scope="module")
def moving():
    canvas = texture()
    return [view(canvas, shift) for shift in SHIFTS]


def assert_well_formed(answers):
    for answer in answers:
        if answer is not None:
            box, confidence = answer
            assert np.isfinite([*box, confidence]).all()
            assert min(box[2:]) > 0


def test_the_trackers_that_need_no_weights_are_available():
    assert {"static", "ncc", "sono", "eco-hc", "cnt", "pf-ambp"} <= set(BUNDLED)


@every_tracker
def test_follows_a_moving_texture(tracker_id, moving):
    answers = follow(tracker_id, moving)
    assert miss(answers[-1], SHIFTS[-1]) < np.linalg.norm(SHIFTS[-1]) / 3


@every_tracker
def test_gives_a_box_and_a_confidence_that_repeat_from_the_seed(tracker_id, moving):
    make_tracker(tracker_id)  # may import torch, which can be seeded only afterwards
    runs = []
    for _ in range(2):
        seed_everything(0)
        answers = follow(tracker_id, moving[:3])
        assert_well_formed(answers)
        runs.append([[*box, confidence] for box, confidence in answers])
    assert runs[0] == runs[1]


@every_tracker
@pytest.mark.parametrize(
    "box",
    [
        pytest.param([0, 0, 40, 30], id="top-left"),
        pytest.param([WIDTH - 25, HEIGHT - 20, 40, 30], id="over-the-edge"),
        pytest.param([150.5, 100.5, 2, 1], id="tiny"),
        pytest.param([0, 0, WIDTH, HEIGHT], id="whole-frame"),
    ],
)
def test_copes_with_an_awkward_box(tracker_id, box, moving):
    assert_well_formed(follow(tracker_id, moving[:3], np.array(box, float)))


@every_tracker
@pytest.mark.parametrize("blank_frame", [0, 1])
def test_copes_with_a_blank_frame(tracker_id, blank_frame, moving):
    images = moving[:3]
    images[blank_frame] = blank()
    assert_well_formed(follow(tracker_id, images))
