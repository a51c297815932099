"""What training and fine-tuning gain: each trained tracker against random weights, and against itself tuned.

It takes about 20 minutes on two cores. docs/training.md explains each figure.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.figure import Figure, real_data, show
from trackers.contract import Floats
from trackers.formats.dataset import REQUIRED_COLUMNS, Entry, read_dataset, write_index
from trackers.formats.results import read_result
from trackers.metrics.score import score_run
from trackers.metrics.statistics import ByPatient

TRACKERS = ("siamfc", "cfnet-1", "seq-cfnet-1", "cfnet-5", "seq-cfnet-5", "dcfnet", "mdnet", "sanet", "dlt")
FINE_TUNED = ("siamfc", "cfnet-1", "dcfnet", "mdnet")


def measure(trackers: Sequence[str] = TRACKERS) -> Iterator[Figure]:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for figures in pool.map(compare, trackers):
            yield from figures


def compare(tracker: str) -> list[Figure]:
    quick = read_dataset(real_data() / "nerve" / "quick.csv")
    sets = {"nerve": quick, "carotid": read_dataset(real_data() / "carotid")}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        score = partial(aucs, folder)
        untrained = train(tracker, folder / "random", "--steps", "0", "--simulated", "1")
        shipped = {name: score(tracker, entries) for name, entries in sets.items()}
        figures = [
            gain(f"{tracker}, {name}, over random weights", entries, shipped[name], score(untrained, entries))
            for name, entries in sets.items()
        ]
        if tracker in FINE_TUNED:
            tuned = np.empty(len(quick))
            for half in (0, 1):
                held_out = {entry.patient for entry in quick[half::2]}
                others = [
                    each for each in read_dataset(real_data() / "nerve") if each.patient not in held_out
                ]
                plugin = train(tracker, folder / f"tuned-{half}", "--from", listed(folder, others))
                tuned[half::2] = score(plugin, quick[half::2])
            figures.append(gain(f"{tracker}, nerve, fine-tuned over shipped", quick, tuned, shipped["nerve"]))
    return figures


def gain(name: str, entries: Sequence[Entry], better: Floats, worse: Floats) -> Figure:
    patients = np.unique([entry.patient for entry in entries], return_inverse=True)[1]
    [low], [high] = ByPatient.of((better - worse)[:, None], patients).intervals()
    details = (
        f"({low:.3f} to {high:.3f}); AUC {better.mean():.3f} against {worse.mean():.3f}, "
        f"higher on {(better > worse).sum()} of {len(entries)}"
    )
    return Figure(name, float((better - worse).mean()), details)


def train(tracker: str, out: Path, *options: str | Path) -> str:
    ustrack("train", tracker, "--out", out, "--threads", "1", *options)
    return str(out)


def aucs(folder: Path, tracker: str, entries: Sequence[Entry]) -> Floats:
    ustrack("eval", listed(folder, entries), "--tracker", tracker, "--out", folder / "results")
    results, truths = folder / "results" / Path(tracker).name, [entry.truth() for entry in entries]
    pairs = zip(entries, truths, strict=True)
    return np.array(
        [score_run(own, read_result(results, each.sequence, len(own))).auc for each, own in pairs]
    )


def listed(folder: Path, entries: Sequence[Entry]) -> Path:
    """A dataset of these entries alone, made of links to their folders."""
    root = Path(tempfile.mkdtemp(dir=folder))
    write_index(root, [{name: getattr(entry, name) for name in REQUIRED_COLUMNS} for entry in entries])
    for entry in entries:
        (root / entry.sequence).symlink_to(entry.folder.resolve())
    return root


def ustrack(*arguments: str | Path) -> None:
    subprocess.run([sys.executable, "-m", "ustrack_web", *arguments], check=True, stdout=subprocess.DEVNULL)


if __name__ == "__main__":
    show(measure(sys.argv[1:] or TRACKERS))
