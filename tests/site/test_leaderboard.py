"""The leaderboard, its player and the offline report, in Chromium."""

import re

import av
import pytest
from PIL import Image
from playwright.sync_api import expect

TRACKERS = ["static", "ncc"]
PATIENCE_MS = 120_000
LINES = "#success .scatterlayer .trace"


@pytest.fixture(scope="module")
def benchmark(site, small_dataset):
    study = site.imported(small_dataset)
    pk = site.enter(study, *TRACKERS)[0]["benchmark"]
    site.finished_leaderboard(pk)
    return {"study": study, "url": f"{site.url}/benchmarks/{pk}/leaderboard/"}


@pytest.fixture
def page(site, benchmark, open_page):
    page = open_page(site.invite("administrator", benchmark["study"]))
    page.set_default_timeout(PATIENCE_MS)
    page.goto(benchmark["url"])
    expect(page.locator(LINES)).to_have_count(2)
    return page


def download(page, control):
    with page.expect_download() as saved:
        control.click()
    return saved.value.path()


def test_filters_and_chosen_trackers_stay_in_the_address_and_figures_can_be_saved(page):
    page.get_by_role("button", name="Rank", exact=True).dblclick()
    expect(page.locator("#ranking tbody th")).to_have_text(TRACKERS)
    page.locator(".chooser").get_by_label("static").uncheck()
    page.get_by_label("Structure").select_option("carotid artery")
    expect(page.get_by_text("2 targets of 2 open patients")).to_be_visible()
    expect(page.locator("#ranking tbody th")).to_have_text(TRACKERS)

    page.reload()
    expect(page.get_by_label("Structure")).to_have_value("carotid artery")
    expect(page.locator(LINES)).to_have_count(1)
    drawing = download(page, page.get_by_role("button", name="SVG").first).read_text()
    assert [word in drawing for word in ("ncc [0.", "simulated", "static")] == [True, True, False]
    assert Image.open(download(page, page.get_by_role("button", name="PNG").first)).size == (2560, 1600)
    page.go_back()
    expect(page.get_by_text("4 targets of 2 open patients")).to_be_visible()


def test_one_click_on_the_heat_map_opens_the_worst_frame_and_the_clip_can_be_saved(page):
    page.get_by_role("link", name="Patients").click()
    cells = page.locator("#heat-map .nsewdrag")
    expect(page.locator("#heat-map .hm")).to_be_visible()
    size = cells.bounding_box()
    cells.click(position={"x": size["width"] * 0.75, "y": size["height"] * 0.75}, delay=100, force=True)

    page.wait_for_url(re.compile(r"/targets/\d+/\?entry=\d+#frame=\d+"))
    worst = page.url.rpartition("=")[2]
    assert worst != "0"
    expect(page.locator("#stage")).to_have_attribute("data-frame", worst)
    expect(page.get_by_label("static")).to_be_checked()
    page.get_by_label("ncc").check()
    page.wait_for_url(re.compile(r"entry=\d+&entry=\d+"))
    with av.open(str(download(page, page.get_by_role("button", name="Save as MP4")))) as video:
        assert len(list(video.decode())) == 20

    page.go_back()
    page.get_by_role("button", name="Take a snapshot").click()
    page.wait_for_url(re.compile(r"/snapshots/\w+/"))
    expect(page.locator(LINES)).to_have_count(2)


def test_the_report_draws_every_figure_from_one_file(site, small_dataset, open_page, tmp_path):
    site.install.run("eval", small_dataset, "--tracker", *TRACKERS, "--out", tmp_path / "out")
    (tmp_path / "out" / "ncc").rename(tmp_path / "out" / "<b>$x$%{y}")
    site.install.run("report", small_dataset, tmp_path / "out", "--out", tmp_path / "report.html")

    page = open_page("about:blank", offline=True)
    page.goto((tmp_path / "report.html").as_uri(), timeout=PATIENCE_MS)

    expect(page.locator(".figure:has(.main-svg)")).to_have_count(8)
    expect(page.locator("#success .legendtext").first).to_contain_text("<b>$x$%{y} [0.")
    expect(page.locator(".comparer output")).to_contain_text("too few patients")
    page.get_by_label("With").select_option(index=0)
    expect(page.locator(".comparer output")).to_have_text("Choose two different trackers.")
    assert "Rank,Tracker,AUC" in download(page, page.locator("#ranking").get_by_text("CSV")).read_text()
