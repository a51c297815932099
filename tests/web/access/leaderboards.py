from tests.web.access.route import ADMINISTRATOR, MEMBERS, SIGNED_IN, Route
from trackers.report.selection import Filters
from ustrack_web.leaderboards.snapshots import freeze

LEADERBOARD = "/benchmarks/{benchmark.pk}/leaderboard/"
TARGET = "/benchmarks/{benchmark.pk}/targets/{target.pk}/"

ROUTES = [
    Route(f"GET {LEADERBOARD}", MEMBERS),
    Route(f"GET {LEADERBOARD}worst/?entry={{entry.pk}}", MEMBERS, shows_patient=True),
    Route(f"GET /api{LEADERBOARD}", MEMBERS),
    Route(f"GET /api{LEADERBOARD}views/patients/", MEMBERS),
    Route(f"GET /api{LEADERBOARD}tables/targets.csv", MEMBERS, shows_patient=True),
    Route(f"GET {TARGET}", MEMBERS, shows_patient=True),
    Route(f"GET /api{TARGET}entries/{{entry.pk}}/", MEMBERS, shows_patient=True),
    Route(f"GET /api{TARGET}clip.mp4?last=0", MEMBERS, shows_patient=True),
    Route(f"GET /api{TARGET}strip.png?frame=0&frame=1", MEMBERS, shows_patient=True),
    Route("GET /snapshots/{snapshot.key}/", MEMBERS),
    Route("GET /snapshots/{snapshot.key}/tables/ranking.csv", MEMBERS, shows_patient=True),
    Route("GET /api/snapshots/", SIGNED_IN, lists_study_rows=True),
    Route(
        "POST /api/snapshots/", MEMBERS, lambda world: {"benchmark": world.benchmark.pk}, shows_patient=True
    ),
    Route("GET /api/snapshots/{snapshot.key}/", MEMBERS),
    Route("PATCH /api/snapshots/{snapshot.key}/", ADMINISTRATOR, lambda world: {"published": False}),
    Route("DELETE /api/snapshots/{snapshot.key}/", ADMINISTRATOR),
]


def furnish(world):
    world.snapshot = freeze(world.clients["administrator"].user, world.benchmark, "", Filters())
