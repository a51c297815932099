"""`ustrack convert`: an annotation from one format to another."""

import argparse
import re
import sys
from pathlib import Path

import numpy as np
from tqdm import tqdm

from trackers.errors import InputError
from trackers.formats.annotation import Size
from trackers.formats.bundles import bundle_at, save
from trackers.formats.reading import Question, Reading
from trackers.formats.registry import FORMATS, read_annotation, write_annotation
from trackers.scans.reading import open_scan
from trackers.tracks.track import Label

OPTIONS = {"format": "--from", "track": "--track", "first_frame": "--first-frame"}
MOST_SHOWN = 20


def format_named(text: str) -> str:
    """By its name or title, however it is capitalised and hyphenated."""

    def letters(name: str) -> str:
        return re.sub(r"[\W_]", "", name.lower())

    names = (name for name, form in FORMATS.items() if letters(text) in (letters(name), letters(form.title)))
    return next(names, text)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", type=Path, help="an annotation, a zip of one, or a sequence's folder")
    add("--to", metavar="FORMAT", type=format_named, choices=FORMATS, required=True, help=", ".join(FORMATS))
    add("--out", metavar="FILE", required=True, help="a file, a folder/ or a .zip")
    add("--scan", type=Path, help="gives the length and picture size, and is checked against the boxes")
    add(
        "--from",
        dest="format",
        metavar="FORMAT",
        type=format_named,
        choices=FORMATS,
        help="(default: detect)",
    )
    add("--track", default="", help="the id or label of a track, where the file has several")
    add("--first-frame", type=int, choices=[0, 1], help="what a CSV, MOT or COCO file calls the first frame")


def run(arguments: argparse.Namespace) -> int:
    out, stated = Path(arguments.out), arguments.format or ""
    bundle = bundle_at(arguments.file, with_companions=bool(stated) and FORMATS[stated].needs_companions)
    reading = Reading(*bundle, track=arguments.track, first_frame=arguments.first_frame)
    if arguments.scan:
        reading.frames, reading.size = _measure(arguments.scan)
    try:
        annotation, name = read_annotation(reading, stated)
    except Question as question:
        raise InputError(_with_choices(question)) from None
    files, notes = write_annotation(annotation, arguments.to)

    if arguments.out.endswith("/") or out.is_dir():
        out /= next(iter(files))
    for given in filter(None, [arguments.file, Path(str(bundle.source)), arguments.scan]):
        if out.resolve() == given.resolve():
            raise InputError(f"{out} is an input; choose another name for --out")
    paths = save(files, out)
    if FORMATS[arguments.to].needs_companions and len(paths) == 1 and out.suffix.lower() != ".zip":
        notes.append(f"To get {', '.join(list(files)[1:])} too, give --out a folder/ or a .zip.")
    counts = np.bincount(annotation.track.labels, minlength=len(Label))
    frames = ", ".join(
        f"{counts[label]} {label.name.lower()}" for label in (Label.VISIBLE, Label.ABSENT, Label.UNLABELLED)
    )
    print(f"Read {FORMATS[name].title}: {frames}. Wrote {', '.join(map(str, paths))}")
    for note in reading.notes + notes:
        print(f"Note: {note}", file=sys.stderr)
    return 0


def _measure(path: Path) -> tuple[int, Size]:
    """By decoding, since headers miscount."""
    scan, count, shape = open_scan(path), 0, (0, 0)
    for image, _ in tqdm(scan.frames(), total=scan.expected_frames, unit="frame", disable=None, leave=False):
        count, shape = count + 1, image.shape[:2]
    return count, Size(shape[1], shape[0])


def _with_choices(question: Question) -> str:
    choices = [f"{value} ({meaning})" if meaning else value for value, meaning in question.choices.items()]
    listed = ", ".join(choices[:MOST_SHOWN]) + (", ..." if len(choices) > MOST_SHOWN else "")
    return f"{question}. Choose with {OPTIONS[question.option]}: {listed}"
