"""The editor in Chromium: the frame that is shown, and where a box ends up."""

import json
from fractions import Fraction

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.site.editor import BITS, READ_BARCODE, Editor, blob_box, keyframes, write_clip
from tests.site.editor import clip as clip
from tests.site.editor import open_editor as open_editor
from trackers.tracks.marks import check_marks

BOX = [100, 80, 60, 40]

# Compares picture and number before every repaint, which is every moment that a person can see.
WATCH = f"""size => {{
  window.seen = [];
  const look = () => {{ seen.push(({READ_BARCODE})(size)); requestAnimationFrame(look); }};
  look();
}}"""

# The bounds, on the canvas, of the pixels below the barcode that pass a test of their colour.
BOUNDS = """test => {
  const stage = document.getElementById("stage"), passes = new Function("r", "g", "b", `return ${test}`);
  const { data } = stage.getContext("2d").getImageData(0, 0, stage.width, stage.height);
  const bounds = [Infinity, Infinity, 0, 0];
  for (let y = Math.round(stage.height / 6); y < stage.height; y++) for (let x = 0; x < stage.width; x++) {
    const at = 4 * (y * stage.width + x);
    if (!passes(data[at], data[at + 1], data[at + 2])) continue;
    bounds.splice(0, 4, Math.min(bounds[0], x), Math.min(bounds[1], y), Math.max(bounds[2], x + 1), y + 1);
  }
  const { left, top } = stage.getBoundingClientRect();
  return bounds.map((side, index) => side / devicePixelRatio + (index % 2 ? top : left));
}"""
RANDOM_EDITS = """async () => {
  const edits = await import(document.querySelector("[href$='/keyframes.js']").href);
  const { withBox, withAbsenceToggled, withPinned, withoutKey } = edits;
  let seed = 1, marks = Array(12).fill(null);
  const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  const draw = (marks, at, rules) => withBox(marks, at, [below(40), below(30), 1 + below(24), 9], rules);
  return Array.from({ length: 1000 }, () => {
    const [before, frame] = [marks, below(12)];
    const edit = [draw, withAbsenceToggled, withPinned, withoutKey, withoutKey, withoutKey][below(6)];
    marks = edit(marks, frame, { width: 64, height: 48, guided: below(2) > 0 });
    return JSON.stringify([before, marks, frame]);
  }).join();
}"""
PATCH, OUTLINE = "r > 75 && Math.abs(r - b) < 10", "r > 200 && b < 120"


def is_round_the_patch(box, frame):
    """Enlarging the picture blurs each edge by half a pixel."""
    x, y, w, h = np.subtract(box, blob_box(frame))
    return np.abs([x, y, x + w, y + h]).max() < 0.8


@pytest.mark.parametrize(
    "timing", [{"rate": 20}, {"rate": "30000/1001"}, {"rate": 60, "variable": True}], ids=str
)
def test_the_picture_is_the_frame_named_in_every_step_seek_and_pause(open_editor, tmp_path, timing):
    editor = open_editor(write_clip(tmp_path / "clip.mp4", frames=40, **timing))
    for frame in [39, 7, 33, 0]:
        editor.go(frame)
        assert editor.barcode_and_number() == [frame, frame]
    editor.page.evaluate(WATCH, [*editor.size, BITS])
    for key, frame in [("f", 1), ("ArrowRight", 2), ("v", 12), ("d", 11), ("c", 1), ("ArrowLeft", 0)]:
        editor.press(key)
        editor.shows(frame)
        assert editor.barcode_and_number() == [frame, frame]
    editor.press("Space")
    expect(editor.page.locator("#frame")).not_to_have_value("0")
    editor.press("Space")
    expect(editor.page.get_by_role("button", name="Play")).to_be_visible()
    editor.press("Home")
    editor.shows(0)
    editor.press("Space")
    editor.shows(39)
    editor.page.wait_for_timeout(50)
    seen = editor.page.evaluate("seen")
    assert all(picture == number for picture, number in seen)
    assert {picture for picture, _ in seen} == set(range(40))


def test_a_box_drawn_round_what_is_seen_is_stored_in_the_frames_pixels(open_editor):
    editor = open_editor(device_scale_factor=1.5).without_fill()
    mouse = editor.page.mouse
    for frame in [0, 19]:
        editor.go(frame)
        editor.press("h")
        if frame:
            mouse.move(*editor.on_screen(200, 110))
            mouse.wheel(0, -400)
            editor.drag((100, 100), (90, 108), button="right")
        left, top, right, bottom = patch = editor.page.evaluate(BOUNDS, PATCH)
        mouse.move(right, bottom)
        mouse.down()
        mouse.move(left, top, steps=2)
        mouse.up()
        # The outline's corner handles reach 3 pixels beyond the box.
        outline = editor.page.evaluate(BOUNDS, OUTLINE)
        assert outline == pytest.approx(np.add(patch, [-3, -3, 3, 3]), abs=1.1)
    assert right - left > 200
    drawn = keyframes(editor.saved())
    assert list(drawn) == [0, 19]
    assert all(is_round_the_patch(box, frame) for frame, box in drawn.items())


def test_pixels_that_are_not_square_are_stretched_on_screen_only(open_editor, tmp_path):
    editor = open_editor(write_clip(tmp_path / "clip.mp4", frames=2, pixel_aspect=Fraction(3, 2)))
    left, top, right, bottom = editor.page.evaluate(BOUNDS, PATCH)
    assert (right - left) / (bottom - top) == pytest.approx(1.5 * 48 / 40, abs=0.05)
    editor.page.mouse.move(left, top)
    editor.page.mouse.down()
    editor.page.mouse.move(right, bottom, steps=2)
    editor.page.mouse.up()
    assert is_round_the_patch(editor.saved()[0]["box"], 0)


def test_an_edit_lands_on_the_frame_shown_while_another_is_late(open_editor):
    editor = open_editor()
    late = []
    editor.page.route("**/frames/30/", lambda route: late.append(route))
    editor.page.reload()
    editor.shows(0)
    editor.page.locator("#frame").fill("30")
    editor.press("Enter")
    expect(editor.page.locator("#loading")).to_be_visible()
    assert editor.barcode_and_number() == [0, 0]
    editor.drag((100, 80), (160, 120))
    late[-1].continue_()
    assert keyframes(editor.saved()) == {0: BOX}
    assert editor.barcode_and_number() == [0, 0]


def test_boxes_move_resize_and_nudge_and_stay_in_the_picture(open_editor):
    editor = open_editor().without_fill()
    editor.draw(BOX)
    editor.page.mouse.click(*editor.on_screen(20, 200))
    editor.drag((130, 100), (140, 95))
    editor.drag((170, 115), (180, 135))
    editor.press("Shift+ArrowLeft", "Shift+ArrowDown", "Control+Shift+ArrowRight")
    editor.go(1)
    editor.press("k")
    editor.drag((140, 100), (319, 100))
    editor.go(2)
    editor.page.mouse.move(*editor.on_screen(10, 50))
    editor.page.mouse.down()
    editor.page.mouse.move(*editor.on_screen(50, 90))
    editor.press("f", "Escape")
    editor.page.mouse.up()
    editor.shows(2)
    assert keyframes(editor.saved()) == {0: [109, 76, 71, 60], 1: [249, 76, 71, 60]}


def test_the_last_box_is_offered_on_later_frames_and_is_no_label_until_it_is_moved(open_editor):
    editor = open_editor().without_fill()
    editor.draw(BOX)
    editor.press("j")
    editor.shows(1)
    editor.go(2)
    assert list(editor.saved()) == [0]
    editor.drag((130, 100), (140, 105))
    editor.go(3)
    editor.drag((110, 85), (130, 95))
    assert keyframes(editor.saved()) == {0: BOX, 2: [110, 85, 60, 40], 3: [110, 85, 20, 10]}


def test_no_run_of_edits_harms_another_keyframe_or_makes_a_track_that_cannot_be_saved(open_editor):
    steps = json.loads(f"[{open_editor().page.evaluate(RANDOM_EDITS)}]")
    for before, after, frame in steps:
        check_marks(filter(None, after), 12, 64, 48)
        assert all(mark["frame"] == place for place, mark in enumerate(after) if mark)
        for place, mark in enumerate(before):
            if mark and mark["origin"] == "drawn" and place != frame and not mark.get("ends_absence"):
                assert after[place] == mark
        last_key = max((mark["frame"] for mark in after if mark and mark["origin"] == "drawn"), default=-1)
        assert not any(after[last_key + 1 :])
    assert sum(before != after for before, after, _ in steps) > 500


def test_keyframes_absence_and_undo_reach_the_reference_frame_for_frame(open_editor, site):
    editor = open_editor().without_fill()
    editor.draw([100, 80, 60, 40], 2)
    editor.draw([10, 50, 20, 20], 4)
    editor.draw([140, 80, 20, 40], 6)
    editor.press("e")
    editor.shows(4)
    editor.press("Delete")
    for frame in [7, 12, 9]:
        editor.go(frame)
        editor.press("o")
    editor.draw(BOX, 10)
    editor.draw(BOX, 30)
    editor.press("Control+z", "Control+z", "Control+y")
    editor.click("Approve")
    editor.says("Approved as reference 1.")

    (reference,) = site.admin.get("/api/references/", target=editor.target)["results"]
    rows = site.admin.request("GET", f"/api/references/{reference['id']}/export/?to=boxes").text.split()
    boxes = [f"{100 + step},80,{60 - step},40" for step in range(0, 50, 10)]
    assert rows == ["-"] * 2 + boxes + ["nan,nan,nan,nan"] * 3 + ["100,80,60,40"] + ["-"] * 49
    origins = [mark["origin"] for mark in site.admin.get(f"/api/references/{reference['id']}/")["marks"]]
    assert origins[:5] == ["drawn", "interpolated", "interpolated", "interpolated", "drawn"]


def test_a_finger_draws_and_two_fingers_zoom_without_drawing(open_editor):
    editor = open_editor(has_touch=True)
    session = editor.page.context.new_cdp_session(editor.page)

    def swipe(*fingers):
        for kind, end in [("touchStart", 0), ("touchMove", 1)]:
            points = [dict(zip("xy", editor.on_screen(*finger[end]), strict=True)) for finger in fingers]
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    swipe([(100, 80), (160, 120)])
    assert keyframes(editor.saved()) == {0: BOX}
    before = editor.page.evaluate(BOUNDS, OUTLINE)
    swipe([(140, 120), (130, 120)], [(180, 120), (190, 120)])
    after = editor.page.evaluate(BOUNDS, OUTLINE)
    assert (after[2] - after[0] - 6) / (before[2] - before[0] - 6) == pytest.approx(1.5, abs=0.03)
    assert keyframes(editor.saved()) == {0: BOX}


def test_a_pen_draws_while_the_hand_rests_on_the_screen(open_editor):
    editor = open_editor(has_touch=True)
    session = editor.page.context.new_cdp_session(editor.page)

    def place(x, y):
        return dict(zip("xy", editor.on_screen(x, y), strict=True))

    def pen(kind, x, y):
        held = {"pointerType": "pen", "button": "left", "buttons": int(kind != "mouseReleased")}
        session.send("Input.dispatchMouseEvent", {"type": kind, **place(x, y), **held})

    pen("mousePressed", 100, 80)
    session.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [place(250, 200)]})
    pen("mouseMoved", 160, 120)
    pen("mouseReleased", 160, 120)
    assert keyframes(editor.saved()) == {0: BOX}


def test_display_settings_links_and_a_second_target(open_editor):
    editor = open_editor()
    editor.draw(BOX, 12)
    editor.press("h")
    assert editor.page.evaluate(BOUNDS, OUTLINE)[0] == float("inf")
    patch = editor.page.evaluate(BOUNDS, PATCH)
    editor.page.get_by_label("Gamma").fill("1")
    assert editor.page.evaluate(BOUNDS, PATCH)[0] < patch[0] - 100
    editor.press("?")
    expect(editor.page.get_by_role("dialog", name="Keys")).to_contain_text("Start or end an absence")
    editor.press("Escape")
    editor.page.wait_for_url("**/#frame=12")

    editor.click("Add target")
    editor.page.get_by_label("Another structure").fill("<b>vein</b>")
    editor.click("Add")
    expect(editor.page.locator("[aria-current=page]")).to_have_text("<b>vein</b>")
    expect(editor.page.locator("#counts")).to_contain_text("60 unlabelled")
    Editor(editor.page, editor.url, frame=12).shows(12)
    expect(editor.page.locator("#frame-state")).to_have_text("Keyframe")


def test_a_researcher_sees_the_reference_and_cannot_change_it(open_editor, open_page, site):
    editor = open_editor()
    editor.draw(BOX)
    editor.click("Approve")
    editor.says("Approved")
    editor.shows(0)
    editor.draw([10, 60, 30, 30])
    editor.saved()

    visitor = Editor(open_page(site.invite("researcher", editor.study)), editor.url)
    visitor.drag((200, 150), (260, 200))
    visitor.press("Delete", "o")
    corners = [*visitor.on_screen(100, 80), *visitor.on_screen(160, 120)]
    assert visitor.page.evaluate(BOUNDS, OUTLINE) == pytest.approx(corners, abs=1.5)
    expect(visitor.page.get_by_role("button", name="Approve")).to_have_count(0)
