"""A throwaway site to measure, driven as the tests drive theirs."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tests.site.install import Install, Site


@contextmanager
def running_site(**environment: str) -> Iterator[Site]:
    """Under `.ci/with-services` it runs on PostgreSQL and Redis."""
    with tempfile.TemporaryDirectory() as home, Install(Path(home), **environment) as install:
        yield Site(install)
