from tests.web.access.route import ADMINISTRATOR, Route

ROUTES = [
    Route(f"GET {path}", ADMINISTRATOR) for path in ("/status/", "/audit/", "/api/status/", "/api/audit/")
]


def furnish(world):
    pass
