"""Each way of losing work, and that none of them does."""

from playwright.sync_api import expect

from tests.site.editor import Editor, blob_box, keyframes
from tests.site.editor import clip as clip
from tests.site.editor import open_editor as open_editor
from tests.site.install import wait_for

BOX, OTHER = [100, 80, 60, 40], [30, 150, 40, 40]
SAVES = "**/changes/*"


def another_tab(editor):
    return Editor(editor.page.context.new_page(), editor.url)


def drafts(editor):
    return editor.page.evaluate("Object.values(localStorage)")


def sign_in(editor, site, user_id):
    editor.page.context.clear_cookies()
    page = editor.page.context.new_page()
    page.goto(site.admin.post(f"/api/users/{user_id}/link/")["link"])
    page.get_by_role("button", name="Sign in").click()


def test_edits_in_a_closed_tab_come_back_and_are_filled(open_editor):
    editor = open_editor()
    editor.draw(blob_box(0))
    editor.saved()
    editor.go(20)
    editor.page.route("**/api/**", lambda route: route.abort())
    editor.draw(blob_box(20))
    editor.state_is("Not saved: no connection")
    editor.page.close()

    again = another_tab(editor)
    again.says("last edits")
    marks = again.saved()
    assert keyframes(marks) == {0: blob_box(0), 20: blob_box(20)}
    assert marks[10]["origin"] == "assisted"
    assert drafts(again) == []


def test_an_edit_made_while_leaving_reaches_the_server_without_a_second_visit(open_editor, site):
    editor = open_editor()
    editor.page.evaluate(
        """() => addEventListener("beforeunload", () => {
          document.dispatchEvent(new KeyboardEvent("keydown", { key: "o" }));
          for (let timer = setTimeout(() => {}); timer > 0; timer--) clearTimeout(timer);
        })"""
    )
    editor.page.goto(f"{site.url}/work/")
    wait_for(lambda: editor.get(f"/api/my-tracks/{editor.target}/")["marks"])
    again = Editor(editor.page, editor.url)
    again.says("last edits")
    assert keyframes(again.saved()) == {0: None}
    assert again.get(f"/api/my-tracks/{editor.target}/")["revision"] == 1


def test_edits_wait_out_a_dropped_network_and_a_lost_answer(open_editor):
    editor = open_editor()
    editor.page.context.set_offline(True)
    editor.draw(BOX)
    editor.state_is("Not saved: no connection")
    expect(editor.page.get_by_role("alert")).to_contain_text("kept in this browser")

    editor.page.route(
        SAVES, lambda route: (route.fetch(), route.abort(), editor.press("Shift+ArrowUp")), times=1
    )
    editor.page.context.set_offline(False)
    assert keyframes(editor.saved()) == {0: [100, 79, 60, 40]}
    assert editor.get(f"/api/my-tracks/{editor.target}/")["revision"] == 2


def test_edits_wait_out_a_server_restart(open_editor, site):
    editor = open_editor()
    editor.draw(blob_box(0))
    editor.go(10)
    site.install.stop()
    try:
        editor.draw(blob_box(10))
        editor.state_is("Not saved: no connection")
    finally:
        site.install.start()
    marks = editor.saved()
    assert keyframes(marks) == {0: blob_box(0), 10: blob_box(10)}
    assert marks[5]["origin"] == "assisted"


def test_edits_wait_for_their_own_author_to_sign_in_again(open_editor, site):
    editor = open_editor()
    author = editor.get(f"/api/my-tracks/{editor.target}/")["annotator"]
    editor.page.context.clear_cookies(name="sessionid")
    editor.draw(BOX)
    editor.state_is("Not saved: signed out")
    expect(editor.page.get_by_role("link", name="Sign in again")).to_be_visible()

    editor.page.context.new_page().goto(site.invite("annotator", editor.study))
    with editor.page.expect_response(SAVES) as refused:
        editor.press("Control+s")
    assert refused.value.status == 403
    somebody_else = another_tab(editor)
    assert somebody_else.saved() == {}
    expect(somebody_else.page.locator("#counts")).to_contain_text("60 unlabelled")

    sign_in(editor, site, author)
    assert keyframes(editor.saved()) == {0: BOX}


def test_two_tabs_get_a_choice_and_neither_version_is_lost(open_editor):
    one = open_editor().without_fill()
    two = another_tab(one).without_fill()
    one.draw(BOX, 1)
    one.saved()
    two.draw(OTHER, 2)
    expect(two.page.get_by_role("dialog")).to_contain_text("2 frames, from 1 to 2")
    two.press("Escape", "Escape", "Space")
    two.state_is("Not saved: choose a version")
    assert keyframes(one.saved()) == {1: BOX}
    two.click("Keep this tab's version")
    assert keyframes(two.saved()) == {2: OTHER}

    one.click("Approve")
    one.click("Use the other version")
    assert keyframes(one.saved()) == {2: OTHER}
    assert one.get(f"/api/references/?target={one.target}")["count"] == 0
    expect(one.page.locator("#frame-state")).to_contain_text("Unlabelled")
    one.press("Control+z")
    assert keyframes(one.saved()) == {1: BOX}


def test_a_draft_older_than_the_saved_track_gets_the_choice_too(open_editor):
    one = open_editor().without_fill()
    two = another_tab(one).without_fill()
    one.page.route(SAVES, lambda route: route.abort())
    one.draw(BOX, 1)
    one.state_is("Not saved: no connection")
    one.page.close()
    two.draw(OTHER, 2)
    two.saved()
    two.page.reload()
    two.click("Keep this tab's version")
    assert keyframes(two.saved()) == {1: BOX}


def test_an_earlier_revision_can_be_restored(open_editor):
    editor = open_editor().without_fill()
    for frame, box in [(3, BOX), (9, OTHER)]:
        editor.draw(box, frame)
        editor.saved()
    editor.page.reload()
    expect(editor.page.locator("#stage[data-frame]")).to_be_visible()
    editor.click("History")
    expect(editor.page.get_by_role("dialog")).to_contain_text("Box on frame 9")
    editor.click("Restore revision 1")
    editor.says("restored")
    assert list(editor.saved()) == [3]
    assert len(editor.get(f"/api/my-tracks/{editor.target}/revisions/2/")["marks"]) == 7
