import zipfile

from playwright.sync_api import expect

from tests.formats.helpers import write_images
from tests.site.editor import Editor

TWO_TARGETS = "Frame;Class;X;Y;W;H\n0;nerve;10,5;20;30;40\n1;nerve;12;20;30;40\n0;artery;50;60;70;80\n"


def test_an_annotator_imports_over_a_drawn_box_and_exports_the_track_and_the_study(site, open_page, tmp_path):
    write_images(tmp_path / "dataset" / "clip" / "img", 4, size=(320, 240))
    (tmp_path / "dataset" / "clip" / "groundtruth.txt").write_text("1,2,30,40\n-\n-\n-")
    study = site.imported(tmp_path / "dataset")
    target = site.admin.get("/api/targets/", study=study["id"])["results"][0]["id"]
    page = open_page(site.invite("annotator", study))
    editor = Editor(page, f"{site.url}/targets/{target}/").without_fill()
    editor.draw([100, 100, 40, 40])

    editor.click("Import")
    dialog = page.get_by_role("dialog")

    def send(name, text):
        dialog.get_by_label("Annotation file").set_input_files(
            {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
        )
        dialog.get_by_role("button", name="Import").click()

    send("<b>bad.txt", "1,2,3,4\n1,2,3")
    expect(dialog.get_by_role("alert")).to_contain_text("<b>bad.txt, line 2")
    send("boxes.csv", TWO_TARGETS)
    for question, answer in [("has 2 tracks", "nerve"), ("Your track differs", "replace")]:
        dialog.get_by_label(question).select_option(answer)
        dialog.get_by_role("button", name="Import").click()
    expect(dialog).to_contain_text("Your track changed on 2")
    editor.click("Done")
    assert [mark["box"] for mark in editor.saved().values()] == [[10.5, 20, 30, 40], [12, 20, 30, 40]]
    assert editor.get(f"/api/my-tracks/{target}/revisions/1/")["marks"][0]["origin"] == "drawn"

    editor.click("Export")
    dialog.get_by_label("Format").select_option("otb")
    with page.expect_download() as download:
        editor.click("Download")
    assert download.value.suggested_filename == "clip-track-otb.txt"
    assert download.value.path().read_text() == "10.5,20,30,40\n12,20,30,40\n0,0,0,0\n0,0,0,0\n"
    expect(dialog).to_contain_text("2 unlabelled frames became absent")

    page.goto(f"{site.url}/studies/{study['id']}/")
    page.get_by_role("link", name="Export").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the zip").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        assert archive.read(f"{study['name']}/clip/groundtruth.txt") == b"1,2,30,40\n-\n-\n-\n"
