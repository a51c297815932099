from tests.web import factories
from tests.web.access.route import ADMINISTRATOR, ANNOTATORS, ANY_ANNOTATOR, MEMBERS, SIGNED_IN, Route
from ustrack_web.annotations.models import Assist
from ustrack_web.annotations.tracks import finish, save_changes

BOX = [10, 12, 20, 16]
MARK = {"frame": 0, "label": "visible", "origin": "drawn", "box": BOX}


def seen(world):
    return {"revision": 1}


def choice(world):
    return {"sources": [{"first": 0, "last": 1, "tracks": [world.track.pk], "revisions": [1]}]}


ROUTES = [
    Route("GET /targets/{target.pk}/", MEMBERS, shows_patient=True),
    Route("GET /targets/{target.pk}/review/", ANNOTATORS),
    Route("GET /work/", ANY_ANNOTATOR),
    Route("GET /studies/{study.pk}/assignments/", ADMINISTRATOR),
    Route("GET /api/references/", SIGNED_IN, lists_study_rows=True),
    Route("GET /api/references/{reference.pk}/", MEMBERS, shows_patient=True),
    Route("GET /api/tracks/", ANY_ANNOTATOR, lists_study_rows=True),
    Route("GET /api/tracks/{track.pk}/", ANNOTATORS),
    Route("GET /api/my-tracks/{target.pk}/", ANNOTATORS),
    Route(
        "POST /api/my-tracks/{target.pk}/changes/", ANNOTATORS, lambda _: {"revision": 1, "changes": [MARK]}
    ),
    Route("GET /api/my-tracks/{target.pk}/revisions/", ANNOTATORS),
    Route("GET /api/my-tracks/{target.pk}/revisions/1/", ANNOTATORS),
    Route("POST /api/my-tracks/{target.pk}/finish/", ANNOTATORS, seen),
    Route("POST /api/my-tracks/{target.pk}/approve/", ANNOTATORS, seen),
    Route(
        "POST /api/assists/",
        ANNOTATORS,
        lambda world: {"target": world.target.pk, "first": 0, "last": 3, "first_box": BOX},
    ),
    Route("GET /api/assists/{assist.pk}/", {"annotator"}),
    Route("DELETE /api/assists/{assist.pk}/", {"annotator"}),
    Route("GET /api/reviews/{target.pk}/", ANNOTATORS),
    Route("POST /api/reviews/{target.pk}/preview/", ANNOTATORS, choice),
    Route("POST /api/reviews/{target.pk}/approve/", ANNOTATORS, choice),
    Route(
        "POST /api/assignments/",
        ADMINISTRATOR,
        lambda world: {"targets": [world.target.pk], "annotators": []},
    ),
    Route("GET /api/work/annotate/", ANY_ANNOTATOR, lists_study_rows=True),
    Route("GET /api/work/review/", ANY_ANNOTATOR),
]


def furnish(world):
    """The administrator and the annotator have each begun a track; a third person has finished one."""
    target, annotator = world.target, world.clients["annotator"].user
    third = factories.user("annotator", world.study)
    for person in [world.clients["administrator"].user, annotator, third]:
        save_changes(person, target, 0, [MARK])
    world.track = finish(third, target, 1)
    world.reference = target.references.get()
    world.assist = Assist.objects.create(target=target, annotator=annotator, first=0, last=3, first_box=BOX)
