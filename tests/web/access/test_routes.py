"""Every route, tried by each kind of visitor. Each app's file beside this one lists its routes."""

from importlib import import_module
from types import SimpleNamespace

import pytest
from django.db import transaction
from django.urls import URLResolver, get_resolver, resolve
from rest_framework.test import APIClient

from tests.web import factories

APPS = "jobs accounts studies submissions annotations exchange runs training leaderboards operations"
TABLES = [import_module(f"tests.web.access.{app}") for app in APPS.split()]
ROUTES = [route for table in TABLES for route in table.ROUTES]
VISITORS = ["administrator", "annotator", "researcher", "other annotator", "other researcher", "signed out"]


def make_world(hidden):
    """One study with one of everything; each table's `furnish` adds its app's rows."""
    study = factories.study()
    world = SimpleNamespace(study=study, target=factories.target(study, hidden=hidden))
    world.clients = {role: factories.client(role, study) for role in VISITORS[:3]}
    world.clients |= {f"other {role}": factories.client(role, factories.study()) for role in VISITORS[1:3]}
    world.clients["signed out"] = APIClient()
    for table in TABLES:
        table.furnish(world)
    return world


def is_let_in(world, visitor, route):
    client = world.clients[visitor]
    cookies = client.cookies.output(header="")
    with transaction.atomic():
        response = route.send(client, world)
        transaction.set_rollback(True)
    client.cookies.load(cookies)
    assert response.status_code < 500
    if response.status_code == 302:
        return not response.url.startswith("/sign-in/?next")
    return response.status_code < 400 or response.status_code in route.also_fine


@pytest.mark.parametrize("hidden", [False, True], ids=["open patient", "hidden patient"])
def test_each_route_lets_in_exactly_those_it_is_for(hidden):
    world = make_world(hidden)
    wrong = {}
    for route in ROUTES:
        expected = route.allowed - {"researcher"} if hidden and route.shows_patient else route.allowed
        let_in = {visitor for visitor in VISITORS if is_let_in(world, visitor, route)}
        if let_in != expected:
            wrong[route.request] = {"let in": let_in - expected, "kept out": expected - let_in}
    assert not wrong


def test_lists_show_a_stranger_nothing():
    world = make_world(hidden=False)
    stranger = world.clients["other annotator"]
    for route in filter(lambda route: route.lists_study_rows, ROUTES):
        assert route.send(world.clients["annotator"], world).json()["count"], route.request
        assert route.send(stranger, world).json()["count"] == 0, route.request


def test_no_route_is_missing_from_the_tables():
    def served(patterns):
        for pattern in patterns:
            if isinstance(pattern, URLResolver):
                yield from served(pattern.url_patterns)
            else:
                methods = set(getattr(pattern.callback, "actions", {})) - {"head", "put"}
                yield from ((pattern.name, method) for method in methods or [None])

    world = make_world(hidden=False)
    tried = {(resolve(route.path(world).split("?")[0]).url_name, route.method) for route in ROUTES}
    tried |= {(name, None) for name, _ in tried}
    assert set(served(get_resolver().url_patterns)) - tried == set()
