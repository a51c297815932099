"""Fixtures for tests that use a running site and a real browser."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.site.install import CHROMIUM_OPTIONS, PLUGINS, Install, Site
from trackers.simulation.dataset import write_dataset

CHROMIUM_NAMES = ["chromium", "chromium-browser", "google-chrome"]


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """One running install for all tests; each makes its own study."""
    with Install(tmp_path_factory.mktemp("home"), USTRACK_PLUGINS=PLUGINS) as install:
        yield Site(install)


@pytest.fixture(scope="session")
def small_dataset(tmp_path_factory):
    """Two patients, each with a median nerve and a carotid artery of 20 frames."""
    root = tmp_path_factory.mktemp("small") / "dataset"
    write_dataset(root, ["median", "carotid"], patients=2, frames=20, seed=1, size=(160, 128))
    return root


# Playwright runs an event loop, under which Django refuses queries, so it ends with each module.
@pytest.fixture(scope="module")
def browser():
    program = os.environ.get("USTRACK_CHROMIUM") or next(
        filter(None, map(shutil.which, CHROMIUM_NAMES)), None
    )
    if not program:
        report = pytest.fail if os.environ.get("USTRACK_REQUIRE_BROWSER") else pytest.skip
        report("Chromium is not installed; put it on PATH or name it in USTRACK_CHROMIUM")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=CHROMIUM_OPTIONS)


@pytest.fixture
def open_page(browser):
    """Opens a link in a fresh browser profile. Any script error fails the test."""
    contexts, errors = [], []

    def open_link(link, **options):
        contexts.append(browser.new_context(viewport={"width": 1366, "height": 850}, **options))
        contexts[-1].on("weberror", lambda failure: errors.append(failure.error))
        page = contexts[-1].new_page()
        page.goto(link)
        return page

    yield open_link
    for context in contexts:
        context.close()
    assert not errors
