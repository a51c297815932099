"""From a dropped video to a leaderboard, in Chromium, with the real workers."""

import re

from playwright.sync_api import expect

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


def test_an_expert_annotates_and_a_researcher_ranks_trackers(site, open_page, small_dataset):
    study = site.new_study()
    videos = sorted(small_dataset.glob("*/video.mp4"))

    expert = open_page(site.invite("annotator", study))
    expert.get_by_role("link", name=study["name"]).click()
    expert.wait_for_load_state()
    for number, structure in enumerate(["carotid artery", "median nerve"]):
        expert.evaluate(DROP, [list(videos[number].read_bytes()), f"clip{number}.mp4"])
        expert.get_by_label("Patient", exact=True).nth(number).fill(f"p{number}")
        expert.get_by_label("Structure", exact=True).nth(number).fill(structure)
    expert.get_by_role("button", name="Upload").click()
    expect(expert.get_by_text("no reference yet")).to_have_count(2)

    for structure in ["carotid artery", "median nerve"]:
        expert.goto(f"{site.url}/studies/{study['id']}/")
        expert.get_by_role("link", name=structure).click()
        expect(expert.locator("#save-state")).to_have_text("Saved")
        expect(expert.locator("#frame")).to_have_value("0")
        drag(expert, (0.4, 0.35), (0.6, 0.6))
        step(expert, 5)
        drag(expert, (0.5, 0.5), (0.52, 0.5))
        step(expert, 1)
        expert.keyboard.press("o")
        expect(expert.locator("#save-state")).to_have_text("Saved")
        with expert.expect_response(re.compile("approve")):
            expert.get_by_role("button", name="Approve").click()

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
    expect(page.get_by_text("/api/benchmarks/{id}/leaderboard/")).to_be_visible()
