from tests.web import factories
from tests.web.access.route import ADMINISTRATOR, PUBLIC, SIGNED_IN, Route
from ustrack_web.accounts.services import new_token

ROUTES = [
    Route("GET /sign-in/", PUBLIC),
    Route("GET /sign-in/unknown-link/", PUBLIC, also_fine=(410,)),
    Route("POST /sign-out/", SIGNED_IN),
    Route("GET /account/", SIGNED_IN),
    Route("GET /people/", ADMINISTRATOR),
    Route("GET /api/schema/", SIGNED_IN),
    Route("GET /api/docs/", SIGNED_IN),
    Route("GET /api/users/", ADMINISTRATOR),
    Route("POST /api/users/", ADMINISTRATOR, lambda _: {"username": "new", "role": "annotator"}),
    Route("GET /api/users/{person.pk}/", ADMINISTRATOR),
    Route("PATCH /api/users/{person.pk}/", ADMINISTRATOR, lambda _: {"role": "administrator"}),
    Route("POST /api/users/{person.pk}/link/", ADMINISTRATOR),
    Route("GET /api/tokens/", SIGNED_IN),
    Route("POST /api/tokens/", SIGNED_IN, lambda _: {"name": "laptop"}),
    Route("DELETE /api/tokens/{token.pk}/", {"researcher"}),
]


def furnish(world):
    world.person = factories.user("researcher")
    world.token, _ = new_token(world.clients["researcher"].user, "laptop")
