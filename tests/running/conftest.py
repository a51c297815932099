import pytest

from trackers.running.runner import Runner


@pytest.fixture(scope="session")
def runner():
    with Runner() as shared:
        yield shared
