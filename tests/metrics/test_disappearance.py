"""Targets that leave and come back, by hand and on simulated clips, where absence is certain."""

import numpy as np
import pytest

from tests.metrics.cases import BOX, GONE, moved, run, track
from trackers.metrics.result import RunResult
from trackers.metrics.score import score_run
from trackers.simulation.clip import Clip
from trackers.tracks.track import Label


def test_each_return_counts_and_one_never_found_counts_its_whole_stay():
    truth = track(BOX, GONE, BOX, BOX, GONE, BOX, BOX, BOX, GONE)
    score = score_run(truth, run(BOX, GONE, moved(20), BOX, BOX, GONE, GONE, moved(90), GONE))
    assert (score.returns, score.returns_found, score.frames_to_find) == (2, 0.5, (1 + 3) / 2)
    assert score.absence_noticed == pytest.approx(2 / 3)


def test_unlabelled_frames_are_no_disappearance():
    truth = track(BOX, GONE, BOX)
    truth.labels[1] = Label.UNLABELLED
    score = score_run(truth, run(BOX, BOX, BOX))
    assert (score.returns, score.frames_to_find, score.absence_noticed) == (0, None, None)


def test_a_crash_does_not_pass_for_noticing_an_absence():
    score = score_run(track(BOX, GONE, BOX), RunResult.failure(3, "crashed"))
    assert (score.absence_noticed, score.returns_found) == (0, 0)


@pytest.mark.parametrize("motion", ["fade", "leave"])
def test_on_a_simulated_clip_a_known_delay_and_a_box_on_nothing_are_measured(motion):
    truth = Clip("median", motion, frames=120, seed=3, size=(160, 128)).truth
    absent = np.flatnonzero(truth.labels == Label.ABSENT)
    back = np.flatnonzero(truth.visible & (np.arange(len(truth)) > absent[-1]))
    late, stubborn = truth.boxes.copy(), truth.boxes.copy()
    late[back[:4]] = np.nan
    stubborn[absent] = BOX
    visible = truth.visible.sum()

    slow, blind = (score_run(truth, RunResult.from_boxes(boxes)) for boxes in (late, stubborn))

    assert (slow.returns, slow.returns_found, slow.frames_to_find, slow.absence_noticed) == (1, 1, 4, 1)
    assert (slow.long_term_precision, slow.long_term_recall) == pytest.approx((1, 1 - 4 / visible))
    assert (blind.frames_to_find, blind.absence_noticed) == (0, 0)
    assert blind.long_term_precision == pytest.approx(visible / (visible + len(absent)))
