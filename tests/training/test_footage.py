import cv2
import numpy as np
import pytest

from trackers.deep.training import views
from trackers.deep.training.footage import MOST_FRAMES_EACH, MOST_TARGETS, Example, Footage, gather
from trackers.deep.training.sources import still_footage
from trackers.errors import InputError
from trackers.tracks.track import Origin, Track


def painted(box):
    image = np.zeros((120, 160), np.uint8)
    x, y, w, h = map(int, box)
    image[y : y + h, x : x + w] = 200
    return image


def sliding(frames):
    boxes = np.array([[40 + frame % 60, 50, 30, 20] for frame in range(frames)], float)
    boxes[1::7] = np.nan
    images = (painted(np.nan_to_num(box)) for box in boxes)
    return Example(images, Track.from_boxes(boxes, Origin.DRAWN), "p")


@pytest.mark.parametrize("frames", [1, 20, 2000])
def test_a_few_visible_frames_are_kept_with_the_box_on_the_target(frames):
    example = sliding(frames)
    (footage,) = gather([example])
    assert len(footage.frames) == min(example.track.visible.sum(), MOST_FRAMES_EACH)
    assert example.track.visible[footage.numbers].all()
    assert footage.numbers[-1] == np.flatnonzero(example.track.visible)[-1]
    for image, box in zip(footage.frames, footage.boxes, strict=True):
        np.testing.assert_allclose(cv2.boundingRect((image > 100).astype(np.uint8)), box, atol=1.5)


@pytest.mark.parametrize(
    ("examples", "message"),
    [
        ([], "no annotated target"),
        ([sliding(1)] * (MOST_TARGETS + 1), "too many"),
        ([sliding(5)._replace(frames=[painted([0, 0, 0, 0])])], "longer than its scan"),
        ([Example([], Track.unlabelled(3), "p")], "no box"),
    ],
)
def test_what_cannot_be_trained_on_is_refused(examples, message):
    with pytest.raises(InputError, match=message):
        gather(examples)


def test_a_view_is_deformed_but_has_the_target_where_it_says(monkeypatch):
    monkeypatch.setattr(views, "MOST_CLUTTER", 0)
    box = np.array([70.0, 40, 30, 20])
    footage, random = Footage([painted(box)], box[None], np.zeros(1, int)), np.random.default_rng(0)
    areas, errors = [], []
    for shift in random.uniform(-15, 15, (30, 2)):
        target = np.argwhere(views.view(footage, 0, lambda size: 3 * size, 95, random, shift) > 20)
        errors.append(target.mean(axis=0)[::-1] - 47 - shift)
        areas.append(len(target))
    assert np.abs(errors).mean() < 1
    assert np.std(areas) > 0.03 * np.mean(areas)


def test_targets_in_stills_avoid_the_black_margin(tmp_path):
    image = np.zeros((300, 300), np.uint8)
    image[:, 150:] = np.random.default_rng(0).integers(50, 200, (300, 150))
    cv2.imwrite(str(tmp_path / "a.png"), image)
    assert all(x + w / 2 > 150 for target in still_footage(tmp_path, 0) for x, _, w, _ in target.boxes)
    (tmp_path / "b.png").write_text("not a picture")
    with pytest.raises(InputError, match=r"b\.png cannot be read"):
        still_footage(tmp_path, 0)
