"""How soon the demo and the commands answer."""

import subprocess
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.figure import Figure, median_seconds, show
from tests.services import wait_for
from tests.site.install import USTRACK, Install, Site
from trackers.simulation.dataset import write_dataset

FRAMES = 600


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as scratch:
        yield from demo(Path(scratch, "demo"))
        run = partial(subprocess.check_output, cwd=scratch)
        write_dataset(Path(scratch, "data"), ["median"], patients=1, frames=FRAMES, seed=0, size=(320, 240))
        run([USTRACK, "eval", "data", "--tracker", "static", "--out", "results"])
        for line in (["--help"], ["score", "data", "results"]):
            yield Figure(f"`ustrack {line[0]}`", median_seconds(partial(run, [USTRACK, *line])), "s", 0.5)


def demo(home: Path) -> Iterator[Figure]:
    started = time.perf_counter()
    with Install(home, "demo") as install:
        site = Site(install)
        answered = time.perf_counter() - started
        [benchmark] = wait_for(lambda: site.admin.get("/api/benchmarks/")["results"])
        site.finished_leaderboard(benchmark["id"])
        filled = time.perf_counter() - started
    yield Figure("`ustrack demo` answers", answered, "s", at_most=10)
    yield Figure("`ustrack demo` has filled its leaderboard", filled, "s", at_most=60)


if __name__ == "__main__":
    show(measure())
