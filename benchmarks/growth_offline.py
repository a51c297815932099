"""The part of benchmarks.growth that needs no site. It leaves `data` and `results` in its folder."""

import os
import subprocess
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path

from benchmarks.clips import gray_frames
from benchmarks.figure import Figure, median_seconds, seconds
from tests.site.install import USTRACK
from trackers.formats.annotation import Annotation, Size
from trackers.formats.bundles import bundle_at
from trackers.formats.dataset import read_dataset
from trackers.formats.reading import Reading
from trackers.formats.registry import read_annotation, write_annotation
from trackers.formats.results import read_result
from trackers.metrics.score import score_run
from trackers.running.local import make_tracker
from trackers.scans.reading import open_scan
from trackers.simulation.clip import Clip

SIZE = Size(320, 240)


def costs(folder: Path, scans: int, frames: int) -> Iterator[Figure]:
    run = partial(command_costs, folder, os.environ)
    shape = f"--patients {scans} --frames {frames} --width {SIZE.width} --height {SIZE.height}"
    yield from run(f"simulate --out data --preset median --motion freehand {shape}")
    sequence = read_dataset(folder / "data")[0].folder.relative_to(folder)
    video = next((folder / sequence).glob("video.*")).relative_to(folder)
    (folder / "keys.csv").write_text(f"0,100,80,60,40\n{frames - 1},110,85,60,40\n")
    for line in (
        "trackers",
        f"frames {video} --out frames --mask",
        f"track {video} --tracker sono --box 100,80,60,40 --out boxes.txt --render boxes.mp4",
        f"fill {video} keys.csv --out filled.txt",
        f"convert {sequence}/groundtruth.txt --to cvat --out cvat.xml --scan {video}",
        "eval data --tracker sono ncc --out results",
        "score data results",
        "report data results --out report.html",
        "train dcfnet --from data --steps 10 --out tuned",
        "plugin new starter",
        "plugin check starter",
    ):
        yield from run(line)
    yield from _in_library(folder, frames)


def command_costs(folder: Path, environment: Mapping[str, str], line: str) -> Iterator[Figure]:
    """Its time, and the peak memory of its largest process."""
    words, peak = line.split(), folder / "peak.txt"
    # GNU time's figure, since a child of this process would start from this process's own peak.
    command = ["time", "--format", "%M", "--output", peak, USTRACK, *words]
    taken = seconds(partial(subprocess.check_output, command, cwd=folder, env=environment))
    name = " ".join(words[: 2 if words[0] == "plugin" else 1])
    yield Figure(f"`ustrack {name}`", 1000 * taken, "ms")
    yield Figure(f"`ustrack {name}`", int(peak.read_text()) / 1024, "MB")


def _in_library(folder: Path, frames: int) -> Iterator[Figure]:
    entries = read_dataset(folder / "data")
    first, truth = entries[0], entries[0].truth()

    def track() -> None:
        images = gray_frames(first.scan_path())
        tracker = make_tracker("sono").tracker
        tracker.init(next(images), truth.boxes[0].copy())
        for image in images:
            tracker.update(image)

    def score() -> None:
        for entry in entries:
            score_run(entry.truth(), read_result(folder / "results" / "sono", entry.sequence, frames))

    actions: dict[str, Callable[[], object]] = {
        "simulate a clip": lambda: sum(image.size for image in Clip("median", frames=frames, size=SIZE)),
        "decode a scan": lambda: sum(1 for _ in open_scan(first.scan_path()).frames()),
        "track a scan": track,
        "score a dataset": score,
        "write an annotation": lambda: write_annotation(Annotation(truth, "nerve", SIZE), "cvat"),
        "read an annotation": lambda: read_annotation(Reading(*bundle_at(folder / "cvat.xml"))),
    }
    for name, action in actions.items():
        yield Figure(f"library: {name}", 1000 * median_seconds(action, 3), "ms")
