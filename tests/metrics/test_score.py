"""Each measure on cases small enough to work out by hand."""

import numpy as np
import pytest

from tests.metrics.cases import BOX, GONE, moved, run, track
from trackers.errors import InputError
from trackers.metrics import curves
from trackers.metrics.agreement import score_agreement
from trackers.metrics.result import RunResult
from trackers.metrics.score import Score, score_run, score_runs
from trackers.metrics.summary import over_seeds, summarise, summarise_matrix
from trackers.tracks.track import Label, Origin


def test_errors_are_split_into_lateral_and_axial_and_scaled_by_axis():
    score = score_run(track(BOX, BOX), run(BOX, moved(6, 8)), mm_per_px=(0.5, 0.125))
    assert score.centre_error == pytest.approx(5)
    assert (score.rmse_lateral, score.rmse_axial, score.rmse_total) == pytest.approx(
        (18**0.5, 32**0.5, 50**0.5)
    )
    assert score.centre_error_mm == pytest.approx(10**0.5 / 2)
    assert (score.rmse_lateral_mm, score.rmse_axial_mm, score.rmse_total_mm) == pytest.approx(
        (4.5**0.5, 0.5**0.5, 5**0.5)
    )


def test_a_run_starts_on_the_first_visible_frame_which_is_exact():
    score = score_run(track(GONE, BOX, BOX), run(moved(90), moved(90), moved(20)))
    assert (score.visible_frames, score.mean_iou) == (2, pytest.approx((1 + 1 / 3) / 2))


def test_no_box_on_a_visible_frame_misses_and_the_last_box_gives_the_distance():
    score = score_run(track(BOX, BOX, BOX), run(BOX, moved(3), GONE))
    assert (score.precision_20, score.success_50, score.centre_error) == pytest.approx((2 / 3, 2 / 3, 2))


def test_a_box_on_an_absent_target_costs_long_term_precision_alone():
    summary = summarise([score_run(track(BOX, BOX, GONE, GONE), run(BOX, BOX, BOX, GONE))])
    assert summary.auc == pytest.approx(20 / 21)
    assert (summary.long_term_precision, summary.long_term_recall) == pytest.approx((2 / 3, 1))
    assert summary.long_term_f == pytest.approx(0.8)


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
    assert (summary.drawn_iou, summary.drawn_frames, summary.drawn_targets) == (pytest.approx(1 / 3), 1, 1)


def test_init_is_timed_apart():
    result = RunResult(np.array([BOX] * 3), np.ones(3), np.array([9, 0.1, 0.3]))
    score = score_run(track(BOX, BOX, BOX), result)
    assert (score.init_seconds, score.seconds_per_frame) == pytest.approx((9, 0.2))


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


def test_normalised_precision_measures_each_axis_by_the_true_box():
    # The box is 40 by 20, so a fifth of it is 8 px across but 4 px down.
    boxes = [BOX, moved(8), moved(0, 4), moved(0, 4.1), moved(6, 3), GONE]
    assert score_run(track(*[BOX] * 6), run(*boxes)).normalised_precision == pytest.approx(3 / 6)


def test_runs_scored_together_score_as_they_do_alone():
    truth = track(GONE, BOX, BOX, GONE, BOX)
    results = [
        run(GONE, BOX, moved(3), GONE, moved(9, 2)),
        RunResult.failure(5, "crashed"),
        run(BOX, BOX, GONE, moved(30), GONE),
    ]
    alone = [score_run(truth, result, (0.1, 0.2)).vector for result in results]
    np.testing.assert_array_equal(score_runs(truth, results, (0.1, 0.2)), alone)


def test_the_curves_follow_their_definitions_on_and_beside_every_threshold():
    for thresholds, curve, passes in [
        (curves.SUCCESS_THRESHOLDS, curves.success_curves, np.greater),
        (curves.PRECISION_THRESHOLDS, curves.precision_curves, np.less_equal),
    ]:
        values = np.concatenate([thresholds, np.nextafter(thresholds, 0), np.nextafter(thresholds, 99)])
        np.testing.assert_array_equal(curve(values[:, None]), passes(values[:, None], thresholds))


def test_seeds_are_averaged_and_their_failures_counted():
    truth = track(BOX, BOX)
    seeds = score_runs(truth, [run(BOX, BOX), RunResult.failure(2, "a"), RunResult.failure(2, "b")])
    summary = summarise_matrix(over_seeds(seeds[:, None]))
    assert (summary.mean_iou, summary.failed, summary.targets, summary.visible_frames) == (1 / 3, 2, 1, 2)


def test_experts_are_scored_against_each_other_on_the_frames_that_both_labelled():
    one, other = track(BOX, BOX, BOX), track(BOX, moved(20), GONE)
    other.labels[2] = Label.UNLABELLED
    assert score_agreement([one, other]).mean_iou == pytest.approx((1 + 1 / 3) / 2)
    other.labels[1] = Label.UNLABELLED
    assert score_agreement([one, other]) is None
