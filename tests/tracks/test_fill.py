"""Guided fill's own logic, with a scripted tracker whose faults are known."""

import numpy as np
import pytest

from trackers.contract import Box, Prediction
from trackers.tracks import spool
from trackers.tracks.fill import Filler


def truth(frame):
    return Box(100 + 40 * np.sin(frame / 5), 50, 20, 20)


def filler(answer):
    """Each image shows its frame's number. `answer` gets that frame, and the one that the run began on."""

    def follow(images, box):
        frames = (int(image[0, 0]) for image in images)
        start = next(frames)
        yield Prediction(box, 1)
        yield from (answer(frame, start) for frame in frames)

    def images(start, stop):
        return (np.full((4, 4), frame, np.uint8) for frame in range(start, stop))

    return Filler(follow, images, 200, 100, "scripted")


def fill(answer, keyframes):
    return {mark["frame"]: mark for mark in filler(answer).between(keyframes)}


def worst_miss(marks):
    return max(np.abs(np.subtract(mark["box"], truth(frame))).max() for frame, mark in marks.items())


def exact(frame, start):
    return Prediction(truth(frame), 1)


@pytest.mark.parametrize("memory", [spool.MEMORY_BYTES, 40], ids=["in memory", "on disk"])
def test_keyframes_stay_as_drawn_and_the_frames_between_name_their_tracker(monkeypatch, memory):
    monkeypatch.setattr(spool, "MEMORY_BYTES", memory)
    keyframes = {frame: truth(frame) for frame in [30, 3, 4, 6]}
    marks = fill(exact, keyframes)
    assert list(marks) == list(range(3, 31))
    assert worst_miss(marks) < 0.01
    for frame, mark in marks.items():
        if frame in keyframes:
            assert (mark["origin"], mark["box"]) == ("drawn", list(keyframes[frame]))
        else:
            assert (mark["origin"], mark["assisted_by"], mark["doubt"]) == ("assisted", ["scripted"], 0)


def test_steady_drift_is_taken_out():
    def drifting(frame, start):
        return Prediction(truth(frame)._replace(y=50 + abs(frame - start) / 4), 1)

    assert worst_miss(fill(drifting, {0: truth(0), 40: truth(40)})) < 1.5


def test_a_path_that_jumps_away_gives_way_to_the_other_and_is_doubted():
    def distracted(frame, start):
        return Prediction(Box(5, 5, 20, 20), 0.4) if start == 0 and frame > 10 else exact(frame, start)

    marks = fill(distracted, {0: truth(0), 40: truth(40)})
    assert worst_miss(marks) < 1
    assert marks[12]["doubt"] > 0.5 > marks[5]["doubt"]


def test_frames_that_both_paths_lose_get_a_box_and_the_most_doubt():
    marks = fill(
        lambda frame, start: None if 8 < frame < 12 else exact(frame, start), {0: truth(0), 20: truth(20)}
    )
    assert [frame for frame, mark in marks.items() if mark.get("doubt") == 1] == [9, 10, 11]
    assert np.isfinite([mark["box"] for mark in marks.values()]).all()


def test_an_absence_lasts_to_the_next_box_and_a_lost_target_before_it_is_unlabelled():
    marks = fill(
        lambda frame, start: None if frame == 3 else exact(frame, start), {0: truth(0), 4: None, 7: truth(7)}
    )
    assert [mark["label"] for mark in marks.values()] == ["visible"] * 3 + ["unlabelled"] + ["absent"] * 3 + [
        "visible"
    ]


def test_a_box_on_the_last_frame_alone_is_carried_backward():
    marks = {mark["frame"]: mark for mark in filler(exact).stretch(2, 6, None, truth(6))}
    assert sorted(marks) == [2, 3, 4, 5]
    assert worst_miss(marks) < 0.01


def test_boxes_are_cut_to_the_picture():
    (mark,) = filler(lambda *_: Prediction(Box(190, -5, 20, 20), 1)).stretch(0, 1, truth(0), None)
    assert mark["box"] == [190, 0, 10, 15]
