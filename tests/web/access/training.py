from tests.web.access.route import RESEARCHERS, Route
from ustrack_web.runs.models import Training

ANY_RESEARCHER = RESEARCHERS | {"other researcher"}
ROUTES = [
    Route("GET /trainings/", ANY_RESEARCHER),
    Route("GET /api/trainings/", ANY_RESEARCHER),
    # An empty body is refused only after the role is accepted; test_training.py tries other studies.
    Route("POST /api/trainings/", ANY_RESEARCHER, lambda _: {}, also_fine=(400,)),
    Route("GET /api/trainings/{training.pk}/", RESEARCHERS),
    Route("POST /api/trainings/{training.pk}/cancel/", RESEARCHERS),
    Route("POST /api/trainings/{training.pk}/retry/", RESEARCHERS),
]


def furnish(world):
    owner = world.clients["researcher"].user
    world.training = Training.objects.create(owner=owner, tracker="dcfnet", study=world.study)
