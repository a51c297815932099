"""`ustrack train`: trains a tracker from scratch or fine-tunes it, into a new plugin folder."""

import argparse
import math
import shlex
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from trackers.contract import Image
from trackers.cores import usable_cores
from trackers.deep.training.folder import check_destination
from trackers.deep.training.footage import Example, describe, gather
from trackers.deep.training.plan import Plan
from trackers.deep.training.sources import TARGETS_IN_A_STILL, simulated_footage, still_footage
from trackers.errors import InputError
from trackers.formats.dataset import Entry, read_dataset
from trackers.running.discovery import find_tracker
from trackers.scans.reading import open_scan
from trackers.tracks.track import Track

SIMULATED_SCANS, MOST_SIMULATED_SCANS = 60, 1000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("tracker", metavar="TRACKER", help="the id or folder of a tracker that is trained offline")
    add(
        "--from",
        dest="dataset",
        metavar="DATASET",
        type=Path,
        help="fine-tune on this dataset's open patients",
    )
    add("--out", metavar="DIR", type=Path, help="the new plugin (default: TRACKER-trained or TRACKER-tuned)")
    add("--stills", metavar="DIR", type=Path, help="from scratch, also learn from this folder's pictures")
    add(
        "--simulated",
        metavar="N",
        type=int,
        help=f"from scratch, scans to simulate (default: {SIMULATED_SCANS})",
    )
    add("--steps", type=int, help="batches to learn from (default: the tracker's own number)")
    add("--rate", type=float, help="the highest learning rate (default: the tracker's own)")
    add("--seed", type=int, default=0, help="the same seed gives the same weights (default: %(default)s)")
    add("--device", choices=("auto", "cpu", "cuda"), default="auto", help="auto takes a GPU if there is one")
    add("--threads", type=int, default=min(usable_cores(), 4), help="for torch (default: %(default)s)")
    add("--credit", default="", help="whom the model card credits for the data")


def run(arguments: argparse.Namespace) -> int:
    _check(arguments)
    spec = find_tracker(arguments.tracker)
    out = arguments.out or Path(f"{spec.id}-{'tuned' if arguments.dataset else 'trained'}")
    check_destination(spec, out)
    settings = {
        name: getattr(arguments, name) for name in ("steps", "rate", "seed", "device", "threads", "credit")
    }
    plan = Plan(
        spec=spec,
        footage=[],
        out=out.resolve(),
        fine_tune=bool(arguments.dataset),
        command=_command(spec.id, arguments),
        **settings,
    )
    plan = _with_dataset(plan, arguments.dataset) if arguments.dataset else _with_sources(plan, arguments)

    # Imported late, so that help and complaints come at once, even where torch is missing.
    from trackers.deep.training.train import train

    with tqdm(unit="step", disable=None, leave=False) as bar:

        def show_progress(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        train(plan, show_progress)
    print(next(out.glob("*.md")).read_text(encoding="utf-8"))
    print(f"Try it with: ustrack eval DATASET --tracker {shlex.quote(str(plan.out))} --out results")
    return 0


def _check(arguments: argparse.Namespace) -> None:
    if arguments.dataset and (arguments.stills or arguments.simulated is not None):
        raise InputError("--stills and --simulated are for training from scratch; leave them out with --from")
    limits = {
        "steps": (0, 10**7),
        "seed": (0, 2**32 - 1),
        "threads": (1, 256),
        "simulated": (0, MOST_SIMULATED_SCANS),
    }
    for name, (least, most) in limits.items():
        value = getattr(arguments, name)
        if value is not None and not least <= value <= most:
            raise InputError(f"--{name} must be from {least} to {most:,}, not {value}")
    if arguments.rate is not None and not 0 < arguments.rate < math.inf:
        raise InputError(f"--rate must be a number above 0, not {arguments.rate}")
    if arguments.simulated == 0 and not arguments.stills:
        raise InputError("with --simulated 0 there is nothing to train on; add --stills")


def _command(tracker: str, arguments: argparse.Namespace) -> str:
    """What repeats this training. It names no folder, as a card is passed on with the weights."""
    options = {"from": arguments.dataset and "DATASET", "stills": arguments.stills and "STILLS"}
    options |= {name: getattr(arguments, name) for name in ("simulated", "steps", "rate", "seed", "threads")}
    given = (f"--{name} {value}" for name, value in options.items() if value is not None)
    return " ".join(["ustrack train", tracker, *given])


def _with_sources(plan: Plan, arguments: argparse.Namespace) -> Plan:
    scans = SIMULATED_SCANS if arguments.simulated is None else arguments.simulated
    stills = still_footage(arguments.stills, plan.seed) if arguments.stills else []
    data = f"{scans:,} simulated scans and {len(stills) // TARGETS_IN_A_STILL:,} still pictures"
    return replace(plan, footage=[*simulated_footage(scans, plan.seed), *stills], data=data)


def _with_dataset(plan: Plan, dataset: Path) -> Plan:
    entries = read_dataset(dataset)
    truths = {entry: entry.truth() for entry in entries if entry.split != "hidden"}
    if not truths:
        raise InputError(f"every patient of {dataset} is hidden, and hidden patients are never trained on")
    if hidden := len(entries) - len(truths):
        print(f"Targets of hidden patients left out: {hidden}")
    examples = [Example(_frames(entry, truth), truth, entry.patient) for entry, truth in truths.items()]
    with tqdm(total=len(examples), unit="scan", disable=None, leave=False) as bar:
        footage = gather(examples, bar.update)
    patients = frozenset(entry.patient for entry in truths)
    return replace(plan, footage=footage, patients=patients, data=describe(examples, footage))


def _frames(entry: Entry, truth: Track) -> Iterator[Image]:
    frames, height, width = 0, 0, 0
    for image, _ in open_scan(entry.scan_path()).frames():
        frames, (height, width) = frames + 1, image.shape[:2]
        yield image
    entry.check_truth(truth, frames, width, height)
