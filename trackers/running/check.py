"""The check that a plugin must pass before it runs on real scans, and what its failures mean."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from trackers.contract import Box, Image
from trackers.metrics.score import score_run
from trackers.running.confinement import MEGABYTE
from trackers.running.runner import Runner
from trackers.running.spec import TrackerSpec
from trackers.simulation.clip import Clip
from trackers.tracks.track import Track

FRAMES = 10


class Finding(NamedTuple):
    """The outcome on one clip. Only an `error` fails the check: a poor AUC is for the leaderboard to show."""

    clip: str
    error: str
    advice: str
    log: str
    auc: float
    milliseconds: float | None


def check_plugin(
    runner: Runner, spec: TrackerSpec, on_progress: Callable[[float], None] = lambda share: None
) -> Iterator[Finding]:
    """Ends with the first failure."""
    clips = _clips()
    for number, (name, (images, truth)) in enumerate(clips.items()):

        def on_frame(done: int, number: int = number) -> None:
            on_progress((number + done / FRAMES) / len(clips))

        box = Box(*truth.boxes[0])
        result = runner.run(spec, images, box, start=0, frames=FRAMES, parameters={}, on_frame=on_frame)
        milliseconds = None if result.failed else 1000 * float(np.median(result.seconds[1:]))
        advice = _advice(result.error, runner, spec)
        error, log = spec.without_place(result.error), spec.without_place(result.log)
        yield Finding(name, error, advice, log, score_run(truth, result).auc, milliseconds)
        if result.failed:
            return


@cache
def _clips() -> dict[str, tuple[list[Image], Track]]:
    nerve = Clip("median", "smooth", FRAMES, seed=1, size=(320, 256))
    artery = Clip("carotid", "freehand", FRAMES, seed=2, size=(251, 201))
    tinted = [(image[..., None] * (1, 0.9, 0.8)).astype(np.uint8) for image in artery]
    return {
        "median nerve, gray, 320x256": (list(nerve), nerve.truth),
        "carotid artery, colour, 251x201": (tinted, artery.truth),
    }


def _advice(error: str, runner: Runner, spec: TrackerSpec) -> str:
    if missing := re.search(r"No module named '([^'.]+)", error):
        if missing[1].startswith("ustrack_plugin_"):
            return "A module of the plugin's own is missing. Give the whole folder, not one file of it."
        place = f"the environment {spec.environment}" if spec.environment else "this Python environment"
        return (
            f"The package {missing[1]} is not installed in {place}. Have it installed, pick an environment "
            "that has it, or, if it is your own module, give the whole folder."
        )
    if runner.confinement and re.search("Permission denied|not permitted|name resolution", error):
        return (
            "A confined tracker reads only its own files and Python's, writes only to its working folder, "
            "and has no network and no other processes. Put weights in its folder, or declare them in "
            "plugin.toml."
        )
    if runner.confinement and re.search("MemoryError|allocate memory|Insufficient memory", error):
        return f"A confined tracker may use {runner.confinement.memory_bytes // MEGABYTE:,} MB of memory."
    if "FileNotFoundError" in error:
        return "The working folder starts empty. Find the plugin's own files from Path(__file__).parent."
    return ""
