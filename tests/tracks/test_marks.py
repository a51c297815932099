import numpy as np
import pytest

from trackers.errors import InputError
from trackers.tracks.marks import (
    LABELS,
    ORIGINS,
    assistants_of,
    check_marks,
    marks_of,
    track_of,
    with_changes,
)
from trackers.tracks.track import Label, Origin

MARKS = [
    {"frame": 1, "label": "visible", "origin": "drawn", "box": [1.25, 2, 3, 4]},
    {"frame": 2, "label": "visible", "origin": "assisted", "box": [2, 2, 3, 4], "assisted_by": ["sono"]},
    {"frame": 4, "label": "absent", "origin": "drawn", "ends_absence": True},
]


def test_names_stand_in_the_order_of_the_stored_numbers():
    assert [Label[name.upper()] for name in LABELS] == list(range(len(Label)))
    assert [Origin[name.upper()] for name in ORIGINS] == list(range(len(Origin)))


def test_marks_become_a_track_and_back():
    track = track_of(MARKS, 6)
    assert track.labels.tolist() == [0, 1, 1, 0, 2, 0]
    assert np.isnan(track.boxes[~track.visible]).all()
    assert marks_of(track, assistants_of(MARKS)) == MARKS


def test_the_last_change_to_a_frame_wins_and_unlabelled_removes_it():
    absent = {"frame": 0, "label": "absent", "origin": "drawn"}
    changes = [MARKS[0] | {"frame": 0}, absent, {"frame": 2, "label": "unlabelled"}]
    assert with_changes(MARKS, changes) == [absent, MARKS[0], MARKS[2]]


@pytest.mark.parametrize(
    ("mark", "message"),
    [
        ({"frame": 6}, "frames 0 to 5"),
        ({"frame": -1}, "frames 0 to 5"),
        ({"label": "absent"}, "no other frame has one"),
        ({"box": [1, 2, 0, 4]}, "above 0"),
        ({"box": [1, 2, float("inf"), 4]}, "finite"),
        ({"box": [64, 2, 3, 4]}, "outside the 64x48"),
        ({"box": [1, -4, 3, 4]}, "outside the 64x48"),
    ],
)
def test_a_bad_mark_is_named(mark, message):
    check_marks(MARKS, 6, 64, 48)
    with pytest.raises(InputError, match=message):
        check_marks([MARKS[0] | mark], 6, 64, 48)
