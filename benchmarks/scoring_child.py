"""got10k's side of benchmarks.scoring: PACKAGES FOLDER [whole].

It prints its times and scores as JSON or, given `whole`, just makes its report as a user would.
"""

import contextlib
import io
import json
import sys
import time
import timeit
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np


def least_cpu_seconds(action: Callable[[], object]) -> float:
    return min(timeit.repeat(action, timer=time.process_time, repeat=5, number=1))


class Dataset:
    """Reads each ground truth whenever it is asked for, as got10k's OTB class does, but downloads nothing."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.seq_names = sorted(path.name for path in root.iterdir())

    def __len__(self) -> int:
        return len(self.seq_names)

    def __iter__(self) -> Iterator[tuple[None, Any]]:
        for name in self.seq_names:
            text = (self.root / name / "groundtruth.txt").read_text()
            yield None, np.loadtxt(io.StringIO(text.replace(",", " ")))


def main(packages: str, folder: str, whole: str = "") -> None:
    sys.path.append(packages)
    root, module = Path(folder), import_module("got10k.experiments.otb")
    vars(module)["OTB"] = lambda *_, **__: Dataset(root / "data")
    experiment = module.ExperimentOTB(root, report_dir=str(root / "reports"))
    experiment.result_dir = str(root / "results")
    trackers = sorted(path.name for path in (root / "results").iterdir())
    if whole:
        experiment.report(trackers)
        return
    experiment.plot_curves = lambda names: None
    truths = dict(zip(experiment.dataset.seq_names, (truth for _, truth in experiment.dataset), strict=True))
    runs = [
        [
            (np.loadtxt(root / "results" / tracker / f"{name}.txt", delimiter=","), truth)
            for name, truth in truths.items()
        ]
        for tracker in trackers
    ]

    def in_memory() -> None:
        for pairs in runs:
            curves = [experiment._calc_curves(*experiment._calc_metrics(*pair)) for pair in pairs]
            for kind in zip(*curves, strict=True):
                np.mean(kind, axis=0)

    with contextlib.redirect_stdout(io.StringIO()):
        times = {"in memory": least_cpu_seconds(in_memory)}
        times["from files"] = least_cpu_seconds(lambda: experiment.report(trackers))
        aucs = {
            name: found["overall"]["success_score"] for name, found in experiment.report(trackers).items()
        }
    print(json.dumps({**times, "auc": aucs}))


if __name__ == "__main__":
    main(*sys.argv[1:])
