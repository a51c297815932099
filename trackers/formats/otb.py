"""OTB's groundtruth_rect.txt. GOT-10k and LaSOT have the same rows, and flags beside them."""

import re
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from trackers.errors import InputError
from trackers.formats.annotation import Annotation, Written, count_frames, unlabelled_as_absent
from trackers.formats.box_rows import read_box_rows
from trackers.formats.boxes import format_boxes, track_of_rows
from trackers.formats.files import Source, read_lines
from trackers.formats.number_rows import split_titles
from trackers.formats.reading import Reading
from trackers.tracks.track import Track

TRUTH = "groundtruth_rect.txt"
NO_BOX = "0,0,0,0"


def read(reading: Reading) -> Annotation:
    return Annotation(read_flagged(reading, {}))


def write(annotation: Annotation) -> Written:
    return Written(
        {TRUTH: format_rows(annotation.track)}, unlabelled_as_absent(annotation.track.labels, "OTB")
    )


def read_flagged(reading: Reading, absent_when: dict[str, int]) -> Track:
    """`absent_when` maps the name of a file of flags to the value that means absent."""
    rows = read_box_rows(reading.source)
    flagged = np.zeros(len(rows.boxes), bool)
    for name, value in absent_when.items():
        if name in reading.beside:
            flagged |= _read_flags(reading.beside[name], len(flagged)) == value
    if absent_when and not absent_when.keys() & reading.beside.keys():
        reading.notes.append(f"No {next(iter(absent_when))} came with the boxes, so all count as visible.")
    sizeless = (rows.boxes[:, 2:] <= 0).any(axis=1) & ~flagged
    if sizeless.any():
        reading.notes.append(
            f"{count_frames(sizeless.sum())} had a box without a size, taken as absent; "
            f"the first is on line {rows.first_line + sizeless.argmax()}."
        )
    rows.boxes[flagged | sizeless] = np.nan
    return track_of_rows(reading.source, rows)


def format_rows(track: Track) -> str:
    return format_boxes(track, absent=NO_BOX, unlabelled=NO_BOX)


def format_flags(flags: Iterable[int], separator: str) -> str:
    return separator.join(str(int(flag)) for flag in flags) + "\n"


def _read_flags(source: Source, frames: int) -> NDArray[np.int_]:
    """On one line, or on a line each."""
    titles, lines = split_titles(read_lines(source))
    flags = []
    for line, text in enumerate(lines, start=len(titles) + 1):
        cells = re.findall(r'[^\s,;|"]+', text)
        if wrong := [cell for cell in cells if not re.fullmatch(r"[0-8](\.0+)?", cell)]:
            raise InputError(f"{source}, line {line}: {wrong[0][:20]!r} is not a flag such as 0 or 1")
        flags += [int(cell[0]) for cell in cells]
    if len(flags) != frames:
        raise InputError(f"{source} has {len(flags)} flags, but there are {frames} boxes")
    return np.array(flags)
