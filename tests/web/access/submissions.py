from tests.web.access.route import SIGNED_IN, Route

ROUTES = [Route("GET /api/trackers/", SIGNED_IN)]


def furnish(world):
    pass
