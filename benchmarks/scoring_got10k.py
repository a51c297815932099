"""got10k's side of benchmarks.scoring. As a program, given PACKAGES FOLDER, it makes got10k's report."""

import io
import sys
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np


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


def otb_experiment(packages: Path, root: Path) -> Any:
    sys.path.append(str(packages))
    module = import_module("got10k.experiments.otb")
    vars(module)["OTB"] = lambda *_, **__: Dataset(root / "data")
    experiment = module.ExperimentOTB(root, report_dir=str(root / "reports"))
    experiment.result_dir = str(root / "results")
    return experiment


if __name__ == "__main__":
    packages, root = map(Path, sys.argv[1:])
    otb_experiment(packages, root).report(sorted(path.name for path in (root / "results").iterdir()))
