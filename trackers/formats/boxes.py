"""Our own ground truth: groundtruth.txt, and the origin.txt beside it."""

from dataclasses import replace

import numpy as np

from trackers.errors import InputError
from trackers.formats.annotation import Annotation, Written
from trackers.formats.box_rows import EXPECTED, UNLABELLED, BoxRows, format_box, read_box_rows
from trackers.formats.files import Source, read_lines
from trackers.formats.number_rows import BLANKS
from trackers.formats.reading import Reading
from trackers.formats.tables import MAX_TITLE_LINES
from trackers.tracks.track import Label, Origin, Track

TRUTH = "groundtruth.txt"
ORIGINS = "origin.txt"
ORIGIN_WORDS = {origin: UNLABELLED if origin is Origin.NONE else origin.name.lower() for origin in Origin}
ORIGINS_BY_WORD = {word: origin for origin, word in ORIGIN_WORDS.items()}


def read(reading: Reading) -> Annotation:
    track = read_boxes(reading.source)
    return Annotation(with_origins(track, reading.beside[ORIGINS]) if ORIGINS in reading.beside else track)


def write(annotation: Annotation) -> Written:
    track = annotation.track
    files = {TRUTH: format_boxes(track)}
    if (track.origins != np.where(track.labels, Origin.IMPORTED, Origin.NONE)).any():
        files[ORIGINS] = format_origins(track)
    return Written(files, [])


def read_boxes(source: Source) -> Track:
    return track_of_rows(source, read_box_rows(source))


def track_of_rows(source: Source, rows: BoxRows) -> Track:
    boxes, dashes, first_line = rows
    blank = np.isnan(boxes).all(axis=1)
    sound = np.isfinite(boxes).all(axis=1) & (boxes[:, 2:] > 0).all(axis=1)
    if (wrong := np.flatnonzero(~blank & ~sound)).size:
        raise InputError(
            f"{source}, line {first_line + wrong[0]}: {format_box(boxes[wrong[0]].tolist())} is not a box "
            f"with a width and height above 0; {EXPECTED}"
        )
    track = Track.from_boxes(boxes, Origin.IMPORTED)
    track.labels[dashes] = Label.UNLABELLED.value
    track.origins[dashes] = Origin.NONE.value
    return track


def format_boxes(track: Track, absent: str = "nan,nan,nan,nan", unlabelled: str = UNLABELLED) -> str:
    without_box = {Label.ABSENT.value: absent, Label.UNLABELLED.value: unlabelled}
    rows = zip(track.boxes.tolist(), track.labels.tolist(), strict=True)
    return "".join([(without_box.get(label) or format_box(box)) + "\n" for box, label in rows])


def with_origins(track: Track, source: Source) -> Track:
    """The track, with the origins that `source` gives its frames."""
    words = [line.strip(BLANKS).lower() for line in read_lines(source)]
    while words and not words[-1]:
        words.pop()
    skipped = words.index("origin") + 1 if "origin" in words[:MAX_TITLE_LINES] else 0
    words = words[skipped:]
    for line, word in enumerate(words, start=skipped + 1):
        if word not in ORIGINS_BY_WORD:
            raise InputError(
                f"{source}, line {line}: {word[:40]!r} is not one of {', '.join(ORIGINS_BY_WORD)}"
            )
    if len(words) != len(track):
        raise InputError(f"{source} has {len(words)} rows, but the ground truth has {len(track)}")
    origins = np.array([ORIGINS_BY_WORD[word] for word in words], np.uint8)
    origins[track.labels == Label.UNLABELLED] = Origin.NONE
    return replace(track, origins=origins)


def format_origins(track: Track) -> str:
    return "".join(ORIGIN_WORDS[origin] + "\n" for origin in track.origins.tolist())
