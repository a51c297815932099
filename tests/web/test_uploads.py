"""From a file to a scan through the API, with the worker's steps run here."""

import errno
import io
import shutil
from contextlib import nullcontext
from datetime import timedelta

import numpy as np
import openpyxl
import PIL.Image
import pytest
from django.conf import settings
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from tests.scans.files import dicom, numbered, region, save, write_video
from tests.web import factories
from trackers.scans.reading import open_scan
from ustrack_web.home import SCRATCH
from ustrack_web.jobs.lease import work
from ustrack_web.studies import files
from ustrack_web.studies.models import Patient, Scan, Upload
from ustrack_web.studies.signals import patient_deleting, scale_changed
from ustrack_web.studies.tasks import ingest_upload
from ustrack_web.studies.uploads import steps
from ustrack_web.studies.uploads.services import forget_abandoned

WHOLE = {"outline": [[0, 0], [96, 0], [96, 64], [0, 64]]}
READY = {"patient": "p1", "structure": "median nerve", "mask": WHOLE}


class Uploader:
    def __init__(self, study, folder):
        self.study, self.folder = study, folder
        self.client = factories.client("annotator", study)

    def send(self, name, data=b"not read", **fields):
        body = {"study": self.study.pk, "file": SimpleUploadedFile(name, data), **fields}
        response = self.client.post("/api/uploads/", body, format="multipart")
        assert response.status_code == 201, response.text
        return response.json()

    def worked(self, upload):
        ingest_upload.run(upload["id"])
        return self.client.get(f"/api/uploads/{upload['id']}/").json()

    def read(self, images=None, name="IM1", fields=None, **elements):
        path = save(dicom(numbered(40) if images is None else images, **elements), self.folder / "cine")
        return self.worked(self.send(name, path.read_bytes(), **fields or {}))

    def confirm(self, upload, **changes):
        return self.client.post(f"/api/uploads/{upload['id']}/confirm/", changes)

    def finish(self, upload, **changes):
        response = self.confirm(upload, **changes)
        assert response.status_code == 200, response.text
        return self.worked(upload)

    def sheet(self, data):
        body = {"study": self.study.pk, "file": SimpleUploadedFile("list", data)}
        return self.client.post("/api/uploads/sheet/", body, format="multipart")


@pytest.fixture
def uploader(study, tmp_path, settings):
    settings.MEDIA_ROOT = tmp_path / "files"
    return Uploader(study, tmp_path)


@pytest.fixture
def in_process(monkeypatch):
    """Spares the tests that are not about decoding the start of a child process."""
    monkeypatch.setattr(steps, "open_guarded", lambda path, name, _: nullcontext(open_scan(path, name)))


def stored_files():
    return [path for path in settings.MEDIA_ROOT.rglob("*") if path.is_file() and path.parent.name != "keys"]


def stored_folders():
    return {str(path.parent.relative_to(settings.MEDIA_ROOT)) for path in stored_files()}


def test_after_confirming_only_masked_frames_exist_and_no_identity(uploader):
    identity = {"PatientID": "MRN-4711", "PatientName": "Doe^Jane", "StudyDate": "20190402"}
    upload = uploader.read(name="Jane Doe.dcm", Manufacturer="Acme", **identity)
    assert (upload["status"], upload["file_name"]) == ("unconfirmed", "Jane Doe.dcm")
    assert not Scan.objects.exists()
    assert not Patient.objects.exists()
    rows = str(list(Upload.objects.values()))

    mask = {"outline": [[10, 5], [90, 5], [90, 60], [10, 60]], "covers": [[20, 20, 10, 5]]}
    upload = uploader.finish(upload, structure="median nerve", mask=mask)

    scan = Scan.objects.get()
    assert (upload["status"], upload["file_name"], scan.scanner) == ("done", "", "Acme")
    expected = np.zeros_like(numbered(40))
    expected[:, 5:60, 10:90] = numbered(40)[:, 5:60, 10:90]
    expected[:, 20:25, 20:30] = 0
    assert np.array_equal(list(files.frames_of(scan).images()), expected)
    assert stored_folders() == {scan.store}
    assert not list(SCRATCH.glob("upload-*"))
    assert uploader.client.get(f"/api/uploads/{upload['id']}/frames/0/").status_code == 404
    rows += str([list(model.objects.values()) for model in (Upload, Scan, Patient)])
    kept = rows.encode() + b"".join(path.read_bytes() for path in stored_files())
    assert [word for word in (b"MRN-4711", b"Jane", b"20190402") if word in kept] == []


def test_the_preview_shows_what_is_in_any_frame(uploader, in_process):
    upload = uploader.read()
    preview = uploader.client.get(f"/api/uploads/{upload['id']}/preview/").content
    assert np.array_equal(PIL.Image.open(io.BytesIO(preview)), numbered(40).max(axis=0))


def test_one_patients_scans_group_by_issuer_and_id_under_the_key(uploader, in_process):
    def patient(issuer, patient_id, **fields):
        return uploader.read(numbered(2), fields=fields, IssuerOfPatientID=issuer, PatientID=patient_id)[
            "patient"
        ]

    first = patient("North", "004711")
    assert patient("North", "004711") == first
    assert len({first, patient("South", "004711"), patient("North", "4712")}) == 3
    assert patient("North", "004711", patient="4711") == first
    assert patient("North", "004711", patient="volunteer\xa0 3") == "volunteer 3"
    shutil.rmtree(settings.MEDIA_ROOT / "keys")
    assert patient("North", "004711") != first


def test_a_placeholder_never_groups_and_we_ask(uploader, in_process):
    upload = uploader.read(PatientID="ANONYMOUS")
    assert "Give the patient a pseudonym" in uploader.confirm(upload, structure="median nerve").text
    assert "which structure" in uploader.confirm(upload, patient="p1").text
    assert not Upload.objects.get().confirmed


def test_a_doubtful_scale_is_asked_for_and_measured_on_the_ruler(uploader, in_process):
    upload = uploader.read(
        SequenceOfUltrasoundRegions=[region(box=(0, 0, 500, 400))], PixelAspectRatio=[1, 2]
    )
    assert upload["mm_per_px_x"] is None
    assert "does not fit" in upload["scale_doubt"]
    uploader.finish(upload, ruler={"start": [90, 5], "end": [90, 55], "millimetres": 20}, **READY)
    assert (Scan.objects.get().mm_per_px, Scan.objects.get().pixel_aspect) == ((0.8, 0.4), 2)


def test_a_files_scale_is_kept_and_can_be_changed_later(
    uploader, in_process, django_capture_on_commit_callbacks
):
    upload = uploader.finish(uploader.read(SequenceOfUltrasoundRegions=[region()]), **READY)
    assert Scan.objects.get().mm_per_px == (0.1, 0.2)
    heard = []

    def hear(scan, **_):
        heard.append(scan.mm_per_px)

    scale_changed.connect(hear)
    with django_capture_on_commit_callbacks(execute=True):
        for value in 0.3, 0.3, None:
            uploader.client.patch(
                f"/api/scans/{upload['scan']}/", {"mm_per_px_x": value, "mm_per_px_y": value}
            )
    assert heard == [(0.3, 0.3), None]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"mask": {"outline": [[0, 0], [9, 9]]}}, "at least 3"),
        ({"mask": {"covers": []}}, "required"),
        ({"mask": {"outline": [[0, 0], [9, "nan"], [0, 9]]}}, "valid number"),
        ({"mask": {**WHOLE, "covers": [[9, 9, -5, 5]]}}, "above 0"),
        ({"mask": {**WHOLE, "covers": [[0, 0, 96, 64]]}}, "keeps nothing"),
        ({"mm_per_px_x": 0.1}, "Give both"),
        ({"ruler": {"start": [1, 1], "end": [1, 3], "millimetres": 9}}, "under 10 pixels"),
        ({"ruler": {"start": [1, 1], "end": [1, 60], "millimetres": 0}}, "Check the length"),
    ],
)
def test_a_wrong_adjustment_is_explained_and_changes_nothing(uploader, in_process, changes, message):
    upload = uploader.read(numbered(2))
    response = uploader.confirm(upload, **READY | changes)
    assert (response.status_code, message in response.text) == (400, True), response.text
    assert uploader.worked(upload) == upload


def test_a_batch_is_confirmed_whole_or_not_at_all(uploader, in_process):
    uploads = [uploader.read(numbered(2), PatientID="4711"), uploader.read(numbered(3, height=70))]
    body = {"uploads": [upload["id"] for upload in uploads], "structure": "Sciatic nerve"}
    assert "pseudonym" in uploader.client.post("/api/uploads/confirm/", body).text
    uploader.client.patch(f"/api/uploads/{uploads[1]['id']}/", {"patient": "p2", "hidden": True})
    assert "one size" in uploader.client.post("/api/uploads/confirm/", body | {"mask": WHOLE}).text
    assert not Upload.objects.filter(confirmed=True).exists()

    assert uploader.client.post("/api/uploads/confirm/", body).status_code == 200

    assert [uploader.worked(upload)["status"] for upload in uploads] == ["done", "done"]
    assert list(Scan.objects.values_list("patient__hidden", "targets__structure__name")) == [
        (False, "sciatic nerve"),
        (True, "sciatic nerve"),
    ]
    assert "confirmed already" in uploader.confirm(uploads[0]).text


def test_a_file_uploaded_twice_is_recognised_before_and_after_confirming(uploader, in_process, tmp_path):
    data = write_video(tmp_path / "a.mp4", numbered()).read_bytes()
    colleague = Uploader(uploader.study, tmp_path)
    first, again = (uploader.worked(uploader.send(name, data)) for name in ("a.mp4", "copy.mp4"))
    theirs = colleague.worked(colleague.send("b.mp4", data))
    assert again["error"].startswith("copy.mp4 is the same as a file that you have uploaded")
    uploader.finish(first, **READY)
    assert "b.mp4 is already in this study" in colleague.finish(theirs, **READY)["error"]
    assert "of patient p1" in uploader.worked(uploader.send("c.mp4", data))["error"]
    assert Scan.objects.count() == 1


@pytest.mark.parametrize("confirmed", [False, True], ids=["reading", "masking"])
def test_a_full_disk_leaves_no_scan_keeps_the_upload_and_a_retry_works(
    uploader, in_process, monkeypatch, confirmed
):
    if confirmed:
        upload = uploader.confirm(uploader.read(), **READY).json()
    else:
        upload = uploader.send("a", save(dicom(numbered(40)), uploader.folder / "a").read_bytes())
    before, real_save = stored_files(), default_storage.save

    def save_one_chunk(name, content):
        if name.endswith("000001.zip"):
            raise OSError(errno.ENOSPC, "No space left on device")
        return real_save(name, content)

    with monkeypatch.context() as patch:
        patch.setattr(default_storage, "save", save_one_chunk)
        assert "disk is full" in uploader.worked(upload)["error"]
    assert (stored_files(), Scan.objects.count()) == (before, 0)

    uploader.client.post(f"/api/uploads/{upload['id']}/retry/")
    upload = uploader.worked(upload)
    assert (upload if confirmed else uploader.finish(upload, **READY))["status"] == "done"
    assert Scan.objects.get().frames == 40


def test_what_a_killed_worker_left_is_erased(uploader, in_process):
    upload = uploader.confirm(uploader.read(), **READY).json()
    default_storage.save("frames/half/000000.zip", io.BytesIO(b"frames"))
    Upload.objects.update(store="frames/half")
    # This worker dies between masking and erasing.
    work(Upload, upload["id"], steps.next_step)
    assert Upload.objects.get().status == "queued"
    assert uploader.worked(upload)["status"] == "done"
    assert stored_folders() == {Scan.objects.get().store}


def test_discarding_while_it_is_read_leaves_nothing(uploader, in_process, monkeypatch):
    def discard(survey):
        Upload.objects.all().delete()
        return real(survey)

    real = steps.propose_mask
    monkeypatch.setattr(steps, "propose_mask", discard)
    uploader.read()
    assert stored_files() == []


def test_deleting_a_patient_leaves_no_frame_file_or_row(
    uploader, in_process, django_capture_on_commit_callbacks
):
    other = factories.target(uploader.study).scan
    data = save(dicom(numbered(), PatientID="4711"), uploader.folder / "a").read_bytes()
    uploader.finish(uploader.worked(uploader.send("a", data)), structure="median nerve")
    patient = Patient.objects.exclude(scans=other).get()
    factories.target(uploader.study, patient.pseudonym)
    entry = factories.entered(uploader.study, "static").entries.get()
    factories.do_runs()
    uploader.worked(uploader.send("repeated", data))
    uploader.worked(uploader.send("cut", data[:-5000]))
    uploader.read(PatientID="4711")
    heard = []

    def hear(patient, **_):
        heard.append(patient.scans.count())

    patient_deleting.connect(hear)
    with django_capture_on_commit_callbacks(execute=True):
        assert factories.client("administrator").delete(f"/api/patients/{patient.pk}/").status_code == 204

    assert (heard, list(Scan.objects.all()), Upload.objects.count()) == ([2], [other], 0)
    assert {run.target.scan for run in entry.configuration.runs.all()} == {other}
    assert stored_folders() == {other.store}


def test_forgetting_a_finished_upload_keeps_its_scan(
    uploader, in_process, django_capture_on_commit_callbacks
):
    upload = uploader.finish(uploader.read(), **READY)
    with django_capture_on_commit_callbacks(execute=True):
        uploader.client.delete(f"/api/uploads/{upload['id']}/")
    assert stored_folders() == {Scan.objects.get().store}


def test_only_uploads_left_unconfirmed_for_a_month_are_forgotten(uploader, in_process):
    finished = uploader.finish(uploader.read(), **READY)
    uploader.send("abandoned")
    Upload.objects.update(created_at=timezone.now() - timedelta(days=31))
    recent = uploader.send("recent")
    forget_abandoned()
    assert [upload.pk for upload in Upload.objects.all()] == [finished["id"], recent["id"]]


def test_a_new_scan_never_takes_an_imported_targets_name(uploader, in_process):
    upload = uploader.read(numbered(2))
    imported = factories.target(uploader.study)
    imported.name = f"scan-{upload['id']}"
    imported.save()
    assert Scan.objects.get(pk=uploader.finish(upload, **READY)["scan"]).targets.get().name != imported.name


def workbook(*rows):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "sheet",
    [
        "file,patient,structure\nMüller.MP4,7,median nerve\nleft/video.mp4,8,\nabsent.mp4,9,vein\n".encode(),
        "\ufeffList\r\nFile;Patient ID;Nerve\r\nmüller;7;median nerve\r\nD:\\left\\video.mp4;8\r\n".encode(),
        workbook(["File", "Patient", "Structure"], ["Müller.mp4", 7, "median nerve"], ["left/video", 8.0]),
    ],
    ids=["csv", "excel csv", "xlsx"],
)
def test_a_sheet_names_patients_and_structures(uploader, sheet):
    for path in "Mu\u0308ller.mp4", "left/video.mp4", "right/video.mp4":
        uploader.send("any", path=path)
    outcome = uploader.sheet(sheet).json()
    assert list(Upload.objects.values_list("patient", "structure")) == [
        ("7", "median nerve"),
        ("8", ""),
        ("", ""),
    ]
    assert [upload["file_name"] for upload in outcome["not_named"]] == ["right/video.mp4"]


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        (b"file,patient\nvideo.mp4,7", "line 2 fits both left/video.mp4 and right/video.mp4"),
        (b"file,patient\nleft/video.mp4,7\nleft/video.mp4,8", "line 3 gives left/video.mp4 another patient"),
        (b"file,who\nleft/video.mp4,7", "column called 'patient'"),
    ],
)
def test_an_ambiguous_sheet_names_the_line_and_changes_nothing(uploader, sheet, message):
    for path in "left/video.mp4", "right/video.mp4":
        uploader.send("video.mp4", path=path)
    assert message in uploader.sheet(sheet).json()["detail"]
    assert not Upload.objects.exclude(patient="").exists()
