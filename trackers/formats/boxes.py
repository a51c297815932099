"""Our own ground truth: groundtruth.txt, and the origin.txt beside it."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from trackers.errors import InputError
from trackers.formats.box_rows import EXPECTED, UNLABELLED, format_box, read_box_rows
from trackers.formats.files import read_lines
from trackers.tracks.track import Label, Origin, Track

ORIGIN_WORDS = {origin: UNLABELLED if origin is Origin.NONE else origin.name.lower() for origin in Origin}


def read_boxes(path: Path) -> Track:
    boxes, dashes, first_line = read_box_rows(path)
    blank = np.isnan(boxes).all(axis=1)
    sound = np.isfinite(boxes).all(axis=1) & (boxes[:, 2:] > 0).all(axis=1)
    if (wrong := np.flatnonzero(~blank & ~sound)).size:
        raise InputError(
            f"{path}, line {first_line + wrong[0]}: {format_box(boxes[wrong[0]].tolist())} is not a box "
            f"with a width and height above 0; {EXPECTED}"
        )
    track = Track.from_boxes(boxes, Origin.IMPORTED)
    track.labels[dashes] = Label.UNLABELLED
    track.origins[dashes] = Origin.NONE
    return track


def format_boxes(track: Track) -> str:
    boxes = np.where(track.visible[:, None], track.boxes, np.nan).tolist()
    return "".join(
        (UNLABELLED if label == Label.UNLABELLED else format_box(box)) + "\n"
        for box, label in zip(boxes, track.labels.tolist(), strict=True)
    )


def with_origins(track: Track, path: Path) -> Track:
    """The track, with the origins that the file at `path` gives its frames."""
    known = {word: origin for origin, word in ORIGIN_WORDS.items()}
    words = [line.strip(' \t",;').lower() for line in read_lines(path)]
    first_line = 2 if words[0] == "origin" else 1
    words = words[first_line - 1 :]
    for line, word in enumerate(words, start=first_line):
        if word not in known:
            raise InputError(f"{path}, line {line}: {word[:40]!r} is not one of {', '.join(known)}")
    if len(words) != len(track):
        raise InputError(f"{path} has {len(words)} rows, but the ground truth has {len(track)}")
    return replace(track, origins=np.array([known[word] for word in words], np.uint8))


def format_origins(track: Track) -> str:
    return "".join(ORIGIN_WORDS[origin] + "\n" for origin in track.origins.tolist())
