from tests.web.access.route import PUBLIC, Route
from ustrack_web.jobs import health

ROUTES = [Route("GET /healthz", PUBLIC)]


def furnish(world):
    health.beat(health.DUTIES)
