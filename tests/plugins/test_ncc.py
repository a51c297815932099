import numpy as np
import pytest

from tests.plugins.scenes import BOX, blank, follow, miss, texture, view


def test_picks_the_place_that_a_brute_force_search_does():
    first, unrelated = view(texture(1)), view(texture(2))
    x, y, w, h = BOX.astype(int)
    template = first[y : y + h, x : x + w].ravel()
    scores = {
        (dx, dy): np.corrcoef(template, unrelated[y + dy : y + dy + h, x + dx : x + dx + w].ravel())[0, 1]
        for dx in range(-w // 2, w // 2 + 1)
        for dy in range(-h // 2, h // 2 + 1)
    }
    best = max(scores, key=scores.get)
    [answer] = follow("ncc", [first, unrelated])
    assert miss(answer, best) < 0.71
    assert answer.confidence == pytest.approx(scores[best], abs=0.01)


def test_finds_a_sub_pixel_shift_whatever_the_gain_and_offset():
    canvas = texture()
    [answer] = follow("ncc", [view(canvas), view(canvas, (3.4, -7.6)) // 2 + 60])
    assert miss(answer, (3.4, -7.6)) < 0.1
    assert answer.confidence > 0.98


@pytest.mark.parametrize("blank_first", [True, False])
def test_stays_put_with_no_confidence_on_a_flat_picture(blank_first):
    images = [blank(), view(texture())]
    [answer] = follow("ncc", images if blank_first else images[::-1])
    assert (list(answer.box), answer.confidence) == (list(BOX), 0)


def test_rate_chooses_between_the_first_and_the_previous_frame():
    images = [view(texture(1)), view(texture(2)), view(texture(2))]
    assert follow("ncc", images, rate=0.0)[-1].confidence < 0.7
    assert follow("ncc", images, rate=1.0)[-1].confidence > 0.99
