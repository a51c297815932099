"""`ustrack simulate`: writes a dataset of simulated scans."""

import argparse
from pathlib import Path

from tqdm import tqdm

from trackers.simulation.clip import DEFAULT_SIZE, check_settings
from trackers.simulation.dataset import plan_recordings, write_recordings
from trackers.simulation.motion import MOTIONS
from trackers.simulation.presets import PRESETS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", type=Path, required=True, metavar="DIR", help="the folder to write the dataset in")
    add("--preset", choices=PRESETS, nargs="+", action="extend", help="structures to scan (default: all)")
    add("--motion", choices=MOTIONS, nargs="+", action="extend", help="kinds of motion (default: freehand)")
    add(
        "--patients",
        type=int,
        default=2,
        help="each gets a scan per preset and motion (default: %(default)s)",
    )
    add("--frames", type=int, default=120, help="frames in each scan (default: %(default)s)")
    add("--seed", type=int, default=0, help="the same seed gives the same dataset (default: %(default)s)")
    add("--width", type=int, default=DEFAULT_SIZE[0], help="in pixels (default: %(default)s)")
    add("--height", type=int, default=DEFAULT_SIZE[1], help="in pixels (default: %(default)s)")


def run(arguments: argparse.Namespace) -> int:
    size = arguments.width, arguments.height
    check_settings(arguments.frames, arguments.seed, size)
    presets, motions = arguments.preset or list(PRESETS), arguments.motion or ["freehand"]
    recordings = plan_recordings(presets, arguments.patients, arguments.frames, arguments.seed, motions)
    with tqdm(total=len(recordings) * arguments.frames, unit="frame", leave=False, disable=None) as bar:
        write_recordings(arguments.out, recordings, size, bar.update)
    print(f"Simulated scans written to {arguments.out}: {len(recordings)}")
    return 0
