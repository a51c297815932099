"""The assist, through the editor and the real interactive worker."""

import pytest
from playwright.sync_api import expect

from tests.site.editor import blob_box, keyframes
from tests.site.editor import clip as clip
from tests.site.editor import open_editor as open_editor
from tests.site.install import wait_for


def follows_the_patch(marks, frames):
    return all(marks[frame]["box"] == pytest.approx(blob_box(frame), abs=2) for frame in frames)


def test_guided_fill_follows_the_target_and_redoes_only_the_stretches_beside_an_edit(open_editor, site):
    editor = open_editor()
    for frame in [0, 38, 50]:
        editor.draw(blob_box(frame), frame)
    before = editor.saved()
    assert list(before) == list(range(51))
    assert list(keyframes(before)) == [0, 38, 50]
    assert follows_the_patch(before, range(51))
    assert (before[19]["origin"], before[19]["assisted_by"]) == ("assisted", ["sono"])

    editor.press(*["Shift+ArrowDown"] * 8)
    after = editor.saved()
    assert [frame for frame in after if after[frame] != before[frame]] == list(range(39, 51))
    assert not any("provisional" in mark for mark in after.values())

    editor.press("u")
    editor.shows(max(after, key=lambda frame: after[frame].get("doubt", 0)))
    assert int(editor.page.locator("#frame").input_value()) in range(39, 50)
    editor.click("Approve")
    editor.says("Approved")
    assert site.admin.get("/api/references/", target=editor.target)["results"][0]["assisted_by"] == ["sono"]


def test_a_late_answer_never_overwrites_a_newer_edit(open_editor, site):
    editor = open_editor()
    held = []
    editor.page.route("**/api/assists/*/", lambda route: held.append(route), times=1)
    editor.draw(blob_box(0))
    editor.draw(blob_box(30), 30)
    editor.draw([20, 60, 30, 30], 10)
    editor.go(20)
    editor.press("o")
    wait_for(lambda: held and editor.get(held[0].request.url)["status"] == "done")
    held[0].continue_()
    marks = editor.saved()
    assert keyframes(marks) == {0: blob_box(0), 10: [20, 60, 30, 30], 20: None, 30: blob_box(30)}
    assert {marks[frame]["label"] for frame in range(20, 30)} == {"absent"}


def test_the_tracker_carries_a_box_forward_until_stopped_and_goes_on_after_a_correction(open_editor):
    editor = open_editor()
    editor.draw(blob_box(5), 5)
    editor.page.evaluate(
        """() => new MutationObserver(([{ target }]) => {
          const stop = new KeyboardEvent("keydown", { key: "t" });
          if (target.dataset.frame === "15") document.dispatchEvent(stop);
        }).observe(document.getElementById("stage"), { attributeFilter: ["data-frame"] })"""
    )
    editor.page.evaluate("document.body.focus()")
    editor.press("t")
    editor.shows(15)
    expect(editor.page.get_by_role("button", name="Track forward")).to_be_visible()
    assert list(editor.saved()) == list(range(5, 16))

    editor.go(16)
    editor.draw(blob_box(16))
    editor.click("Track forward")
    editor.shows(59)
    marks = editor.saved()
    assert list(keyframes(marks)) == [5, 16]
    assert follows_the_patch(marks, range(5, 60))
    editor.press("Control+z")
    assert list(editor.saved()) == list(range(5, 17))
