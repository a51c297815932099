"""`ustrack report`, on good input and bad."""

import base64
import json
import re
from pathlib import Path

import cv2
import numpy as np
import pytest

from tests.metrics.cases import BOX, moved, run
from trackers.cli.main import main
from trackers.formats.results import write_result
from trackers.report.styles import REFERENCE_COLOUR

NAMES = [f"clip{number}" for number in range(6)]


def write_index(split="open"):
    rows = [
        f"{name},person{number},median nerve,{split},{'even' * (number % 2 == 0)}\n"
        for number, name in enumerate(NAMES)
    ]
    Path("data/scans.csv").write_text("sequence,patient,structure,split,tags\n" + "".join(rows))


def write_runs(folder, shift, **settings):
    for name in NAMES:
        write_result(Path(folder), name, run(BOX, moved(shift)), **settings)


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in NAMES:
        Path("data", name).mkdir(parents=True)
        Path("data", name, "groundtruth.txt").write_text("10,10,40,20\n" * 2)
    write_index()
    write_runs("out/near", 0)
    write_runs("out/far", 20)


@pytest.fixture
def report(capsys):
    def call(arguments="out"):
        status = main(f"report data {arguments} --out report.html --tables tables".split())
        return status, capsys.readouterr().err

    return call


def ranking(measure):
    return {row["name"]: row[measure] for row in json.loads(Path("tables/ranking.json").read_text())["rows"]}


def page():
    return Path("report.html").read_text(encoding="utf-8").partition("</main>")[0]


def test_the_report_needs_no_video_and_holds_no_frame(report):
    assert report() == (0, "")
    assert ranking("mean_iou") == pytest.approx({"near": 1, "far": 2 / 3})
    assert "near is ahead of every other tracker" in page()
    assert not re.search(r'<img|(src|href)="(?!#|data:)', page())
    assert {path.suffix for path in Path("tables").glob("targets.*")} == {".csv", ".json", ".tex"}


def test_a_tracker_in_several_folders_is_averaged_over_its_seeds(report):
    write_runs("again/near", 20, seed=1)
    assert report("out again")[0] == 0
    assert (ranking("mean_iou")["near"], ranking("notes")["near"]) == (pytest.approx(5 / 6), ["2 seeds"])


@pytest.mark.parametrize("settings", [{"seed": 0}, {"seed": 1, "version": "newer"}])
def test_folders_that_are_not_seeds_of_one_tracker_are_refused(report, settings):
    write_runs("again/near", 20, **settings)
    assert "seed alone" in report("out again")[1]


def test_a_tracker_with_a_missing_run_is_listed_apart(report):
    Path("out/near/clip1.txt").unlink()
    assert report() == (1, "ustrack: near has 5 of 6 runs, so it is not ranked.\n")
    assert list(ranking("auc")) == ["far"]
    assert report("out --tag even") == (0, "")


def test_hidden_patients_are_shown_one_by_one_only_when_asked(report):
    write_index("hidden")
    assert report()[0] == 0
    assert "person" not in page() + "".join(path.read_text() for path in Path("tables").iterdir())
    for option in ("--patient person1", "--strips clip1"):
        assert "--show-hidden" in report(f"out {option}")[1]
    report("out --show-hidden")
    assert "person1" in page()


def test_a_strip_has_the_true_box_where_it_belongs(report):
    Path("data/clip1/img").mkdir()
    for frame in range(2):
        cv2.imwrite(f"data/clip1/img/{frame}.png", np.zeros((56, 112), np.uint8))
    write_runs("out/near", 30)
    assert report("out --strips clip1") == (0, "")
    png = base64.b64decode(re.search(r'image/png;base64,([^"]+)', page())[1])
    second = cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_COLOR_RGB)[:280, 578:].astype(int)
    rows, columns = np.nonzero(abs(second - list(bytes.fromhex(REFERENCE_COLOUR[1:]))).sum(axis=2) < 30)
    # Frames are drawn five times their size.
    assert [columns.min(), rows.min(), columns.max(), rows.max()] == pytest.approx([50, 50, 250, 150], abs=2)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("nowhere", "not a folder"),
        ("out --patient nobody", "no patient 'nobody'"),
        ("out --structure liver", "matches the filters"),
        ("out --strips other", "no such sequence"),
        ("out --strips clip1", "has no scan"),
    ],
)
def test_bad_input_gets_a_plain_message_and_no_file(report, arguments, cause):
    status, err = report(arguments)
    assert (status, cause in err, Path("report.html").exists()) == (1, True, False)
