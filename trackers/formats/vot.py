"""VOT: a region a line, whose kind is told by how many values it has."""

import math
import re
from itertools import accumulate

import numpy as np

from trackers.errors import InputError
from trackers.formats.annotation import Annotation, Written, count_frames
from trackers.formats.boxes import TRUTH, format_boxes
from trackers.formats.reading import Reading, from_corners, put_absence, put_box
from trackers.tracks.track import Label, Track

MASK = re.compile(r"\s*m([0-9]{1,9}(?:,[0-9]{1,9}){3,})\s*")
# Unknown, initialisation and failure.
CODES = ([0], [1], [2])


def read(reading: Reading) -> Annotation:
    rows = reading.rows
    if not rows:
        raise InputError(f"{reading.source} has no boxes")
    reading.length(len(rows))
    track = Track.unlabelled(len(rows))
    codes = outlines = 0
    for frame, (line, text, values) in enumerate(rows):
        place = f"{reading.source}, line {line}"
        if values in CODES:
            codes += 1
        elif any(map(math.isnan, values)) or (len(values) >= 4 and not any(values)):
            put_absence(track, frame)
        elif len(values) == 4:
            put_box(track, frame, values, place)
        elif len(values) >= 6 and len(values) % 2 == 0:
            xs, ys = values[::2], values[1::2]
            put_box(track, frame, from_corners(min(xs), min(ys), max(xs), max(ys)), place)
            outlines += 1
        elif not (mask := MASK.fullmatch(text)):
            raise InputError(f"{place}: {text[:60]!r} is not a box, a polygon, a mask or a code from 0 to 2")
        elif box := _box_of_mask([int(value) for value in mask[1].split(",")]):
            put_box(track, frame, box, place)
            outlines += 1
        else:
            put_absence(track, frame)
    if outlines:
        reading.notes.append(
            f"On {count_frames(outlines)}, a polygon or mask became the upright box round it."
        )
    if codes:
        reading.notes.append(f"{count_frames(codes)} had a code and no region, taken as unlabelled.")
    return Annotation(track)


def write(annotation: Annotation) -> Written:
    track, notes = annotation.track, []
    if count := np.count_nonzero(track.labels == Label.UNLABELLED):
        notes.append(
            "The VOT toolkit cannot tell unlabelled from absent; "
            f"ustrack can, by the code 0 on {count_frames(count, 'unlabelled')}."
        )
    return Written({TRUTH: format_boxes(track, unlabelled="0")}, notes)


def _box_of_mask(values: list[int]) -> list[float] | None:
    """The runs go row by row through the rectangle x, y, w, h, and start with the background."""
    x, y, width, _, *runs = values
    ends = list(accumulate(runs))
    filled = [(first, stop - 1) for first, stop in zip(ends[::2], ends[1::2], strict=False) if stop > first]
    if not (filled and width):
        return None
    wraps = any(first // width != last // width for first, last in filled)
    left = 0 if wraps else min(first % width for first, _ in filled)
    right = width if wraps else max(last % width for _, last in filled) + 1
    return from_corners(x + left, y + filled[0][0] // width, x + right, y + filled[-1][1] // width + 1)
