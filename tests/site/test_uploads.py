"""Uploads in Chromium, ingested by the real worker."""

import io
import re

import numpy as np
import PIL.Image
import pytest
from playwright.sync_api import expect

from tests.scans.files import dicom, number_on, numbered, region, save, write_images, write_video
from tests.scans.screens import screen


@pytest.fixture
def study(site):
    return site.new_study()


@pytest.fixture
def page(site, study, open_page):
    page = open_page(site.invite("annotator", study))
    page.goto(f"{site.url}/studies/{study['id']}/")
    return page


def frame_of(site, scan, index):
    return np.array(PIL.Image.open(io.BytesIO(site.admin.fetch(f"/api/scans/{scan['id']}/frames/{index}/"))))


def drag(page, start, end):
    """Between two pixels of a picture of 480 by 360."""
    box = page.locator("dialog[open] .shot").bounding_box()
    for (x, y), press in [(start, page.mouse.down), (end, page.mouse.up)]:
        page.mouse.move(box["x"] + x / 480 * box["width"], box["y"] + y / 360 * box["height"], steps=3)
        press()


def apply(page):
    page.get_by_role("button", name="Apply").click()
    expect(page.locator("dialog[open]")).to_have_count(0)


def test_an_uploader_adjusts_the_mask_measures_and_confirms(site, study, page, tmp_path):
    shown = screen(frames=10)
    doubtful = [region(box=(0, 0, 900, 700))]
    cine = save(dicom(shown.frames, SequenceOfUltrasoundRegions=doubtful), tmp_path / "<b>Jane Doe.dcm")
    page.get_by_label("files").set_input_files(cine)
    page.get_by_label("Patient", exact=True).fill("p1")
    page.get_by_label("Structure", exact=True).fill("median nerve")
    expect(page.get_by_role("heading", name="<b>Jane Doe.dcm")).to_be_visible()
    expect(page.get_by_text("scale is doubtful")).to_be_visible()
    expect(page.get_by_text("deletes the uploaded file")).to_be_visible()
    assert site.admin.get("/api/scans/", study=study["id"])["count"] == 0

    page.get_by_role("button", name="Adjust mask").click()
    drag(page, (220, 200), (260, 220))
    page.get_by_role("button", name="Add cover").click()
    page.keyboard.press("Delete")
    apply(page)
    page.get_by_role("button", name="Measure scale").click()
    drag(page, (30, 60), (30, 260))
    page.get_by_label("Length").fill("4,5")
    apply(page)
    page.reload()
    page.get_by_role("button", name="Confirm and annotate").click()
    page.wait_for_url(re.compile(r"/targets/\d+/"))

    (scan,) = site.admin.get("/api/scans/", study=study["id"])["results"]
    assert scan["mm_per_px_y"] == pytest.approx(45 / 200, rel=0.01)
    stored, plain = frame_of(site, scan, 7), shown.frames[7]
    assert not stored[shown.writing].any()
    assert not stored[202:218, 222:258].any()
    assert np.array_equal(stored[120:198, 200:280], plain[120:198, 200:280])
    assert not [path for path in site.install.home.rglob("*") if path.is_file() and holds_name(path)]


def holds_name(path):
    """The database's own files too."""
    try:
        return b"Jane Doe" in path.read_bytes()
    except FileNotFoundError:
        return False


def test_a_folder_of_mixed_scans_with_a_sheet_is_confirmed_as_a_batch(site, study, page, tmp_path):
    folder = tmp_path / "clinic"
    write_images(folder / "images", numbered(11))
    (folder / "images" / "._frame1.png").write_bytes(b"litter")
    for number, image in enumerate(numbered(3)):
        save(dicom([image], PatientID="4711", InstanceNumber=number), folder / "export" / f"IM{number}")
    save(dicom(numbered(5), PatientID="4711"), folder / "export" / "CINE")
    whole = write_video(folder / "whole.avi", numbered(7), "mjpeg", "yuvj420p").read_bytes()
    (folder / "cut.avi").write_bytes(whole[:-4000])
    (folder / "list.csv").write_text("file;patient;structure\nimages;p1;sciatic nerve\nwhole.avi;p2;vein\n")

    page.get_by_label("a folder").set_input_files(folder)

    expect(page.get_by_text("list.csv filled in 2 of 5")).to_be_visible()
    expect(page.get_by_role("alert")).to_contain_text("clinic/cut.avi is damaged or cut short at frame")
    expect(page.get_by_role("button", name="Confirm all 4")).to_be_visible()
    page.get_by_role("form", name="cut.avi").get_by_role("button", name="Discard").click()
    page.get_by_role("form", name="CINE").get_by_label("Structure").fill("median nerve")
    page.get_by_role("form", name="CINE").get_by_role("button", name="Adjust mask").click()
    page.get_by_role("button", name="Keep everything").click()
    page.get_by_role("checkbox", name="Also for the 3 other").check()
    apply(page)
    page.get_by_role("button", name="Confirm all 4").click()
    expect(page.locator("#scans").get_by_text("no reference yet")).to_have_count(4)

    scans = {scan["frames"]: scan for scan in site.admin.get("/api/scans/", study=study["id"])["results"]}
    assert {count: number_on(frame_of(site, scan, count - 1)) for count, scan in scans.items()} == {
        count: count - 1 for count in (3, 5, 7, 11)
    }
    assert scans[3]["patient"] == scans[5]["patient"] != scans[7]["patient"]

    page.get_by_role("button", name="Set scale").first.click()
    page.get_by_label("Length").fill("3.84")
    apply(page)
    expect(page.get_by_role("cell", name="1.000")).to_be_visible()


def test_a_file_that_is_no_scan_is_named_and_leaves_no_scan(site, study, tmp_path):
    (tmp_path / "holiday.mp4").write_text("not a video")

    upload = site.admin.upload(tmp_path / "holiday.mp4", study["id"])

    assert upload["error"].startswith("holiday.mp4 is not a scan")
    assert site.admin.get("/api/patients/", study=study["id"])["count"] == 0
