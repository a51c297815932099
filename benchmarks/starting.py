"""How soon the demo and the commands answer, and how the commands' time and memory grow with their input."""

import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.figure import Figure, median_seconds, show
from tests.services import wait_for
from tests.site.install import USTRACK, Install, Site
from trackers.simulation.dataset import write_dataset

SMALL, LARGE = 60, 600


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as scratch:
        yield from demo(Path(scratch, "demo"))
        yield Figure("`ustrack --help`", median_seconds(lambda: cost(["--help"], scratch)), "s", at_most=0.5)
        small, large = (commands(Path(scratch, str(frames)), frames) for frames in (SMALL, LARGE))
    yield Figure(f"`ustrack score`, {LARGE} frames", large["score"][0], "s", at_most=0.5)
    for name, (seconds, memory) in large.items():
        yield Figure(f"`ustrack {name}`, time on ten times the frames", seconds / small[name][0], "x", 10)
        yield Figure(
            f"`ustrack {name}`, peak memory on ten times the frames", memory / small[name][1], "x", 10
        )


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


def commands(folder: Path, frames: int) -> dict[str, tuple[float, int]]:
    write_dataset(folder / "data", ["median"], patients=1, frames=frames, seed=frames, size=(320, 240))
    video = str(next(folder.glob("data/*/video.*")))
    (folder / "keys.csv").write_text(f"0,100,80,60,40\n{frames - 1},110,85,60,40\n")
    lines = [
        ["frames", video, "--out", "frames", "--mask"],
        ["track", video, "--tracker", "sono", "--box", "100,80,60,40", "--out", "boxes.txt"],
        ["fill", video, "keys.csv", "--out", "filled.txt"],
        ["eval", "data", "--tracker", "sono", "--out", "results"],
        ["score", "data", "results"],
        ["report", "data", "results", "--out", "report.html"],
        ["import", "data", "--study", "timed"],
        ["backup", "backup.zip"],
    ]
    return {line[0]: cost(line, str(folder)) for line in lines}


def cost(arguments: list[str], folder: str) -> tuple[float, int]:
    """Seconds, and the peak memory of its largest process."""
    environment = os.environ | {"USTRACK_HOME": f"{folder}/home", "DATABASE_URL": "", "BROKER_URL": ""}
    # GNU time's figure, since a child of this process would start from this process's own peak.
    command = ["time", "--format", "%M", USTRACK, *arguments]
    started = time.perf_counter()
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=True)
    return time.perf_counter() - started, int(done.stderr.splitlines()[-1])


if __name__ == "__main__":
    show(measure())
