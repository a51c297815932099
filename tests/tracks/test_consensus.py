import numpy as np
import pytest

from trackers.tracks.consensus import agreement, mean_track, mix
from trackers.tracks.marks import marks_of, track_of

ABSENT = "absent"


def track(*lefts, origin="drawn"):
    """A 10x10 box at each left edge; None is unlabelled."""
    marks = [
        {"frame": frame, "origin": origin}
        | ({"label": ABSENT} if left == ABSENT else {"label": "visible", "box": [left, 0, 10, 10]})
        for frame, left in enumerate(lefts)
        if left is not None
    ]
    return track_of(marks, len(lefts))


def lefts_of(made):
    lefts = {mark["frame"]: mark["box"][0] if "box" in mark else ABSENT for mark in marks_of(made)}
    return [lefts.get(frame) for frame in range(len(made))]


def test_agreement_is_overlap_and_counts_absence():
    found = agreement([track(0, 0, 0, ABSENT, 0, None), track(0, 5, ABSENT, ABSENT, None, None)])
    assert found == pytest.approx([1, 1 / 3, 0, 1, np.nan, np.nan], nan_ok=True)


def test_among_three_the_worst_pair_counts():
    assert agreement([track(0, 0), track(0, 0), track(5, None)]) == pytest.approx([1 / 3, 1])


def test_the_mean_votes_on_absence_and_leaves_a_tie_unlabelled():
    tracks = [track(0, 0, 0, 0, None), track(3, 4, ABSENT, ABSENT, None), track(9, ABSENT, ABSENT, None, 7)]
    assert lefts_of(mean_track(tracks)) == [4, 2, ABSENT, None, 7]


def test_a_mean_is_drawn_only_if_all_its_boxes_were():
    mean = mean_track([track(0, 0), track(2, None, origin="assisted")])
    assert [mark["origin"] for mark in marks_of(mean)] == ["assisted", "drawn"]


def test_later_parts_of_a_mix_win_and_the_originals_stay():
    one, other = track(0, 0, 0, 0, 0), track(5, None, ABSENT, 5, 5)
    assert lefts_of(mix(5, [(0, 3, one), (1, 2, other)])) == [0, None, ABSENT, 0, None]
    assert lefts_of(one) == [0] * 5
