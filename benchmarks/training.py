"""What training and fine-tuning gain: each trained tracker against random weights, and against itself tuned.

It takes about 90 minutes on two cores. docs/training.md explains each figure.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np

from benchmarks.clips import gray_frames, real_data
from benchmarks.figure import Figure, show
from trackers.contract import Floats
from trackers.formats.dataset import REQUIRED_COLUMNS, Entry, read_dataset, write_index, write_truth
from trackers.formats.results import read_result
from trackers.metrics.score import score_run
from trackers.metrics.statistics import ByPatient
from trackers.running.discovery import find_installed
from trackers.scans.png import encode_png
from trackers.tracks.track import Origin, Track

TRACKERS = ("siamfc", "cfnet-1", "seq-cfnet-1", "cfnet-5", "seq-cfnet-5", "dcfnet", "mdnet", "sanet", "dlt")
# Online learning hides what this one's weights are worth, so it is also measured without.
PRESETS = {"dlt": ["fixed-encoder"]}
SEEDS = (0, 1, 2)
HURRY = 4
FINE_TUNED = ("siamfc", "cfnet-1", "dcfnet", "mdnet")


def measure(trackers: Sequence[str] = TRACKERS) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
        sets = {
            "nerve": read_dataset(real_data() / "nerve" / "quick.csv"),
            "carotid": read_dataset(real_data() / "carotid"),
            "hurried nerve": hurried(Path(scratch, "hurried")),
        }
        cases = [(tracker, preset) for tracker in trackers for preset in ["", *PRESETS.get(tracker, [])]]
        for figures in pool.map(lambda case: over_random_weights(Path(scratch), sets, *case), cases):
            yield from figures
        tuned = [tracker for tracker in trackers if tracker in FINE_TUNED]
        yield from pool.map(partial(fine_tuning, Path(scratch), sets["nerve"]), tuned)


def hurried(root: Path) -> list[Entry]:
    """Every fourth frame of all the nerve clips, as if the probe moved four times as fast."""
    entries = []
    for entry in read_dataset(real_data() / "nerve"):
        folder = root / entry.sequence
        write_truth(folder, Track.from_boxes(entry.truth().boxes[::HURRY], Origin.IMPORTED))
        for index, image in enumerate(islice(gray_frames(entry.scan_path()), 0, None, HURRY)):
            (folder / f"{index}.png").write_bytes(encode_png(image))
        entries.append(replace(entry, folder=folder))
    return entries


def over_random_weights(
    scratch: Path, sets: Mapping[str, Sequence[Entry]], tracker: str, preset: str
) -> list[Figure]:
    folder = Path(tempfile.mkdtemp(dir=scratch))
    untrained = {
        seed: train(tracker, folder / f"random-{seed}", "--steps=0", "--simulated=1", f"--seed={seed}")
        for seed in SEEDS
    }
    own_seeds = SEEDS if find_installed(tracker).random else SEEDS[:1]
    title, figures = f"{tracker} {preset}".strip(), []
    for name, entries in sets.items():
        shipped = np.mean([aucs(folder, tracker, entries, seed, preset) for seed in own_seeds], axis=0)
        random = np.mean([aucs(folder, untrained[seed], entries, seed, preset) for seed in SEEDS], axis=0)
        figures.append(gain(f"{title}, {name}, over random weights", entries, shipped, random))
    return figures


def fine_tuning(scratch: Path, quick: Sequence[Entry], tracker: str) -> Figure:
    folder, tuned = Path(tempfile.mkdtemp(dir=scratch)), np.empty(len(quick))
    for half in (0, 1):
        held_out = {entry.patient for entry in quick[half::2]}
        others = [each for each in read_dataset(real_data() / "nerve") if each.patient not in held_out]
        plugin = train(tracker, folder / f"tuned-{half}", "--from", listed(folder, others))
        tuned[half::2] = aucs(folder, plugin, quick[half::2])
    return gain(f"{tracker}, nerve, fine-tuned over shipped", quick, tuned, aucs(folder, tracker, quick))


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


def aucs(folder: Path, tracker: str, entries: Sequence[Entry], seed: int = 0, preset: str = "") -> Floats:
    options = [f"--tracker={tracker}", f"--seed={seed}", f"--preset={preset}"]
    ustrack("eval", listed(folder, entries), "--out", folder / "results", *options)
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
