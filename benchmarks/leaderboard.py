"""How soon a leaderboard answers over HTTP, for a small benchmark and for 30 trackers on 1,000 scans."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.figure import Figure, median_seconds, seconds, show
from benchmarks.site_runs import site_without_workers
from tests.site.install import Client, Install
from trackers.report.views import VIEWS

PAGE = "/benchmarks/1/leaderboard/"
FILTERS = ("scanner=s0", "structure=carotid+artery", "patient=3", "scanner=s1&structure=brachial+plexus", "")


def measure() -> Iterator[Figure]:
    for trackers, scans in ((3, 10), (30, 1000)):
        with tempfile.TemporaryDirectory() as home:
            install = Install(Path(home))
            with site_without_workers(install) as admin:
                command = [sys.executable, "-m", "benchmarks.leaderboard_data", str(trackers), str(scans)]
                subprocess.run(command, env=install.environment, check=True)
                yield from _figures(admin, f"leaderboard, {trackers} trackers on {scans:,} scans")


def _figures(admin: Client, name: str) -> Iterator[Figure]:
    data = partial(admin.fetch, f"/api{PAGE}")
    yield Figure(f"{name}: data, first time after a restart", 1000 * seconds(data), "ms")
    yield Figure(f"{name}: data", 1000 * median_seconds(data), "ms", at_most=200)
    admin.fetch(PAGE)
    # Each is asked for once, so nothing of it can have been kept.
    slowest = max(seconds(partial(admin.fetch, f"{PAGE}?{query}")) for query in FILTERS)
    yield Figure(f"{name}: page after a changed filter, slowest", 1000 * slowest, "ms", at_most=300)
    views = {view: median_seconds(partial(admin.fetch, f"{PAGE}?view={view}"), 3) for view in VIEWS}
    yield Figure(f"{name}: slowest view", 1000 * max(views.values()), "ms", at_most=300)


if __name__ == "__main__":
    show(measure())
