from tests.web.access.route import ADMINISTRATOR, RESEARCHERS, SIGNED_IN, Route
from tests.web.submitting import source, submit, upload
from ustrack_web.submissions.models import Submission

ANY_RESEARCHER = RESEARCHERS | {"other researcher"}

ROUTES = [
    Route("GET /api/trackers/", SIGNED_IN),
    Route("GET /submissions/", ANY_RESEARCHER),
    Route("GET /submissions/{submission.pk}/", RESEARCHERS),
    Route("GET /api/submissions/", ANY_RESEARCHER),
    Route("POST /api/submissions/", ANY_RESEARCHER, lambda world: {"files": upload(source())}, "multipart"),
    Route("GET /api/submissions/{submission.pk}/", RESEARCHERS),
    Route("GET /api/submissions/{submission.pk}/files/", RESEARCHERS),
    Route("POST /api/submissions/{submission.pk}/retry/", RESEARCHERS),
    Route("POST /api/submissions/{submission.pk}/trust/", ADMINISTRATOR, lambda world: {"trusted": True}),
]


def furnish(world):
    world.submission = Submission.objects.get(pk=submit(world.clients["researcher"], source()).json()["id"])
    Submission.objects.update(status="done")
