from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.web import factories
from tests.web.access.route import ADMINISTRATOR, ANNOTATORS, ANY_ANNOTATOR, MEMBERS, SIGNED_IN, Route
from trackers.scans.mask import Mask
from ustrack_web.studies.files import new_folder, save_frames
from ustrack_web.studies.models import Structure, Upload


def upload(world):
    file = SimpleUploadedFile("clip.mp4", b"bytes")
    return {"study": world.study.pk, "file": file, "patient": "p", "structure": "median nerve"}


def sheet(world):
    return {"study": world.study.pk, "file": SimpleUploadedFile("list.csv", b"file,patient\nclip.mp4,p")}


ROUTES = [
    Route("GET /", SIGNED_IN),
    Route("GET /studies/{study.pk}/", MEMBERS),
    Route("GET /studies/{study.pk}/settings/", ADMINISTRATOR),
    Route("GET /api/studies/", SIGNED_IN),
    Route("POST /api/studies/", ANY_ANNOTATOR, lambda _: {"name": "new"}),
    Route("GET /api/studies/{study.pk}/", MEMBERS),
    Route("PATCH /api/studies/{study.pk}/", ANNOTATORS, lambda _: {"name": "renamed"}),
    Route("GET /api/structures/", SIGNED_IN),
    Route("POST /api/structures/", ADMINISTRATOR, lambda _: {"name": "ulnar nerve"}),
    Route("GET /api/structures/{structure.pk}/", SIGNED_IN),
    Route("PATCH /api/structures/{structure.pk}/", ADMINISTRATOR, lambda _: {"name": "renamed"}),
    Route("DELETE /api/structures/{structure.pk}/", ADMINISTRATOR),
    Route("GET /api/patients/", SIGNED_IN, lists_study_rows=True),
    Route("GET /api/patients/{target.scan.patient_id}/", MEMBERS, shows_patient=True),
    Route("PATCH /api/patients/{target.scan.patient_id}/", ADMINISTRATOR, lambda _: {"hidden": False}),
    Route("DELETE /api/patients/{target.scan.patient_id}/", ADMINISTRATOR),
    Route("GET /api/scans/", SIGNED_IN, lists_study_rows=True),
    Route("GET /api/scans/{target.scan_id}/", MEMBERS, shows_patient=True),
    Route("PATCH /api/scans/{target.scan_id}/", ANNOTATORS, lambda _: {"mm_per_px_x": 1, "mm_per_px_y": 1}),
    Route("DELETE /api/scans/{target.scan_id}/", ADMINISTRATOR),
    Route("GET /api/scans/{target.scan_id}/frames/0/", MEMBERS, shows_patient=True),
    Route("GET /api/targets/", SIGNED_IN, lists_study_rows=True),
    Route(
        "POST /api/targets/", ANNOTATORS, lambda world: {"scan": world.target.scan_id, "structure": "vein"}
    ),
    Route("GET /api/targets/{target.pk}/", MEMBERS, shows_patient=True),
    Route("GET /api/uploads/", ANY_ANNOTATOR, lists_study_rows=True),
    Route("POST /api/uploads/", ANNOTATORS, upload, format="multipart"),
    Route("GET /api/uploads/{upload.pk}/", {"annotator"}),
    Route("DELETE /api/uploads/{upload.pk}/", {"annotator"}),
    Route("POST /api/uploads/{upload.pk}/retry/", {"annotator"}),
    Route("PATCH /api/uploads/{upload.pk}/", {"annotator"}, lambda _: {"patient": "q"}),
    Route("GET /api/uploads/{upload.pk}/preview/", {"annotator"}),
    Route("GET /api/uploads/{upload.pk}/frames/0/", {"annotator"}),
    Route("POST /api/uploads/{upload.pk}/confirm/", {"annotator"}),
    Route("POST /api/uploads/confirm/", {"annotator"}, lambda world: {"uploads": [world.upload.pk]}),
    Route("POST /api/uploads/sheet/", ANNOTATORS, sheet, format="multipart"),
]


def furnish(world):
    world.structure = Structure.objects.create(name="unused nerve")
    uploader = world.clients["annotator"].user
    folder = new_folder("uploads")
    source = factories.Speckle()
    save_frames(source.frames(), source, folder, lambda _: None)
    default_storage.save(f"{folder}/preview.png", ContentFile(b"picture"))
    read = {"draft": folder, "frames": 1, "width": 64, "height": 48, "mask": Mask.whole(64, 48)._asdict()}
    world.upload = Upload.objects.create(
        study=world.study,
        uploader=uploader,
        folder=folder,
        status="done",
        patient="p",
        structure="vein",
        **read,
    )
