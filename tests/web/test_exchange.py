"""One target's annotation, into and out of the site."""

import io
import json
import zipfile

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.web import factories
from trackers.formats.registry import FORMATS
from ustrack_web.annotations.models import ExpertTrack
from ustrack_web.annotations.tracks import save_changes, track_by

DRAWN = {"frame": 1, "label": "visible", "origin": "drawn", "box": [5, 5, 9, 9]}
LATER = DRAWN | {"frame": 5}
TABLE = "frame,x,y,w,h\n0,1,2,3,4\n1,2,2,3,4\n2,nan,nan,nan,nan"


@pytest.fixture
def target(study):
    return factories.target(study)


@pytest.fixture
def client(study):
    return factories.client("annotator", study)


def send(client, target, content, name="boxes.csv", **fields):
    file = SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)
    return client.post(f"/api/my-tracks/{target.pk}/import/", {"file": file, **fields}, format="multipart")


def boxes(client, target):
    return {mark["frame"]: mark.get("box") for mark in track_by(client.user, target).marks}


@pytest.mark.parametrize("name", FORMATS)
def test_an_exported_reference_imports_as_the_same_track(client, target, name):
    reference = target.references.get()
    download = client.get(f"/api/references/{reference.pk}/export/?to={name}")
    assert download["Content-Disposition"].startswith("attachment")
    answer = send(client, target, download.content).json()
    assert (answer["visible"], answer["changed"], answer["revision"]) == (6, 6, 1)
    np.testing.assert_allclose(track_by(client.user, target).track.boxes, reference.track.boxes, atol=1e-9)
    assert send(client, target, download.content).json()["changed"] == 0
    assert target.references.count() == 1


def test_an_export_says_what_the_format_cannot_hold(client, target):
    url = f"/api/my-tracks/{target.pk}/export/"
    assert "nothing to export" in client.get(url).json()["detail"]
    save_changes(client.user, target, 0, [DRAWN])
    assert json.loads(client.get(url)["Ustrack-Notes"]) == []
    download = client.get(url, {"to": "got10k"})
    assert "5 unlabelled frames became absent" in json.loads(download["Ustrack-Notes"])[0]
    assert zipfile.ZipFile(io.BytesIO(download.content)).read("absence.label") == b"1\n0\n1\n1\n1\n1\n"
    assert client.get(url, {"to": "pdf"}).status_code == 400


def test_earlier_work_is_replaced_only_when_asked_and_stays_in_the_history(client, target):
    save_changes(client.user, target, 0, [DRAWN, LATER])
    asked = send(client, target, TABLE)
    assert (asked.status_code, asked.json()["field"]) == (400, "existing")
    assert track_by(client.user, target).revision == 1

    send(client, target, TABLE, existing="keep")
    assert boxes(client, target) == {0: [1, 2, 3, 4], 1: DRAWN["box"], 2: None, 5: DRAWN["box"]}
    send(client, target, TABLE, existing="replace", name="Jane Doe.csv")
    assert boxes(client, target) == {0: [1, 2, 3, 4], 1: [2, 2, 3, 4], 2: None}

    url = f"/api/my-tracks/{target.pk}/revisions/"
    assert client.get(f"{url}1/").json()["marks"] == [DRAWN, LATER]
    assert client.get(url).json()["results"][0]["summary"] == "Import from CSV with a header"


def test_an_imported_absence_ends_where_the_file_ends_it(client, target):
    send(client, target, TABLE)
    assert track_by(client.user, target).marks[2]["ends_absence"]


def test_a_question_comes_with_its_choices(client, target):
    rows = "1,3,5,6,7,8,1\n1,4,5,6,7,9,1"
    asked = send(client, target, rows).json()
    assert (asked["field"], [choice["value"] for choice in asked["choices"]]) == ("track", ["3", "4"])
    send(client, target, rows, track="4", format="")
    assert boxes(client, target)[0] == [5, 6, 7, 9]


def test_files_that_go_together_are_sent_together(client, target):
    texts = {"absence.label": b"1\n" * 5 + b"0", "groundtruth.txt": b"1,2,3,4\n" * 6}
    files = [SimpleUploadedFile(name, text) for name, text in texts.items()]
    answer = client.post(f"/api/my-tracks/{target.pk}/import/", {"file": files}, format="multipart").json()
    assert (answer["format"], answer["absent"]) == ("got10k", 5)


@pytest.mark.parametrize(
    ("content", "fields", "status", "message"),
    [
        ("", {}, 400, "boxes.csv is empty"),
        ("1,2,3,4", {}, 400, "boxes.csv has 1 rows, but the scan has 6 frames"),
        ("frame,x,y,w,h\n0,1,2,3,4\n3,64,2,3,4", {}, 400, "frame 3 is outside the 64x48 frame"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><annotations/>', {}, 400, "XML entities"),
        (TABLE, {"revision": 4}, 409, "has changed"),
        (TABLE, {"annotator": 0}, 403, "Somebody else"),
    ],
)
def test_a_refused_import_leaves_nothing(client, target, content, fields, status, message):
    response = send(client, target, content, **fields)
    assert response.status_code == status
    assert message in response.json()["detail"]
    assert not ExpertTrack.objects.exists()


def test_too_large_an_upload_is_refused(client, target, monkeypatch):
    monkeypatch.setattr("trackers.formats.files.MAX_TEXT_BYTES", 10)
    assert "the limit for annotations" in send(client, target, TABLE).json()["detail"]


def test_a_blind_annotator_gets_no_reference_by_any_export(study, client, target):
    people = [client.user.pk, factories.user("annotator", study).pk]
    assigned = factories.client("administrator").post(
        "/api/assignments/", {"targets": [target.pk], "annotators": people}
    )
    assert assigned.status_code < 300
    assert client.get(f"/api/references/{target.references.get().pk}/export/").status_code == 404
    assert client.get(f"/api/studies/{study.pk}/export/").status_code == 400
