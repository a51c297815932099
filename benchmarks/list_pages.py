"""How soon the pages and endpoints that list things answer, in a small and a large study."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.figure import Figure, median_seconds, show
from benchmarks.site_runs import site_without_workers
from tests.site.install import Client, Install

PATHS = [
    *["/", "/studies/1/", "/benchmarks/", "/benchmarks/1/", "/entries/1/", "/submissions/"],
    *["/api/scans/", "/api/targets/", "/api/entries/", "/api/runs/", "/api/entries/1/runs/"],
]


def measure() -> Iterator[Figure]:
    for scans in (1_000, 10_000):
        with tempfile.TemporaryDirectory() as home:
            install = Install(Path(home))
            with site_without_workers(install) as admin:
                command = [sys.executable, "-m", "benchmarks.list_pages_rows", str(scans)]
                subprocess.run(command, env=install.environment, check=True)
                for path in PATHS:
                    taken = median_seconds(partial(fetch, admin, path))
                    yield Figure(f"list: {path} at {scans:,} scans", 1000 * taken, "ms", at_most=100)


def fetch(client: Client, path: str) -> None:
    client.request("GET", path).raise_for_status()


if __name__ == "__main__":
    show(measure())
