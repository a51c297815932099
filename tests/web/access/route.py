"""One row of the access tables, and the groups that a route can be for."""

from collections.abc import Callable
from dataclasses import dataclass

ADMINISTRATOR = {"administrator"}
ANNOTATORS = ADMINISTRATOR | {"annotator"}
RESEARCHERS = ADMINISTRATOR | {"researcher"}
MEMBERS = ANNOTATORS | RESEARCHERS
ANY_ANNOTATOR = ANNOTATORS | {"other annotator"}
SIGNED_IN = MEMBERS | {"other annotator", "other researcher"}
PUBLIC = SIGNED_IN | {"signed out"}


@dataclass
class Route:
    """`request` is a method and a path, in which braces name rows of the world, as in `{study.pk}`."""

    request: str
    allowed: set
    body: Callable = lambda world: None
    format: str = "json"
    shows_patient: bool = False
    lists_study_rows: bool = False
    also_fine: tuple = ()

    @property
    def method(self):
        return self.request.split()[0].lower()

    def path(self, world):
        return self.request.split()[1].format(**vars(world))

    def send(self, client, world):
        return getattr(client, self.method)(self.path(world), self.body(world), format=self.format)
