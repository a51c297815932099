from django.core.files.uploadedfile import SimpleUploadedFile

from tests.web.access.route import ADMINISTRATOR, ANNOTATORS, ANY_ANNOTATOR, MEMBERS, SIGNED_IN, Route
from ustrack_web.studies.models import Structure, Upload


def upload(world):
    file = SimpleUploadedFile("clip.mp4", b"bytes")
    return {"study": world.study.pk, "file": file, "patient": "p", "structure": "median nerve"}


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
    Route("GET /api/scans/", SIGNED_IN, lists_study_rows=True),
    Route("GET /api/scans/{target.scan_id}/", MEMBERS, shows_patient=True),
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
]


def furnish(world):
    world.structure = Structure.objects.create(name="unused nerve")
    uploader = world.clients["annotator"].user
    world.upload = Upload.objects.create(study=world.study, uploader=uploader, folder="uploads/none")
