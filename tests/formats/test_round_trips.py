"""What is written is read back, by detection alone; and whatever changes on the way, a note says so."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.formats.helpers import ABSENT, SIZE, UNLABELLED, Read, frames_of, track_of
from trackers.errors import InputError
from trackers.formats.annotation import Annotation
from trackers.formats.archives import zip_of
from trackers.formats.registry import FORMATS, write_annotation
from trackers.tracks.track import Label, Origin

LOSSLESS = {"boxes", "csv", "coco", "vot"}
COMPUTED = {"cvat", "label-studio"}
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=40)

corner = st.integers(0, 400).map(float) | st.floats(-0.4, 470, allow_subnormal=False)
side = st.integers(1, 300).map(float) | st.floats(0.5, 700)
boxes = st.tuples(corner, corner, side, side).map(list)
tracks = st.lists(boxes | st.sampled_from([ABSENT, UNLABELLED]), min_size=1, max_size=12).filter(
    lambda frames: any(isinstance(frame, list) for frame in frames)
)


@pytest.mark.parametrize("name", FORMATS)
@seeded
@given(frames=tracks, zipped=st.booleans(), with_scan=st.booleans())
def test_a_track_comes_back(name, frames, zipped, with_scan):
    track = track_of(frames)
    files, notes = write_annotation(Annotation(track, "median nerve", SIZE), name)
    scan = {"frames": len(track), "size": SIZE} if with_scan or name == "mot" else {}
    back = Read({"a.zip": zip_of(files)} if zipped else files, **scan).track

    np.testing.assert_allclose(back.boxes, track.boxes, rtol=0, atol=1e-9 if name in COMPUTED else 0)
    changed = back.labels != track.labels
    assert (track.labels[changed] == Label.UNLABELLED).all()
    if name in LOSSLESS:
        assert not changed.any()
    else:
        told = [note for note in notes if "cannot tell unlabelled from absent" in note]
        assert bool(told) == changed.any()
        assert all(f" {changed.sum()} unlabelled" in note for note in told)


@pytest.mark.parametrize("name", ["boxes", "csv"])
@seeded
@given(frames=tracks, origins=st.lists(st.sampled_from(Origin), min_size=12, max_size=12))
def test_origins_come_back(name, frames, origins):
    track = track_of(frames)
    track.origins[:] = np.where(track.labels, origins[: len(track)], Origin.NONE)
    back = Read(write_annotation(Annotation(track), name).files).track
    assert back.origins.tolist() == track.origins.tolist()


@pytest.mark.parametrize("name", ["cvat", "label-studio", "coco"])
def test_a_structure_stays_text(name):
    structure = """<nerf "médian"> & '=1'"""
    files, _ = write_annotation(Annotation(track_of([[1, 2, 3, 4]]), structure, SIZE), name)
    assert Read(files).annotation.structure == structure


@pytest.mark.parametrize("name", sorted(COMPUTED))
def test_only_boxes_that_the_other_tool_would_interpolate_alike_lose_their_keyframe(name):
    track = track_of([[x, 5, 10, 10] for x in (0, 2, 4, 6, 9, 10, 11)] + [ABSENT])
    track.origins[[1, 2, 4, 6]] = Origin.INTERPOLATED
    back = Read(write_annotation(Annotation(track, size=SIZE), name).files).track
    assert frames_of(back) == frames_of(track)
    assert np.flatnonzero(back.origins == Origin.INTERPOLATED).tolist() == [1, 2]


@pytest.mark.parametrize("name", FORMATS)
@seeded
@given(
    place=st.integers(0, 999),
    cut=st.integers(0, 30),
    put=st.sampled_from(["", "-", "9e99", '"', "\n", "[]", "nan"]),
)
def test_a_damaged_file_gives_sound_boxes_or_a_message(name, place, cut, put):
    track = track_of([[1.5, 2, 30, 40], ABSENT, [5, 6, 70, 80], UNLABELLED])
    text = next(iter(write_annotation(Annotation(track, size=SIZE), name).files.values()))
    at = place % len(text)
    try:
        back = Read(text[:at] + put + text[at + cut :]).track
    except InputError:
        return
    assert np.isfinite(back.boxes[back.visible]).all()
    assert (back.boxes[back.visible, 2:] > 0).all()
