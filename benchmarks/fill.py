"""Guided fill against linear interpolation, between keyframes taken from the nerve clips' own boxes."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from benchmarks.clips import real_data
from benchmarks.figure import Figure, show
from trackers.contract import Box, Floats, Image
from trackers.formats.dataset import read_dataset
from trackers.metrics.per_frame import overlaps
from trackers.running.discovery import find_installed
from trackers.running.runner import Runner
from trackers.scans.reading import open_scan
from trackers.tracks.fill import ASSISTANT, Filler, follow_with
from trackers.tracks.marks import track_of

GUIDED_EVERY = (40, 60)
LINEAR_EVERY = (10, 40, 60)
TARGET = 0.92


def keyframes_of(truth: Floats, every: int) -> list[int]:
    """The last frame is one too, so that every clip is filled to its end."""
    return sorted({*range(0, len(truth), every), len(truth) - 1})


def linear(truth: Floats, keys: list[int]) -> Floats:
    return np.column_stack([np.interp(range(len(truth)), keys, side[keys]) for side in truth.T])


def guided(runner: Runner, images: Sequence[Image], truth: Floats, keys: list[int]) -> Floats:
    height, width = images[0].shape[:2]
    follow = follow_with(runner, find_installed(ASSISTANT))
    filler = Filler(follow, lambda start, stop: images[start:stop], width, height, ASSISTANT)
    return track_of(filler.between({key: Box(*truth[key]) for key in keys}), len(truth)).boxes


def measure() -> Iterator[Figure]:
    between: dict[tuple[str, int], list[float]] = defaultdict(list)
    filling_seconds = 0.0
    with Runner() as runner:
        for entry in read_dataset(real_data() / "nerve"):
            if not entry.truth().visible.all():
                continue
            truth = entry.truth().boxes
            images = [frame.image for frame in open_scan(entry.scan_path()).frames()]
            for every in LINEAR_EVERY:
                keys = keyframes_of(truth, every)
                filled = {"linear": linear(truth, keys)}
                if every in GUIDED_EVERY:
                    started = time.perf_counter()
                    filled["guided"] = guided(runner, images, truth, keys)
                    filling_seconds += time.perf_counter() - started
                for method, boxes in filled.items():
                    between[method, every].extend(np.delete(overlaps(boxes, truth), keys))

    for (method, every), values in sorted(between.items()):
        name = f"Mean IoU of {method} fill, a keyframe every {every} frames"
        yield Figure(name, float(np.mean(values)), at_least=TARGET if method == "guided" else None)
    frames = sum(len(between["guided", every]) for every in GUIDED_EVERY)
    yield Figure("Guided fill of one decoded frame", 1000 * filling_seconds / frames, "ms")


if __name__ == "__main__":
    show(measure())
