"""What the runner and confinement cost a tracker."""

import statistics
import tempfile
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.figure import Figure, median_seconds, seconds, show
from trackers.contract import Box, Image
from trackers.metrics.result import RunResult
from trackers.running.confinement import Confinement
from trackers.running.discovery import find_tracker
from trackers.running.runner import Runner
from trackers.running.spec import TrackerSpec

BOX = Box(280, 200, 80, 80)
ROUNDS = 15

PLUGINS = {
    "torch": """
import torch

class Network:
    def init(self, image, box):
        self.box = box
        sizes = [(1, 32), (32, 64), (64, 64)]
        self.layers = torch.nn.Sequential(*(torch.nn.Conv2d(*size, 3, 2) for size in sizes))

    @torch.no_grad()
    def update(self, image):
        self.layers(torch.from_numpy(image).float()[None, None])
        return self.box
""",
    "OpenCV": """
import cv2

class Matcher:
    def init(self, image, box):
        self.box, self.template = box, image[200:280, 280:360]

    def update(self, image):
        cv2.matchTemplate(cv2.GaussianBlur(image, (9, 9), 2), self.template, cv2.TM_CCOEFF_NORMED)
        return self.box
""",
}


def measure() -> Iterator[Figure]:
    rng = np.random.default_rng(0)
    images = list(rng.integers(0, 256, (30, 480, 640), np.uint8))
    with Runner(confinement=Confinement()) as confined, Runner() as unconfined:
        yield from _overhead(confined, images)
        with tempfile.TemporaryDirectory() as folder:
            for library, source in PLUGINS.items():
                path = Path(folder, f"with_{library}.py")
                path.write_text(source)
                yield from _compare(library, find_tracker(str(path)), confined, unconfined, images)


def _overhead(runner: Runner, images: list[Image]) -> Iterator[Figure]:
    static = find_tracker("static")
    _run(runner, static, images)
    start = median_seconds(lambda: _run(runner, static, images[:1]), ROUNDS)
    yield Figure("runner: starting and ending a confined run", 1000 * start, "ms")
    for frames in (300, 3000):
        clip = images * (frames // len(images))
        whole = median_seconds(partial(_run, runner, static, clip), 3)
        name = f"runner: added to each 640x480 frame, confined, {frames:,} frames"
        yield Figure(name, 1000 * (whole - start) / frames, "ms", at_most=0.3)


def _compare(
    library: str, spec: TrackerSpec, confined: Runner, unconfined: Runner, images: Sequence[Image]
) -> Iterator[Figure]:
    first = seconds(lambda: _run(confined, spec, images[:1]))
    later = median_seconds(lambda: _run(confined, spec, images[:1]))
    yield Figure(f"runner: {library} plugin, start of a batch's first run", 1000 * first, "ms")
    yield Figure(f"runner: {library} plugin, start of each later run", 1000 * later, "ms")
    # In turns, so that a change in the machine's load falls on both.
    rounds = [
        [np.median(_run(runner, spec, images).seconds[1:]) for runner in (confined, unconfined)]
        for _ in range(ROUNDS)
    ]
    ratio = statistics.median(inside / outside for inside, outside in rounds)
    yield Figure(f"runner: {library} plugin's time per frame, confined over unconfined", ratio, at_most=1.05)


def _run(runner: Runner, spec: TrackerSpec, images: Sequence[Image]) -> RunResult:
    result = runner.run(spec, images, BOX, start=0, frames=len(images), parameters={})
    if result.failed:
        raise SystemExit(f"{spec.id}: {result.error}\n{result.log}")
    return result


if __name__ == "__main__":
    show(measure())
