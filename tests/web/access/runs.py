from django.core.files.uploadedfile import SimpleUploadedFile

from tests.web import factories
from tests.web.access.route import ADMINISTRATOR, MEMBERS, RESEARCHERS, SIGNED_IN, Route

ROUTES = [
    Route("GET /benchmarks/", SIGNED_IN),
    Route("GET /benchmarks/{benchmark.pk}/", MEMBERS),
    Route("GET /benchmarks/{benchmark.pk}/parameters/?tracker=ncc", RESEARCHERS),
    Route("GET /entries/{entry.pk}/", MEMBERS),
    Route("GET /api/benchmarks/", SIGNED_IN, lists_study_rows=True),
    Route(
        "POST /api/benchmarks/",
        RESEARCHERS,
        lambda world: {"name": "new", "studies": [world.study.pk]},
        shows_patient=True,
    ),
    Route("GET /api/benchmarks/{benchmark.pk}/", MEMBERS),
    Route("DELETE /api/benchmarks/{benchmark.pk}/", ADMINISTRATOR),
    Route("POST /api/benchmarks/{benchmark.pk}/add-new-targets/", ADMINISTRATOR),
    Route(
        "POST /api/benchmarks/{benchmark.pk}/result-files/",
        RESEARCHERS,
        lambda world: {"name": "mine", "files": SimpleUploadedFile("notes.txt", b"")},
        format="multipart",
        also_fine=(400,),
    ),
    Route("GET /api/entries/", SIGNED_IN, lists_study_rows=True),
    Route(
        "POST /api/entries/",
        RESEARCHERS,
        lambda world: {"benchmark": world.benchmark.pk, "trackers": ["ncc"]},
    ),
    Route("GET /api/entries/{entry.pk}/", MEMBERS),
    Route("DELETE /api/entries/{entry.pk}/", RESEARCHERS),
    Route("POST /api/entries/{entry.pk}/cancel/", RESEARCHERS),
    Route("POST /api/entries/{entry.pk}/retry/", RESEARCHERS),
    Route("GET /api/entries/{entry.pk}/runs/", MEMBERS),
    Route("GET /api/runs/", SIGNED_IN, lists_study_rows=True),
    Route("GET /api/runs/{run.pk}/", MEMBERS, shows_patient=True),
    Route("GET /api/runs/{run.pk}/result/", MEMBERS, shows_patient=True),
]


def furnish(world):
    """The benchmark is an administrator's, and the entry in it the researcher's."""
    world.benchmark = factories.entered(world.study, "static")
    world.benchmark.entries.update(owner=world.clients["researcher"].user)
    factories.do_runs()
    world.entry, world.run = world.benchmark.entries.get(), world.target.runs.get()
