"""Scoring against got10k's OTB experiment on the same results: 21 trackers on sequences of two lengths.

The files are as got10k writes them. Its search for image files is left out of its time, and so are
its two plots, except where both run as whole programs.
"""

import contextlib
import io
import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.evaluation import PACKAGES, install_got10k
from benchmarks.figure import Figure, show, times_as_fast
from benchmarks.scoring_got10k import otb_experiment
from trackers.cli.main import main
from trackers.formats.dataset import read_dataset
from trackers.formats.results import read_result, tracker_folders
from trackers.metrics.score import score_runs
from trackers.metrics.summary import summarise_matrix

USTRACK = [sys.executable, "-m", "ustrack_web"]
TRACKERS = 21
SEQUENCES_AND_FRAMES = ((40, 200), (8, 2000))


def measure() -> Iterator[Figure]:
    install_got10k()
    for sequences, frames in SEQUENCES_AND_FRAMES:
        with tempfile.TemporaryDirectory() as folder:
            _write(Path(folder), sequences, frames)
            yield from _compare(Path(folder), f"{sequences} sequences of {frames:,} frames")


def _write(root: Path, sequences: int, frames: int) -> None:
    rng = np.random.default_rng(0)
    for name in (f"s{number}" for number in range(sequences)):
        truth = np.array([200, 150, 80, 50]) + rng.normal(0, 0.2, (frames, 4)).cumsum(axis=0)
        (root / "data" / name).mkdir(parents=True)
        np.savetxt(root / "data" / name / "groundtruth.txt", truth, "%.3f", ",")
        for folder in (root / "results" / f"t{number}" for number in range(TRACKERS)):
            (folder / "times").mkdir(parents=True, exist_ok=True)
            drift = rng.normal(0, 12 / frames**0.5, (frames, 4)).cumsum(axis=0) * [1, 1, 0.2, 0.2]
            np.savetxt(folder / f"{name}.txt", truth + drift, "%.3f", ",")
            np.savetxt(folder / "times" / f"{name}_time.txt", rng.uniform(0.01, 0.02, frames), "%.8f")


def _compare(root: Path, size: str) -> Iterator[Figure]:
    experiment = otb_experiment(PACKAGES, root)
    experiment.plot_curves = lambda names: None
    folders = tracker_folders(root / "results")
    truths = {entry.sequence: entry.truth() for entry in read_dataset(root / "data")}
    results = {
        name: [read_result(each, name, len(truth)) for each in folders] for name, truth in truths.items()
    }
    load = partial(np.loadtxt, delimiter=",")
    their_truths = {name: load(root / "data" / name / "groundtruth.txt") for name in truths}
    their_runs = [
        [(load(folder / f"{name}.txt"), truth) for name, truth in their_truths.items()] for folder in folders
    ]
    command = ["score", str(root / "data"), str(root / "results"), "--json"]

    def ours_in_memory() -> object:
        scores = np.stack([score_runs(truth, results[name]) for name, truth in truths.items()], axis=1)
        return [summarise_matrix(matrix) for matrix in scores]

    def theirs_in_memory() -> None:
        for pairs in their_runs:
            curves = [experiment._calc_curves(*experiment._calc_metrics(*pair)) for pair in pairs]
            for kind in zip(*curves, strict=True):
                np.mean(kind, axis=0)

    their_report = partial(experiment.report, [folder.name for folder in folders])
    their_program = [sys.executable, "-m", "benchmarks.scoring_got10k", str(PACKAGES), str(root)]
    our_program = partial(subprocess.check_output, [*USTRACK, *command])
    for name, ours, theirs, rounds in (
        ("in memory", ours_in_memory, theirs_in_memory, 15),
        ("from files", partial(main, command), their_report, 15),
        ("as a program", our_program, partial(subprocess.check_output, their_program), 5),
    ):
        with contextlib.redirect_stdout(io.StringIO()):
            ratio = times_as_fast(ours, theirs, rounds)
        yield Figure(f"scoring {size} {name}, times as fast as got10k", ratio, at_least=5)
    for folder in folders:
        shutil.rmtree(folder / "times")
    with contextlib.redirect_stdout(io.StringIO()):
        ratio = times_as_fast(partial(main, command), their_report, 15)
        our_scores, their_scores = json.loads(our_program()), their_report()
    yield Figure(f"scoring {size} from only the files that got10k reads, times as fast", ratio, at_least=5)
    gap = max(
        abs(our_scores[name]["auc"] - own["overall"]["success_score"]) for name, own in their_scores.items()
    )
    yield Figure(f"scoring {size}, largest difference from got10k's AUC", gap, at_most=1e-9)


if __name__ == "__main__":
    show(measure())
