"""From an empty install to a leaderboard, in Chromium, with the real workers."""

import re

import pytest
from playwright.sync_api import expect

from tests.site.install import Install, Site

DROP = """([bytes, name]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
  document.querySelector(".drop").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def drag(page, start, end):
    """Between two places given as shares of the stage."""
    stage = page.locator("#stage").bounding_box()
    for (x, y), press in [(start, page.mouse.down), (end, page.mouse.up)]:
        page.mouse.move(stage["x"] + x * stage["width"], stage["y"] + y * stage["height"], steps=3)
        press()


def step(page, frames):
    for _ in range(frames):
        shown = int(page.locator("#frame").input_value())
        page.keyboard.press("f")
        expect(page.locator("#frame")).to_have_value(str(shown + 1))


def drop(page, video, name):
    page.wait_for_url(re.compile(r"studies/\d+/"))
    page.evaluate(DROP, [list(video.read_bytes()), name])


def actions_to_a_first_box(page, video, patient, structure):
    """From a study's page. An action is a click, a drop, a drag, or typing in one field."""

    def draw():
        expect(page.locator("#stage[data-frame]")).to_be_visible()
        drag(page, (0.4, 0.35), (0.6, 0.6))

    return [
        lambda: drop(page, video, f"{patient}.mp4"),
        lambda: page.get_by_label("Patient", exact=True).fill(patient),
        lambda: page.get_by_label("Structure", exact=True).fill(structure),
        page.get_by_role("button", name="Confirm and annotate").click,
        draw,
    ]


def finish_track(page):
    step(page, 5)
    drag(page, (0.5, 0.5), (0.52, 0.5))
    step(page, 1)
    page.keyboard.press("o")
    expect(page.locator("#counts")).to_contain_text("4 assisted")
    page.get_by_role("button", name="Approve").click()
    expect(page.locator("#notice")).to_contain_text("Approved as reference 1.")


@pytest.fixture
def install(tmp_path):
    with Install(tmp_path) as empty:
        yield empty


def test_from_an_empty_install_an_expert_annotates_and_a_researcher_ranks(install, open_page, small_dataset):
    videos = sorted(small_dataset.glob("*/video.mp4"))
    expert = open_page("about:blank")
    first_actions = [
        lambda: expert.goto(install.link),
        expert.get_by_role("button", name="Create study").click,
        *actions_to_a_first_box(expert, videos[0], "p0", "carotid artery"),
    ]
    assert len(first_actions) <= 7
    with expert.expect_response(re.compile("/changes/"), timeout=120_000) as saving:
        for act in first_actions:
            act()
    assert saving.value.json() == {"revision": 1}
    finish_track(expert)

    expert.get_by_role("link", name="First study").click()
    for act in actions_to_a_first_box(expert, videos[1], "p1", "median nerve"):
        act()
    finish_track(expert)

    install.link = install.run("link", "--port", install.port).stdout.strip()
    site = Site(install)
    (study,) = site.admin.get("/api/studies/")["results"]
    researcher = open_page(site.invite("researcher", study))
    researcher.get_by_role("link", name="Benchmarks").click()
    researcher.get_by_label("Name").fill("First try")
    researcher.get_by_role("button", name="Create benchmark").click()
    researcher.wait_for_url(re.compile(r"benchmarks/\d+/"))
    for tracker in ["static", "sono"]:
        researcher.locator(f"[value={tracker}]").check()
    researcher.get_by_role("button", name="Run", exact=True).click()
    expect(researcher.get_by_text("2 done")).to_have_count(2)

    researcher.get_by_role("link", name="Leaderboard").click()
    expect(
        researcher.locator("#ranking").get_by_role("link", name=re.compile("^(sono|static)$"))
    ).to_have_count(2)
    for plot in ["success", "precision"]:
        expect(researcher.locator(f"#{plot} .scatterlayer .trace")).to_have_count(2)
    researcher.get_by_label("Structure").select_option("median nerve")
    expect(researcher.get_by_text("1 target of 1 open patient")).to_be_visible()
    researcher.get_by_label("Patient").select_option(label="p0")
    expect(researcher.get_by_text("No target matches")).to_be_visible()


def test_the_api_page_lists_the_endpoints(site, open_page):
    page = open_page(site.invite("researcher"))
    page.get_by_role("link", name="API").click()
    expect(page.get_by_role("link", name="/api/benchmarks/{id}/leaderboard/", exact=True)).to_be_visible()
