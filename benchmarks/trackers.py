"""Accuracy, speed and memory of the bundled trackers on real scans, with times as a ratio to OpenCV's CSRT.

By default it times a short excerpt, and reads accuracy from stored results: USTRACK_RESULTS names a folder
whose nerve/ and carotid/ were written by `ustrack eval`. With --full it runs every frame and scores that.
"""

import argparse
import os
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from statistics import mean

import numpy as np

from benchmarks.clips import gray_frames, real_data
from benchmarks.figure import Figure, show
from benchmarks.peers import run_peer
from trackers.contract import Box
from trackers.errors import InputError
from trackers.formats.dataset import Entry, read_dataset
from trackers.formats.results import read_result
from trackers.metrics.result import RunResult
from trackers.metrics.score import score_run
from trackers.running.discovery import find_tracker, list_trackers
from trackers.running.runner import Runner
from trackers.running.spec import TrackerSpec

# The least AUC on nerve/quick.csv, and the most time per frame where CSRT takes 1.
TARGETS: dict[str, tuple[float, float]] = {
    "eco": (0.76, 2.5),
    "eco-hc": (0.75, 0.5),
    "ccot": (0.74, 12),
    "hcft": (0.73, 7),
    "hdt": (0.73, 10),
    "mcpf": (0.73, 12),
    "crest": (0.72, 15),
    "cnt": (0.66, 2.5),
    "pf-ambp": (0.64, 2),
    "dcfnet": (0.74, 1),
    "cfnet-1": (0.72, 1.5),
    "seq-cfnet-1": (0.72, 2),
    "cfnet-5": (0.72, 12),
    "seq-cfnet-5": (0.72, 16),
    "siamfc": (0.69, 7),
    "mdnet": (0.69, 15),
    "sanet": (0.69, 28),
    "dlt": (0.63, 7),
}
MOST_INIT_FRAMES = 500
MOST_GIGABYTES = 1.5
DATASETS = {"nerve": "nerve/quick.csv", "carotid": "carotid"}
EXCERPT_CLIPS = 3
# Long enough to fill the sample memories, and to hold several of the trainings that come now and then.
EXCERPT_FRAMES = 41
PEER = "CSRT"

Runs = dict[str, list[RunResult]]


def measure(tracker_ids: Sequence[str] = (), full: bool = False) -> Iterator[Figure]:
    specs = [find_tracker(name) for name in tracker_ids] or [s for s in list_trackers() if s.bundled]
    entries = {name: read_dataset(real_data() / path) for name, path in DATASETS.items()}
    if full:
        scored = {name: _run(specs, entries[name], None) for name in DATASETS}
        timed = scored["nerve"]
    else:
        scored = {name: _stored(specs, name, entries[name]) for name in DATASETS}
        timed = _run(specs, entries["nerve"][:EXCERPT_CLIPS], EXCERPT_FRAMES)

    unit = _frame_seconds(timed[PEER])
    yield Figure(f"{PEER}: time per frame", 1000 * unit, "ms")
    for name, runs in timed.items():
        least_auc, most_time = TARGETS.get(name, (None, None))
        for dataset, path in DATASETS.items():
            if name in scored[dataset]:
                pairs = zip(entries[dataset], scored[dataset][name], strict=True)
                auc = mean(score_run(entry.truth(), result).auc for entry, result in pairs)
                yield Figure(
                    f"{name}: AUC on {path}", auc, at_least=least_auc if dataset == "nerve" else None
                )
        if failures := sum(run.failed for run in runs):
            yield Figure(f"{name}: failed runs", failures, at_most=0)
        elif name != PEER:
            yield Figure(f"{name}: time per frame", _frame_seconds(runs) / unit, f"x {PEER}", most_time)
            init = max(_seconds(run)[0] for run in runs)
            yield Figure(f"{name}: slowest init", init / unit, f"{PEER} frames", MOST_INIT_FRAMES)
            memory = max(run.peak_memory or 0 for run in runs)
            yield Figure(f"{name}: peak memory", memory / 1e9, "GB", MOST_GIGABYTES)


def _run(specs: Sequence[TrackerSpec], entries: Sequence[Entry], most_frames: int | None) -> Runs:
    """All trackers take turns on each clip, so that a change in the machine's load falls on all alike."""
    runs: Runs = defaultdict(list)
    with Runner(threads=1) as runner:
        for entry in entries:
            truth = entry.truth()
            start, box = truth.start, Box(*truth.boxes[truth.start])
            images = list(islice(gray_frames(entry.scan_path()), most_frames and start + most_frames))
            runs[PEER].append(run_peer(PEER, images, box, start))
            for spec in specs:
                result = runner.run(spec, images[start:], box, start=start, frames=len(images), parameters={})
                if result.failed:
                    print(f"{spec.id} failed on {entry.sequence}: {result.error}", file=sys.stderr)
                runs[spec.id].append(result)
    return runs


def _stored(specs: Sequence[TrackerSpec], dataset: str, entries: Sequence[Entry]) -> Runs:
    root = os.environ.get("USTRACK_RESULTS")
    if not root:
        print(f"No accuracy on {dataset}: set USTRACK_RESULTS, or use --full.", file=sys.stderr)
        return {}
    runs: Runs = {}
    for spec in specs:
        folder = Path(root, dataset, spec.id)
        try:
            runs[spec.id] = [read_result(folder, entry.sequence, len(entry.truth())) for entry in entries]
        except InputError as error:
            print(f"No accuracy for {spec.id} on {dataset}: {error}", file=sys.stderr)
    return runs


def _seconds(run: RunResult) -> list[float]:
    """That of `init`, then each frame's."""
    return [float(seconds) for seconds in run.seconds if not np.isnan(seconds)]


def _frame_seconds(runs: Sequence[RunResult]) -> float:
    """The mean and not the median, which would hide a tracker's occasional training."""
    return mean(seconds for run in runs for seconds in _seconds(run)[1:])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trackers", nargs="*", metavar="TRACKER", help="all bundled ones if none is named")
    parser.add_argument("--full", action="store_true", help="run and score every frame of both datasets")
    arguments = parser.parse_args()
    show(measure(arguments.trackers, arguments.full))
