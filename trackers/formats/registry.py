"""Every annotation format, and the checks that all of them get on the way in and out."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from trackers.errors import InputError
from trackers.formats import boxes, coco, cvat, got10k, label_studio, lasot, mot, otb, plain_csv, vot
from trackers.formats.annotation import Annotation, Written, check_inside
from trackers.formats.box_rows import format_box
from trackers.formats.detection import detect
from trackers.formats.reading import Reading

# Far past any picture, and far short of where sums and products overflow.
MAX_PIXELS = 10**6


class Format(NamedTuple):
    """`needs_companions`: the format's own tools read the boxes only with the files beside them."""

    title: str
    read: Callable[[Reading], Annotation]
    write: Callable[[Annotation], Written]
    needs_companions: bool = False


FORMATS = {
    "boxes": Format("ustrack boxes", boxes.read, boxes.write),
    "csv": Format("CSV with a header", plain_csv.read, plain_csv.write),
    "cvat": Format("CVAT for video", cvat.read, cvat.write),
    "label-studio": Format("Label Studio", label_studio.read, label_studio.write),
    "coco": Format("COCO", coco.read, coco.write),
    "mot": Format("MOT", mot.read, mot.write),
    "otb": Format("OTB", otb.read, otb.write),
    "got10k": Format("GOT-10k", got10k.read, got10k.write, needs_companions=True),
    "lasot": Format("LaSOT", lasot.read, lasot.write, needs_companions=True),
    "vot": Format("VOT", vot.read, vot.write),
}


def read_annotation(reading: Reading, name: str = "") -> tuple[Annotation, str]:
    """The annotation, checked against the scan where that is known, and its format's name."""
    name = name or detect(reading)
    annotation = FORMATS[name].read(reading)
    track, source = annotation.track, reading.source
    if reading.frames and len(track) != reading.frames:
        raise InputError(f"{source} has {len(track)} rows, but the scan has {reading.frames} frames")
    if reading.size and annotation.size and annotation.size != reading.size:
        raise InputError(f"{source} is for a picture of {annotation.size}, but the scan is {reading.size}")
    if annotation.size and not all(0 < side < MAX_PIXELS for side in annotation.size):
        raise InputError(f"{source}: no picture has the size {str(annotation.size)[:40]}")
    sound = (np.abs(track.boxes) < MAX_PIXELS).all(axis=1) & (track.boxes[:, 2:] > 0).all(axis=1)
    if (wrong := np.flatnonzero(track.visible & ~sound)).size:
        box = format_box(track.boxes[wrong[0]].tolist())
        raise InputError(f"{source}, frame {wrong[0]}: {box} is not a box on any picture")
    if not track.labels.any():
        raise InputError(f"{source} labels no frame")
    if reading.size:
        check_inside(source, track, reading.size)
    return replace(annotation, size=reading.size or annotation.size), name


def write_annotation(annotation: Annotation, name: str) -> Written:
    if not annotation.track.visible.any():
        raise InputError("No frame has a box, so there is nothing to export.")
    return FORMATS[name].write(annotation)
