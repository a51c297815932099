"""Each of sono's mechanisms, beside the same run with that mechanism off."""

import numpy as np
import pytest

from tests.plugins.scenes import BOX, blank, follow, miss, texture, view

CANVAS = texture()


def test_follows_sub_pixel_motion():
    shifts = [np.array([0.3, -0.2]) * frame for frame in range(30)]
    answers = follow("sono", [view(CANVAS, shift) for shift in shifts])
    assert max(miss(answer, shift) for answer, shift in zip(answers, shifts[1:], strict=True)) < 0.3


def test_the_wide_search_catches_a_jump_beyond_the_window():
    images = [view(CANVAS), view(CANVAS, (-100, 60))]
    assert miss(follow("sono", images)[0], (-100, 60)) < 1
    assert miss(follow("sono", images, wide_search=False)[0], (-100, 60)) > 50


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
    assert answers[-1].confidence == pytest.approx(follow("sono", [picture, picture])[0].confidence)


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
