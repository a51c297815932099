from tests.web.access.route import MEMBERS, Route

ROUTES = [
    Route("GET /benchmarks/{benchmark.pk}/leaderboard/", MEMBERS),
    Route("GET /api/benchmarks/{benchmark.pk}/leaderboard/", MEMBERS),
]


def furnish(world):
    pass
