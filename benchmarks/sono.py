"""Sono against its targets, on real and simulated scans, with OpenCV's trackers in the same run.

It takes about five minutes, most of them CSRT's and KCF's. docs/trackers/sono.md explains each figure.
"""

import time
from collections.abc import Iterable, Iterator
from itertools import product
from statistics import mean

import cv2
import numpy as np

from benchmarks.clips import gray_frames, real_data
from benchmarks.figure import Figure, show
from benchmarks.peers import PEERS, run_peer
from trackers.contract import Box, Floats, Image
from trackers.formats.dataset import read_dataset
from trackers.metrics.per_frame import centre_offsets, has_box, hold_last_box, overlaps
from trackers.metrics.result import RunResult
from trackers.metrics.score import score_run
from trackers.metrics.summary import summarise
from trackers.running.local import make_tracker
from trackers.simulation.clip import Clip
from trackers.simulation.motion import EPISODE_FRAMES, SWEEP_FRAMES
from trackers.simulation.presets import PRESETS
from trackers.tracks.track import Label, Track

# Fixed before tuning, which used seeds below 100.
SEEDS = range(1000, 1010)
SMOOTH_SEEDS = SEEDS[:3]
LONG_FRAMES = 5000
RETURN_FRAMES = 5
# A box that overlaps the visible target less than this is on something else.
ELSEWHERE = 0.1

Run = tuple[Track, RunResult]
Runs = dict[str, list[Run]]


def measure() -> Iterator[Figure]:
    yield from nerve()
    yield from carotid()
    yield from sub_pixel()
    yield from absence("fade")
    yield from absence("leave")
    yield from drift()


def nerve() -> Iterator[Figure]:
    runs = _run(real_scans("nerve"), PEERS)
    unit = _frame_seconds(runs["CSRT"])
    for name, own in runs.items():
        summary = summarise([score_run(*run) for run in own])
        yield _figure(name, "nerve AUC", summary.auc, at_least=0.8)
        yield _figure(name, "nerve frames with IoU <= 0.5", 100 * (1 - summary.success_50), "%", at_most=4.8)
        yield _figure(name, "nerve centre error", summary.centre_error, "px", at_most=9)
        yield _figure(name, "nerve IoU on drawn frames", summary.drawn_iou or 0, at_least=0.7)
        yield _figure(name, "time per frame", _frame_seconds(own) / unit, "x CSRT", at_most=0.11)
        wrongly = _called_not_visible(own, Label.VISIBLE)
        yield _figure(name, "visible nerve frames called not visible", wrongly, "%", at_most=1)
        yield _figure(
            name, "absent nerve frames called not visible", _called_not_visible(own, Label.ABSENT), "%"
        )


def carotid() -> Iterator[Figure]:
    for name, own in _run(real_scans("carotid"), PEERS).items():
        yield _figure(name, "carotid AUC", mean(score_run(*run).auc for run in own), at_least=0.83)


def sub_pixel() -> Iterator[Figure]:
    for name, own in _run(_simulated("smooth", SMOOTH_SEEDS), ["KCF"]).items():
        worst = max(score_run(*run).rmse_total for run in own)
        yield _figure(name, "smooth motion, worst total RMSE", worst, "px", at_most=0.25)


def absence(motion: str) -> Iterator[Figure]:
    for name, own in _run(_simulated(motion, SEEDS), ["KCF"]).items():
        noticed = _called_not_visible(own, Label.ABSENT)
        yield _figure(name, f"{motion}, absent frames called not visible", noticed, "%", at_least=90)
        found = 100 * mean(_found_again(*run) for run in own)
        yield _figure(name, f"{motion}, found within {RETURN_FRAMES} frames", found, "%", at_least=90)
        strayed = sum(_strayed(*run) for run in own)
        yield _figure(
            name, f"{motion}, clips of {len(own)} with the box on something else", strayed, at_most=0
        )


def drift() -> Iterator[Figure]:
    """The poses repeat, so the last sweep should be followed as well as the second."""
    clip = Clip("median", "sweep", LONG_FRAMES, SEEDS[0])
    images = np.array(list(clip))
    for name, [(truth, result)] in _run([(images, clip.truth)], ["KCF"]).items():
        errors = np.linalg.norm(centre_offsets(hold_last_box(result.boxes), truth.boxes), axis=1)
        _, second, *_, last = errors.reshape(-1, SWEEP_FRAMES).mean(axis=1).tolist()
        yield _figure(name, "sweeps, centre error in the second", second, "px")
        yield _figure(name, f"sweeps, its growth by frame {LONG_FRAMES:,}", last - second, "px", at_most=0.25)


def real_scans(dataset: str) -> Iterator[tuple[Image, Track]]:
    for entry in read_dataset(real_data() / dataset):
        yield np.array(list(gray_frames(entry.scan_path()))), entry.truth()


def run_sono(images: Image, truth: Track, **parameters: object) -> RunResult:
    """In this process, so that its times are of the calls alone, as the peers' are."""
    cv2.setNumThreads(1)
    tracker = make_tracker("sono", "", **parameters).tracker
    start = truth.start
    rows = np.full((len(images), 6), np.nan)
    tracker.init(images[start], truth.boxes[start].copy())
    rows[start, :4] = truth.boxes[start]
    for index in range(start + 1, len(images)):
        image, started = images[index].copy(), time.perf_counter()
        answer = tracker.update(image)
        rows[index, 5] = time.perf_counter() - started
        if answer is not None:
            rows[index, :5] = np.hstack([*answer])
    return RunResult(rows[:, :4], rows[:, 4], rows[:, 5])


def _simulated(motion: str, seeds: Iterable[int]) -> Iterator[tuple[Image, Track]]:
    for preset, seed in product(PRESETS, seeds):
        clip = Clip(preset, motion, EPISODE_FRAMES, seed)
        yield np.array(list(clip)), clip.truth


def _run(scans: Iterable[tuple[Image, Track]], peers: Iterable[str]) -> Runs:
    runs: Runs = {name: [] for name in ("sono", *peers)}
    for images, truth in scans:
        box = Box(*truth.boxes[truth.start])
        for name, own in runs.items():
            result = run_sono(images, truth) if name == "sono" else run_peer(name, images, box, truth.start)
            own.append((truth, result))
    return runs


def _figure(name: str, what: str, value: float, unit: str = "", **target: float) -> Figure:
    """The targets are sono's alone."""
    return Figure(f"{name}: {what}", value, unit, **(target if name == "sono" else {}))


def _frame_seconds(runs: list[Run]) -> float:
    return float(np.concatenate([result.seconds[truth.start + 1 :] for truth, result in runs]).mean())


def _reported(result: RunResult) -> Floats:
    """A peer that reports a loss keeps its box, with confidence 0; here that counts as not visible."""
    return np.where(result.confidences[:, None] == 0, np.nan, result.boxes)


def _called_not_visible(runs: list[Run], label: Label) -> float:
    called = [~has_box(_reported(result))[truth.labels == label] for truth, result in runs]
    return 100 * float(np.concatenate(called).mean())


def _found_again(truth: Track, result: RunResult) -> bool:
    last_absent = np.flatnonzero(truth.labels == Label.ABSENT)[-1]
    back = last_absent + truth.visible[last_absent:].argmax()
    return bool((overlaps(_reported(result), truth.boxes)[back : back + RETURN_FRAMES] > 0.5).any())


def _strayed(truth: Track, result: RunResult) -> bool:
    boxes = _reported(result)
    return bool((truth.visible & has_box(boxes) & (overlaps(boxes, truth.boxes) < ELSEWHERE)).any())


if __name__ == "__main__":
    show(measure())
