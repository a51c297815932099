from django.core.files.uploadedfile import SimpleUploadedFile

from tests.web.access.route import ANNOTATORS, MEMBERS, SIGNED_IN, Route


def annotation(world):
    return {"file": SimpleUploadedFile("boxes.csv", b"frame,x,y,w,h\n0,1,2,3,4"), "existing": "replace"}


ROUTES = [
    Route("GET /studies/{study.pk}/export/", MEMBERS),
    Route("GET /api/formats/", SIGNED_IN),
    Route("GET /api/references/{reference.pk}/export/", MEMBERS, shows_patient=True),
    Route("GET /api/tracks/{track.pk}/export/", ANNOTATORS),
    Route("GET /api/my-tracks/{target.pk}/export/", ANNOTATORS),
    Route("POST /api/my-tracks/{target.pk}/import/", ANNOTATORS, annotation, format="multipart"),
    Route("GET /api/studies/{study.pk}/export/", MEMBERS, shows_patient=True),
]


def furnish(world):
    """The annotations' table has made the tracks and the reference."""
