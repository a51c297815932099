"""Each measure on cases small enough to work out by hand."""

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

from tests.metrics.cases import BOX, GONE, moved, run, track
from trackers.errors import InputError
from trackers.metrics.result import RunResult
from trackers.metrics.score import Score, score_run
from trackers.metrics.summary import summarise
from trackers.tracks.track import Label, Origin


def test_errors_are_split_into_lateral_and_axial_and_scaled_by_axis():
    score = score_run(track(BOX, BOX), run(BOX, moved(6, 8)), mm_per_px=(0.5, 0.125))
    assert score.centre_error == approx(5)
    assert (score.rmse_lateral, score.rmse_axial, score.rmse_total) == approx((18**0.5, 32**0.5, 50**0.5))
    assert score.centre_error_mm == approx(10**0.5 / 2)
    assert (score.rmse_lateral_mm, score.rmse_axial_mm, score.rmse_total_mm) == approx(
        (4.5**0.5, 0.5**0.5, 5**0.5)
    )


def test_a_run_starts_on_the_first_visible_frame_which_is_exact():
    score = score_run(track(GONE, BOX, BOX), run(moved(90), moved(90), moved(20)))
    assert (score.visible_frames, score.mean_iou) == (2, approx((1 + 1 / 3) / 2))


def test_no_box_on_a_visible_frame_misses_and_the_last_box_gives_the_distance():
    score = score_run(track(BOX, BOX, BOX), run(BOX, moved(3), GONE))
    assert (score.precision_20, score.success_50, score.centre_error) == approx((2 / 3, 2 / 3, 2))


def test_a_box_on_an_absent_target_costs_long_term_precision_alone():
    summary = summarise([score_run(track(BOX, BOX, GONE, GONE), run(BOX, BOX, BOX, GONE))])
    assert summary.auc == approx(20 / 21)
    assert (summary.long_term_precision, summary.long_term_recall) == approx((2 / 3, 1))
    assert summary.long_term_f == approx(0.8)


def test_unlabelled_frames_count_for_nothing():
    truth = track(BOX, GONE, BOX)
    truth.labels[1] = Label.UNLABELLED
    score = score_run(truth, run(BOX, moved(90), BOX))
    assert (score.mean_iou, score.long_term_precision, score.centre_error) == (1, 1, 0)


def test_a_failed_run_scores_zero_keeps_its_first_box_and_has_no_speed():
    score = score_run(track(BOX, moved(10)), RunResult.failure(2, "crashed"))
    assert (score.failed, score.auc, score.precision_20, score.long_term_precision) == (True, 0, 0, 0)
    assert (score.centre_error, score.seconds_per_frame) == (5, None)
    summary = summarise([score, score_run(track(BOX, BOX), run(BOX, BOX))])
    assert (summary.failed, summary.mean_iou) == (1, 0.5)


def test_drawn_frames_leave_out_the_start_and_targets_with_no_other():
    drawn, carried = track(BOX, BOX, BOX), track(BOX, BOX, BOX)
    drawn.origins[[0, 2]] = carried.origins[0] = Origin.DRAWN
    summary = summarise([score_run(truth, run(BOX, BOX, moved(20))) for truth in (drawn, carried)])
    assert (summary.drawn_iou, summary.drawn_frames, summary.drawn_targets) == (approx(1 / 3), 1, 1)


def test_init_is_timed_apart():
    result = RunResult(np.array([BOX] * 3), np.ones(3), np.array([9, 0.1, 0.3]))
    score = score_run(track(BOX, BOX, BOX), result)
    assert (score.init_seconds, score.seconds_per_frame) == approx((9, 0.2))


def test_millimetres_are_averaged_over_the_targets_that_have_a_scale():
    scores = [score_run(track(BOX, BOX), run(BOX, moved(8)), scale) for scale in (None, (0.5, 0.5))]
    assert (summarise(scores).centre_error_mm, summarise(scores).scaled_targets) == (2, 1)
    assert summarise(scores[:1]).centre_error_mm is None


@pytest.mark.parametrize("box", [(10, 10, 0, 20), (50, 30, -40, -20), (1e308, 1e308, 1e308, 1e308)])
def test_a_box_with_no_sensible_area_overlaps_nothing(box):
    assert score_run(track(BOX, BOX), run(BOX, box)).mean_iou == 0.5


def test_a_result_of_another_length_is_refused():
    with pytest.raises(InputError, match="1 frames, but the ground truth has 2"):
        score_run(track(BOX, BOX), run(BOX))


def test_a_stored_score_is_unchanged_and_another_format_is_refused():
    score = score_run(track(BOX, BOX), run(BOX, moved(7)))
    np.testing.assert_array_equal(Score.from_bytes(score.to_bytes()).vector, score.vector)
    with pytest.raises(ValueError, match="format"):
        Score.from_bytes(bytes(8) + score.to_bytes()[8:])
