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
    *["/", "/studies/1/", "/studies/1/?page=200", "/studies/1/?find=p123", "/studies/1/settings/"],
    *["/studies/1/assignments/", "/work/", "/benchmarks/", "/benchmarks/1/", "/entries/1/", "/submissions/"],
    *["/trainings/", "/status/", "/api/patients/", "/api/scans/", "/api/scans/?study=1&page=2"],
    *["/api/targets/", "/api/references/", "/api/trackers/", "/api/entries/", "/api/entries/1/runs/"],
    "/api/runs/",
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
