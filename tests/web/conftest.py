"""Fixtures for tests of the site's pages, endpoints and services, in this process."""

import pytest

from tests.web import factories


@pytest.fixture(autouse=True)
def _database(db):
    pass


@pytest.fixture
def study():
    return factories.study()


@pytest.fixture(autouse=True)
def _no_renewals(monkeypatch):
    """The thread that renews a lease cannot see a job inside the test's transaction."""
    monkeypatch.setattr("ustrack_web.jobs.lease.RENEW_SECONDS", 3600)
