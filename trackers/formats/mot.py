"""MOT: rows of frame,id,left,top,width,height,... in any order. A frame without a row is absent."""

import re

import numpy as np

from trackers.errors import InputError
from trackers.formats.annotation import Annotation, Written, count_frames, unlabelled_as_absent
from trackers.formats.box_rows import format_box
from trackers.formats.files import read_text
from trackers.formats.reading import Reading, put_box
from trackers.tracks.track import Label, Origin, Track

TRUTH = "gt.txt"
DETAILS = "seqinfo.ini"


def read(reading: Reading) -> Annotation:
    rows = [row for row in reading.rows if row.values or not row.is_blank]
    for line, text, values in rows:
        if len(values) < 6 or len(values) != len(rows[0].values):
            raise InputError(
                f"{reading.source}, line {line}: {text[:60]!r} is not frame,id,left,top,width,height, "
                "with as many numbers as on every other line"
            )
    ids = sorted({row.values[1] for row in rows})
    wanted = float(reading.choose({format_box([number]): "" for number in ids}))
    first = 1 if reading.first_frame is None else reading.first_frame
    frames = [reading.frame(f"{reading.source}, line {row.line}", row.values[0], first) for row in rows]
    track = Track.from_boxes(np.full((_length(reading, max(frames) + 1), 4), np.nan), Origin.IMPORTED)
    for frame, (line, _, values) in zip(frames, rows, strict=True):
        if values[1] != wanted:
            continue
        if values[6:7] != [0]:
            put_box(track, frame, values[2:6], f"{reading.source}, line {line}")
        elif track.labels[frame] == Label.ABSENT:
            track.labels[frame], track.origins[frame] = Label.UNLABELLED, Origin.NONE
    if ignored := np.count_nonzero(track.labels == Label.UNLABELLED):
        reading.notes.append(f"{count_frames(ignored)} had the flag to ignore them, taken as unlabelled.")
    return Annotation(track)


def write(annotation: Annotation) -> Written:
    track = annotation.track
    frames = np.flatnonzero(track.visible).tolist()
    boxes = map(format_box, track.boxes[frames].tolist())
    # The three ones are the flag to count the row, the class and the visibility.
    text = "".join([f"{frame + 1},1,{box},1,1,1\n" for frame, box in zip(frames, boxes, strict=True)])
    notes = unlabelled_as_absent(track.labels, "MOT")
    if after := len(track) - 1 - frames[-1]:
        notes.append(
            f"MOT has no rows for the last {count_frames(after)}; read it with the scan to keep them."
        )
    return Written({TRUTH: text}, notes)


def _length(reading: Reading, least: int) -> int:
    if reading.frames:
        return reading.frames
    details = read_text(reading.beside[DETAILS]) if DETAILS in reading.beside else ""
    if stated := re.search(r"^seqLength\W*([0-9]{1,9})", details, re.IGNORECASE | re.MULTILINE):
        return reading.length(max(least, int(stated[1])))
    reading.notes.append(
        "MOT does not say how long the scan is, so the track ends with the file's last frame."
    )
    return least
