"""`ustrack score`, on good input and bad."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.metrics.cases import BOX, run
from trackers.cli.main import main
from trackers.formats.results import write_result
from trackers.metrics.result import RunResult

EXACT, A_THIRD = "10,10,40,20\n", "30,10,40,20\n"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    """Sequences a and b with no video, and the results of two trackers."""
    monkeypatch.chdir(tmp_path)
    for name in "ab":
        for path, text in {
            f"data/{name}/groundtruth.txt": EXACT * 2,
            f"out/exact/{name}.txt": EXACT * 2,
            f"out/drifts/{name}.txt": EXACT + A_THIRD,
        }.items():
            Path(path).parent.mkdir(parents=True, exist_ok=True)
            Path(path).write_text(text)


@pytest.fixture
def score(capsys):
    def call(arguments="data out --json"):
        status = main(["score", *arguments.split()])
        out, err = capsys.readouterr()
        return status, json.loads(out) if out and "--json" in arguments else out, err

    return call


def test_trackers_are_listed_best_first(score):
    status, table, err = score("data out")
    assert (status, err) == (0, "")
    assert [line.split()[:2] for line in table.splitlines()] == [
        ["Tracker", "AUC"],
        ["exact", "0.952"],
        ["drifts", "0.643"],
    ]
    assert score()[1]["drifts"]["rmse_lateral"] == pytest.approx(200**0.5)


def test_one_trackers_folder_can_be_scored_alone(score):
    assert list(score("data out/drifts --json")[1]) == ["drifts"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [(None, "does not exist"), ("", "is empty"), (EXACT, "has 1 rows"), (EXACT + "1,2,oops,4", "line 2")],
)
def test_a_result_that_cannot_be_read_is_named_and_counts_as_failed(score, text, cause):
    path = Path("out/exact/b.txt")
    path.unlink() if text is None else path.write_text(text)
    status, scores, err = score()
    assert status == 1
    assert str(path) in err
    assert cause in err
    assert (scores["exact"]["failed"], scores["exact"]["mean_iou"], scores["drifts"]["failed"]) == (1, 0.5, 0)


def test_a_truth_that_cannot_be_read_is_left_out_for_every_tracker(score):
    Path("data/b/groundtruth.txt").write_text("10,10,0,20\n" * 2)
    status, scores, err = score()
    assert status == 1
    assert "groundtruth.txt, line 1" in err
    assert [row["targets"] for row in scores.values()] == [1, 1]


def test_a_recorded_failure_is_told_and_scored(score):
    write_result(Path("out/exact"), "a", RunResult.failure(2, "frame 1: out of memory"))
    status, scores, err = score()
    assert (status, scores["exact"]["failed"]) == (0, 1)
    assert "exact failed on a: frame 1: out of memory" in err


def test_runs_of_different_versions_are_not_passed_as_one_tracker(score):
    for sequence in "ab":
        write_result(Path("out/exact"), sequence, run(BOX, BOX), version=sequence)
    status, _, err = score()
    assert status == 1
    assert "differ in version" in err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("nowhere out", "nowhere does not exist"),
        ("data nowhere", "not a folder"),
        ("out out", "not a dataset"),
    ],
)
def test_a_wrong_folder_gets_a_plain_message(score, arguments, cause):
    status, out, err = score(arguments)
    assert (status, out) == (1, "")
    assert cause in err


def test_an_empty_results_folder_says_what_was_expected(score):
    shutil.rmtree("out")
    Path("out").mkdir()
    assert "has no results" in score()[2]


def test_scoring_loads_no_heavy_library():
    program = "import sys; from ustrack_web.cli import main; main(); print(*sys.modules)"
    output = subprocess.check_output([sys.executable, "-c", program, "score", "data", "out"], text=True)
    assert "0.952" in output
    assert not {"django", "torch", "cv2", "av", "scipy", "plotly", "pydicom"} & set(output.split())
