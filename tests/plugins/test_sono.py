"""Each of sono's mechanisms, beside the same run with that mechanism off."""

import cv2
import numpy as np
import pytest

from tests.plugins.scenes import BOX, HEIGHT, WIDTH, blank, follow, miss, texture, view
from trackers.metrics.per_frame import overlaps
from trackers.simulation.clip import Clip
from trackers.tracks.track import Label

CANVAS = texture()


def test_follows_sub_pixel_motion():
    shifts = [np.array([0.3, -0.2]) * frame for frame in range(30)]
    answers = follow("sono", [view(CANVAS, shift) for shift in shifts])
    assert max(miss(answer, shift) for answer, shift in zip(answers, shifts[1:], strict=True)) < 0.3


def test_the_wide_search_catches_a_jump_beyond_the_window():
    images = [view(CANVAS), view(CANVAS, (-100, 60))]
    assert miss(follow("sono", images)[0], (-100, 60)) < 1
    assert miss(follow("sono", images, surroundings=False)[0], (-100, 60)) < 1
    assert miss(follow("sono", images, surroundings=False, wide_search=False)[0], (-100, 60)) > 50


def test_width_and_height_change_apart():
    images = [view(CANVAS, stretch=(1 + 0.2 * part, 1 - 0.15 * part)) for part in np.linspace(0, 1, 40)]
    box = follow("sono", images, size_trust=1.0)[-1].box
    assert [box.w, box.h] == pytest.approx(BOX[2:] * (1.2, 0.85), rel=0.04)
    assert follow("sono", images, size_rate=0.0)[-1].box[2:] == pytest.approx(BOX[2:])


def test_a_target_that_leaves_is_not_visible_and_is_found_where_it_returns():
    leaving = [view(CANVAS, (-10 * frame, 0)) for frame in range(31)]
    answers = follow("sono", [*leaving, view(CANVAS, (80, 30))])
    assert None not in answers[:14]
    assert answers[-6:-1] == [None] * 5
    assert miss(answers[-1], (80, 30)) < 1.5


def test_nothing_is_learned_while_the_probe_is_lifted():
    picture = view(CANVAS)
    answers = follow("sono", [picture, *[blank()] * 30, picture], patience=2)
    assert [answer.confidence for answer in answers[:2]] == [0, 0]
    assert answers[2:-1] == [None] * 28
    assert answers[-1].confidence == pytest.approx(follow("sono", [picture, picture])[0].confidence, abs=0.01)


def test_confidence_falls_as_the_target_turns_into_other_tissue():
    first, other = view(CANVAS), view(texture(1))
    mixes = [((1 - share) * first + share * other).astype(np.uint8) for share in (0, 0.5, 1)]
    same, half, unrelated = (follow("sono", [first, mix])[0].confidence for mix in mixes)
    assert same > 0.8 > half > 0.3 > unrelated


def test_the_anchor_remembers_the_first_look():
    first, other = view(CANVAS), view(texture(1))
    shares = np.minimum(np.linspace(0, 2, 80), 1)
    images = [*(((1 - share) * first + share * other).astype(np.uint8) for share in shares), first]
    assert miss(follow("sono", images)[-1], (0, 0)) < 3
    assert miss(follow("sono", images, anchor=0.0)[-1], (0, 0)) > 10


@pytest.mark.parametrize(("x", "direction"), [(0.0, 1), (280.0, -1)])
def test_a_box_cut_by_a_side_grows_as_the_target_comes_in(x, direction):
    images = [view(CANVAS, (4 * direction * frame, 0)) for frame in range(20)]
    box = np.array([x, 90, 40, 50])
    answers = follow("sono", images, box)
    assert answers[0].box.w == pytest.approx(44, abs=2)
    assert answers[-1].box.w == pytest.approx(75, abs=4)
    assert follow("sono", images, box, cut_aspect=0.0)[-1].box.w == pytest.approx(40, abs=3)


def test_a_faded_target_is_not_visible_and_is_found_as_it_returns():
    clip = Clip("median", "fade", 120, seed=1)
    images, truth = list(clip), clip.truth
    absent = truth.labels[1:] == Label.ABSENT
    answers = follow("sono", images, truth.boxes[0])
    boxes = np.array([answer.box if answer else [np.nan] * 4 for answer in answers])
    assert np.isnan(boxes[absent]).mean() > 0.9
    assert (overlaps(boxes, truth.boxes[1:])[truth.visible[1:]] < 0.5).sum() < 5

    heedless = follow("sono", images[:70], truth.boxes[0], faded_below=-1.0)
    assert None not in heedless


def test_a_fading_target_is_not_swapped_for_its_neighbour():
    clip = Clip("sciatic", "fade", 120, seed=56)
    images, first = [clip[frame] for frame in range(60)], clip.truth.boxes[0]
    assert (clip.truth.labels[52:60] == Label.ABSENT).all()
    assert follow("sono", images, first)[-8:] == [None] * 8
    assert None not in follow("sono", images, first, surroundings=False)


def test_the_surroundings_tell_the_target_from_its_copy_in_other_tissue():
    first, elsewhere = view(CANVAS), view(texture(1))
    elsewhere[30:90, 30:100] = first[90:150, 125:195]
    images = [first, *[blank()] * 4, elsewhere, view(CANVAS, (40, 20))]
    *_, on_copy, on_target = follow("sono", images)
    assert on_copy is None
    assert miss(on_target, (40, 20)) < 1
    assert miss(follow("sono", images, surroundings=False)[-2], (-95, -60)) < 3


def test_a_box_that_fills_the_picture_is_found_again_without_surroundings():
    picture, box = view(CANVAS), np.array([2.0, 2, WIDTH - 4, HEIGHT - 4])
    answers = follow("sono", [picture, *[blank()] * 4, picture], box)
    assert answers[-2] is None
    assert miss(answers[-1], (0, 0), box) < 1


def with_margins(image):
    wide = np.pad(image, ((0, 0), (70, 50)), constant_values=16)
    cv2.putText(wide, "L12", (5, 20), cv2.FONT_HERSHEY_PLAIN, 1, 255)
    return wide


def test_blank_margins_with_a_label_change_nothing():
    images = [view(CANVAS, (-10 * frame, 0)) for frame in range(16)]
    plain = np.array([answer.box for answer in follow("sono", images)])
    wide, offset = [with_margins(image) for image in images], np.array([70, 0, 0, 0])
    boxes = np.array([answer.box for answer in follow("sono", wide, BOX + offset)])
    assert boxes - offset == pytest.approx(plain, abs=0.1)
    assert follow("sono", wide, BOX + offset, margins=False)[-1].box.x < 60


def test_a_side_that_is_black_at_first_is_not_a_margin_for_good():
    images = [view(CANVAS, (-8 * frame, 0)) for frame in range(14)]
    images[0][:, :100] = 0
    assert miss(follow("sono", images)[-1], (-104, 0)) < 1


def test_a_plain_ground_is_not_taken_for_margins():
    images = [blank() for _ in range(20)]
    for frame, image in enumerate(images):
        image[95:145, 130 + 5 * frame : 190 + 5 * frame] = CANVAS[:50, :60]
    last = follow("sono", images)[-1]
    assert miss(last, (95, 0)) < 1
    assert last.box.w == pytest.approx(60, abs=2)
