"""A researcher's way from a file to the leaderboard, in the browser and on the command line."""

import pytest
from playwright.sync_api import expect

from tests.running.conftest import confined  # noqa: F401 (it skips these tests where nothing can confine)
from tests.site.install import Client, wait_for
from trackers.cli.main import main

pytestmark = pytest.mark.usefixtures("confined")


@pytest.fixture(scope="module")
def study(site, small_dataset):
    return site.imported(small_dataset)


@pytest.fixture
def benchmark(site, study, request):
    return site.admin.post("/api/benchmarks/", name=request.node.name[:30], studies=[study["id"]])


@pytest.fixture
def mine(tmp_path):
    main(["plugin", "new", str(tmp_path / "mine")])
    return tmp_path / "mine"


def test_the_worker_proves_its_confinement_as_it_starts(site):
    [worker] = wait_for(lambda: site.admin.get("/api/status/")["confinement"])
    assert worker["problem"] == ""


def test_from_upload_to_leaderboard_row(site, study, benchmark, mine, open_page):
    page = open_page(site.invite("researcher", study))
    page.get_by_role("link", name="Submissions").click()
    page.get_by_label("Or a folder").set_input_files(mine)
    page.get_by_label(benchmark["name"]).check()
    page.get_by_role("button", name="Submit").click()

    expect(page.get_by_text("passed")).to_be_visible()
    expect(page.get_by_text("4 done")).to_be_visible()
    page.get_by_role("link", name=benchmark["name"]).last.click()
    page.get_by_label("radius").fill("0,5")
    page.get_by_role("button", name="Run on").click()
    expect(page.get_by_role("alert")).to_contain_text("radius must be a whole number")
    page.get_by_label("radius").fill("3, 5")
    page.get_by_role("button", name="Run on").click()
    expect(page.get_by_text("4 done")).to_have_count(3)

    page.get_by_role("link", name="Leaderboard").click()
    expect(page.locator("#ranking").get_by_role("link", name="mine@researcher")).to_have_count(3)


def test_results_are_uploaded_in_the_browser(site, study, benchmark, small_dataset, open_page):
    files = [
        {"name": f"{truth.parent.name}.txt", "mimeType": "text/plain", "buffer": truth.read_bytes()}
        for truth in small_dataset.glob("*/groundtruth.txt")
    ]
    page = open_page(site.invite("researcher", study))
    page.goto(f"{site.url}/benchmarks/{benchmark['id']}/")
    page.get_by_label("Tracker's name").fill("copied")
    page.get_by_label("Result files").set_input_files(files)
    page.get_by_role("button", name="Upload").click()
    page.wait_for_url("**/leaderboard/")
    expect(page.get_by_text("copied@researcher").first).to_be_visible()


def test_submitting_on_the_command_line(site, study, benchmark, mine, capsys, monkeypatch):
    researcher = Client(site.invite("researcher", study))
    monkeypatch.setenv("USTRACK_TOKEN", researcher.post("/api/tokens/", name="laptop")["token"])
    monkeypatch.setenv("no_proxy", "*")
    command = ["plugin", "submit", str(mine), "--url", site.url, "--benchmark", benchmark["name"]]

    assert main(command) == 0
    assert "4 done" in capsys.readouterr().out
    [row] = site.finished_leaderboard(benchmark["id"])["rows"]
    assert row["auc"] > 0.6

    (mine / "tracker.py").write_text("import no_such_package")
    assert main(command) == 1
    assert "The package no_such_package is not installed" in capsys.readouterr().out
    assert main([*command, "--token", "wrong"]) == 1
    assert "token is unknown" in capsys.readouterr().err
