"""Scores against those of got10k's OTB experiment, and against published ones."""

import json
import os
from pathlib import Path

import numpy as np
import pytest

from trackers.cli.main import main
from trackers.metrics.per_frame import centre_offsets, overlaps
from trackers.metrics.result import RunResult
from trackers.metrics.score import score_run
from trackers.metrics.summary import summarise
from trackers.tracks.track import Origin, Track

GOLDEN = json.loads(Path(__file__).with_name("golden_otb.json").read_text())
each_sequence = pytest.mark.parametrize("sequence", GOLDEN["sequences"], ids=lambda found: found["name"])


def exactly(expected):
    return pytest.approx(expected, rel=0, abs=1e-9)


def score_of(sequence):
    truth = Track.from_boxes(np.array(sequence["ground_truth"]), Origin.IMPORTED)
    return score_run(truth, RunResult.from_boxes(np.array(sequence["predicted"])))


def assert_equal(ours, theirs):
    assert ours.auc == exactly(theirs["auc"])
    assert ours.precision_20 == exactly(theirs["precision_at_20"])
    assert ours.success_50 == exactly(theirs["success_at_0_5"])
    assert list(ours.success_curve) == exactly(theirs["success_curve"])
    assert list(ours.precision_curve) == exactly(theirs["precision_curve"])


@each_sequence
def test_each_frame_equals_got10k(sequence):
    truth, boxes = np.array(sequence["ground_truth"]), np.array(sequence["predicted"])
    assert overlaps(boxes, truth)[1:] == exactly(sequence["iou"][1:])
    assert np.hypot(*centre_offsets(boxes, truth).T)[1:] == exactly(sequence["centre_error"][1:])


@each_sequence
def test_each_sequence_equals_got10k(sequence):
    score = score_of(sequence)
    assert_equal(score, sequence)
    assert score.mean_iou == exactly(np.mean(sequence["iou"]))
    assert score.centre_error == exactly(np.mean(sequence["centre_error"]))


def test_sequences_weigh_equally_as_in_got10k():
    assert_equal(summarise([score_of(sequence) for sequence in GOLDEN["sequences"]]), GOLDEN["overall"])


@pytest.mark.skipif("USTRACK_REAL_DATA" not in os.environ, reason="needs USTRACK_REAL_DATA")
@pytest.mark.parametrize("tracker", ["MEEM", "MUSTer", "STRUCK"])
def test_published_scores_are_reproduced(tracker, capsys):
    folder = Path(os.environ["USTRACK_REAL_DATA"], "formats", "otb_real")
    assert main(["score", str(folder / "groundtruth"), str(folder / "results"), "--json"]) == 0
    ours = json.loads(capsys.readouterr().out)[tracker]
    published = json.loads((folder / "published" / f"{tracker}.json").read_text())
    assert ours["success_curve"] == exactly(published["successRateList"])
    assert ours["precision_curve"] == exactly(published["precisionList"])
    assert ours["auc"] == exactly(np.mean(published["successRateList"]))
