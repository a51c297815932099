"""The truth, against measurements of the pictures that use none of the simulator's geometry."""

import tracemalloc
from itertools import groupby

import cv2
import numpy as np
import pytest

from tests.simulation.measures import centres, correlation, posed
from trackers.errors import InputError
from trackers.simulation import scanner
from trackers.simulation.clip import Clip
from trackers.simulation.motion import MOTIONS, SWEEP_FRAMES, Pose
from trackers.simulation.presets import PRESETS
from trackers.tracks.track import Label

POSES = [
    Pose(),
    Pose(slide=0.1337, pressure=0.15),
    Pose(slide=-0.2, pressure=-0.1, rock=0.2, drag=0.15, swell=(1.2, 0.85)),
    Pose(slide=0.05, turn=0.4, swell=(0.9, 1.1)),
]


@pytest.mark.parametrize("pose", POSES)
def test_the_box_fits_a_marker_painted_over_the_target(pose, monkeypatch):
    # Speckle and blur would hide errors of a fraction of a pixel.
    monkeypatch.setattr(scanner, "DESPECKLED_SHARE", 1)
    monkeypatch.setattr(scanner, "LATERAL_BLUR_AT_FOCUS", 0.7)
    clip = posed([pose], irregularity=0, attenuation=0)
    tissue, shape = clip.phantom.with_target, clip.phantom.target
    y, x = np.indices(tissue.shape[:2])
    radius = np.hypot((x - shape.centre[0]) / shape.radii[0], (y - shape.centre[1]) / shape.radii[1])
    tissue[..., :3] = (5 + 2 * np.clip((1 - radius) * 15 + 0.5, 0, 1))[..., None]
    tissue[..., 3] = 0
    image = cv2.resize(clip[0].astype(np.float32), None, fx=10, fy=10)
    marker = image > (np.median(clip[0]) + np.percentile(clip[0], 99)) / 2
    found = np.array(cv2.boundingRect(marker.astype(np.uint8))) / 10
    assert centres(found) == pytest.approx(centres(clip.truth.boxes[0]), abs=0.1)
    assert found[2:] == pytest.approx(clip.truth.boxes[0, 2:], abs=0.5)


@pytest.mark.parametrize("pose", POSES)
def test_the_box_touches_the_artery_wall_in_the_picture(pose):
    clip = posed([pose._replace(elevation=z) for z in range(3)], "carotid", seed=1)
    for image, box in zip(clip, clip.truth.boxes, strict=True):
        x, y = centres(box).astype(int)
        wall = np.flatnonzero(image[:, x - 8 : x + 9].mean(axis=1) > 80)
        lumen = wall[wall < y].max() + 1, wall[wall > y].min()
        assert lumen == pytest.approx((box[1], box[1] + box[3]), abs=2)


@pytest.mark.parametrize("preset", ["median", "sciatic"])
def test_sub_pixel_motion_equals_what_image_registration_finds(preset):
    clip = Clip(preset, "smooth", 60, seed=2)
    truth = centres(clip.truth.boxes)
    assert 0 < np.hypot(*np.diff(truth, axis=0).T).max() < 1
    assert np.ptp(truth, axis=0).max() > 3
    x, y, w, h = clip.truth.boxes[0].astype(int)
    template = clip[0][y : y + h, x : x + w]
    warp = np.float32([[1, 0, x], [0, 1, y]])
    for frame in range(2, 60, 2):
        _, warp = cv2.findTransformECC(template, clip[frame], warp, cv2.MOTION_AFFINE)
        found = warp @ [*(truth[0] - 0.5 - (x, y)), 1] + 0.5
        assert found == pytest.approx(truth[frame], abs=0.05)


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("motion", MOTIONS)
def test_labels_and_bounds(preset, motion):
    truth = Clip(preset, motion, 120, seed=3, size=(192, 160)).truth
    labels = [label for label, _ in groupby(truth.labels)]
    away = [Label.VISIBLE, Label.UNLABELLED, Label.ABSENT, Label.UNLABELLED, Label.VISIBLE]
    assert labels == (away if motion in ("fade", "leave") else [Label.VISIBLE])
    assert np.isnan(truth.boxes[~truth.visible]).all()
    boxes = truth.boxes[truth.visible]
    assert (boxes[:, :2] >= 0).all()
    assert (boxes[:, :2] + boxes[:, 2:] <= (192 + 1e-9, 160 + 1e-9)).all()


def test_a_target_that_has_left_is_not_in_the_picture():
    clip, marked = (Clip("sciatic", "leave", 30) for _ in range(2))
    x, y = np.round(marked.phantom.target.outline()).astype(int)
    marked.phantom.with_target[y, x, :3] = 50
    for frame, label in enumerate(clip.truth.labels):
        if label != Label.UNLABELLED:
            shows = np.abs(marked[frame].astype(int) - clip[frame]).max() > 60
            assert shows == (label == Label.VISIBLE)


def test_a_seed_fixes_every_frame_in_any_order():
    clip, same, other = (Clip(frames=5, seed=seed) for seed in (1, 1, 2))
    backwards = [same[frame] for frame in reversed(range(5))]
    assert np.array_equal(list(clip), backwards[::-1])
    assert np.array_equal(clip.truth.boxes, same.truth.boxes)
    assert correlation(clip[0], other[0]) < 0.8


def test_a_long_sweep_returns_to_its_start_in_flat_memory():
    clip = Clip("median", "sweep", 5000, size=(96, 80))
    assert np.array_equal(clip.truth.boxes[0], clip.truth.boxes[5000 - SWEEP_FRAMES])
    assert np.ptp(clip.truth.boxes[:, 0]) > 20
    assert correlation(clip[0], clip[5000 - SWEEP_FRAMES]) > 0.98
    tracemalloc.start()
    for frame in range(0, 5000, 25):
        clip[frame]
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert kept < 20 * clip[0].nbytes


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"preset": "ulnar"}, "no preset 'ulnar'; choose from median"),
        ({"motion": "spin"}, "no motion 'spin'"),
        ({"frames": 0}, "frames must be"),
        ({"seed": -1}, "seed must be"),
        ({"size": (10, 10)}, "not 10x10"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(InputError, match=message):
        Clip(**settings)
