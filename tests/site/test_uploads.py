"""Uploads, ingested by the real worker."""

import cv2
import numpy as np

from trackers.scans.reading import open_scan


def test_an_upload_becomes_a_scan_with_the_files_frames_and_not_its_name(site, small_dataset):
    video = next(small_dataset.glob("*/video.mp4"))

    upload = site.admin.upload(video, site.new_study()["id"])

    assert (upload["status"], upload["file_name"]) == ("done", "")
    assert site.admin.get(f"/api/scans/{upload['scan']}/")["frames"] == 20
    png = site.admin.request("GET", f"/api/scans/{upload['scan']}/frames/7/").content
    served = cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_UNCHANGED)
    assert np.array_equal(served, list(open_scan(video).frames())[7].image)


def test_a_file_that_is_no_scan_is_named_and_leaves_no_scan(site, tmp_path):
    (tmp_path / "holiday.mp4").write_text("not a video")
    study = site.new_study()["id"]

    upload = site.admin.upload(tmp_path / "holiday.mp4", study)

    assert upload["status"] == "failed"
    assert "holiday.mp4" in upload["error"]
    assert str(site.install.home) not in upload["error"]
    assert site.admin.get("/api/scans/", study=study)["count"] == 0
    assert site.admin.get("/api/patients/", study=study)["count"] == 0


def test_a_file_uploaded_twice_is_recognised(site, small_dataset):
    video = next(small_dataset.glob("*/video.mp4"))
    study = site.new_study()["id"]
    site.admin.upload(video, study)

    assert "already in this study" in site.admin.upload(video, study, patient="p2")["error"]
