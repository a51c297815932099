"""Imports and benchmarks, carried out by the real workers."""

import json
import shutil

import pytest

from tests.site.install import wait_for

UNTIMED = ["auc", "precision_20", "mean_iou", "rmse_total", "rmse_total_mm", "long_term_f", "success_curve"]


@pytest.fixture
def study(site, small_dataset):
    return site.imported(small_dataset)


def test_the_leaderboard_equals_the_command_lines_scores(site, study, small_dataset, tmp_path):
    entries = site.enter(study, "static", "ncc", "sono")
    site.install.run("eval", small_dataset, "--tracker", "static", "ncc", "sono", "--out", tmp_path)
    offline = json.loads(site.install.run("score", small_dataset, tmp_path, "--json").stdout)

    rows = site.finished_leaderboard(entries[0]["benchmark"])["rows"]

    assert len(rows) == 3
    for row in rows:
        for measure in UNTIMED:
            assert row[measure] == pytest.approx(offline[row["name"]][measure], abs=1e-12)


def test_a_failing_tracker_scores_zero_and_the_others_go_on(site, study):
    failing, _ = site.enter(study, "raises", "static")

    static, raises = site.finished_leaderboard(failing["benchmark"])["rows"]

    assert (raises["name"], raises["auc"], raises["failed"]) == ("raises", 0, 4)
    assert static["failed"] == 0
    run = site.admin.get(f"/api/entries/{failing['id']}/runs/")["results"][0]
    assert "frame 1" in run["error"]
    assert "lost the nerve" in run["error"]
    assert "&lt;b&gt;starting" in site.admin.request("GET", f"/entries/{failing['id']}/").text


def test_runs_show_progress_and_can_be_cancelled_and_retried(site, study):
    [entry] = site.enter(study, "slow")
    url = f"/api/entries/{entry['id']}"
    wait_for(lambda: any(0 < run["progress"] < 1 for run in site.admin.get(f"{url}/runs/")["results"]))

    site.admin.post(f"{url}/cancel/")
    counts = site.counts(entry)
    assert counts["cancelled"] > 0
    assert counts["cancelled"] + counts["done"] == 4
    assert not site.admin.get(f"/api/benchmarks/{entry['benchmark']}/leaderboard/")["rows"]

    site.admin.post(f"{url}/retry/")
    assert site.finished_leaderboard(entry["benchmark"])["rows"][0]["targets"] == 4


def test_import_refuses_bad_sequences_by_name_and_keeps_nothing_of_them(site, small_dataset, tmp_path):
    dataset = shutil.copytree(small_dataset, tmp_path / "dataset")
    not_a_scan, too_short, outside, good = sorted(filter(lambda path: path.is_dir(), dataset.iterdir()))
    (not_a_scan / "video.mp4").write_text("notes")
    (too_short / "groundtruth.txt").write_text("1,1,9,9\n" * 19)
    (outside / "groundtruth.txt").write_text("900,900,9,9\n" * 20)
    for origins in dataset.glob("*/origin.txt"):
        origins.unlink()
    study = site.new_study()
    stores = set(site.install.home.glob("files/frames/*"))

    first = site.install.run("import", dataset, "--study", study["name"])
    again = site.install.run("import", dataset, "--study", study["name"])

    assert first.returncode == 1
    assert len(first.stderr.splitlines()) == 3
    assert all(folder.name in first.stderr for folder in [not_a_scan, too_short, outside])
    assert "1 already there" in again.stdout
    assert [scan["name"] for scan in site.admin.get("/api/scans/", study=study["id"])["results"]] == [
        good.name
    ]
    assert len(set(site.install.home.glob("files/frames/*")) - stores) == 1
