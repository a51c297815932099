"""Two experts annotate blind, and a reviewer makes one reference of their tracks."""

from playwright.sync_api import expect

from tests.site.editor import Editor, add_target
from tests.site.editor import clip as clip


def test_two_experts_are_assigned_finish_blind_and_are_reviewed(site, open_page, clip):
    study = site.new_study()
    target = add_target(site, study, clip)
    scan = site.admin.get(f"/api/targets/{target}/")["scan"]
    site.admin.post("/api/targets/", scan=scan, structure="vein")
    pages = [open_page(site.invite("annotator", study)) for _ in range(2)]
    names = [page.locator("[href='/account/']").first.inner_text().split()[0] for page in pages]

    reviewer = open_page(site.invite("administrator"))
    reviewer.get_by_role("link", name="My work").click()
    reviewer.locator(f"[href='/studies/{study['id']}/assignments/']").click()
    reviewer.wait_for_load_state()
    for label in [*names, "All targets on this page"]:
        reviewer.get_by_label(label).check()
    reviewer.get_by_role("button", name="Assign").click()
    expect(reviewer.get_by_text("not begun")).to_have_count(4)

    drawings = [
        {0: [100, 80, 60, 40], 4: [100, 80, 60, 40]},
        {
            0: [104, 80, 60, 40],
            1: [104, 80, 60, 40],
            2: [150, 80, 60, 40],
            3: [200, 80, 60, 40],
            4: [104, 80, 60, 40],
        },
    ]
    for page, boxes in zip(pages, drawings, strict=True):
        page.get_by_role("link", name="My work").click()
        expect(page.get_by_text("assigned to you")).to_have_count(2)
        editor = Editor(
            page, site.url + page.get_by_text("Open the first").get_attribute("href")
        ).without_fill()
        expect(page.locator("#counts")).to_contain_text("60 unlabelled")
        expect(page.get_by_role("button", name="Approve")).to_have_count(0)
        for frame, box in boxes.items():
            editor.draw(box, frame)
        editor.click("Finish")
        editor.says("This is the next scan")
        expect(page.locator("[aria-current=page]")).to_have_text("vein")
    originals = site.admin.get(f"/api/reviews/{target}/")["tracks"]

    reviewer.goto(f"{site.url}/work/")
    expect(reviewer.locator(f"[href='/targets/{target}/review/']")).to_be_visible()
    review = Editor(reviewer, f"{site.url}/targets/{target}/review/")
    expect(reviewer.locator("#frame-state")).to_have_text("Overlap 0.88")
    review.click("Next disagreement")
    review.shows(3)
    expect(reviewer.locator("#frame-state")).to_have_text("Overlap 0.00")
    review.click(f"Use {names[0]}")
    reviewer.reload()
    expect(reviewer.locator("#ranges")).to_contain_text(f"2–3: {names[0]}")  # noqa: RUF001
    review.click("Approve")
    review.says("Approved as reference 1. Nothing else to review")

    (reference,) = site.admin.get("/api/references/", target=target)["results"]
    marks = site.admin.get(f"/api/references/{reference['id']}/")["marks"]
    assert [round(mark["box"][0], 1) for mark in marks] == [102, 102, 100, 100, 102]
    assert site.admin.get(f"/api/reviews/{target}/")["tracks"] == originals
