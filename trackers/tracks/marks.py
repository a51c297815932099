"""A track as JSON: one mark for each labelled frame. The editor, the API and stored tracks use this form."""

from collections.abc import Iterable, Sequence
from typing import NotRequired, TypedDict

import numpy as np

from trackers.errors import InputError
from trackers.tracks.track import Label, Origin, Track

FORMAT = 1
LABELS = [label.name.lower() for label in Label]
ORIGINS = [origin.name.lower() for origin in Origin]


class Mark(TypedDict):
    """What a track says about one frame. docs/annotating.md explains the fields."""

    frame: int
    label: str
    origin: NotRequired[str]
    box: NotRequired[list[float]]
    assisted_by: NotRequired[list[str]]
    doubt: NotRequired[float]
    provisional: NotRequired[bool]
    ends_absence: NotRequired[bool]


def marks_of(track: Track, assisted_by: Sequence[str] = ()) -> list[Mark]:
    boxes, labels, origins = track.boxes.tolist(), track.labels.tolist(), track.origins.tolist()
    marks = []
    for frame in np.flatnonzero(track.labels).tolist():
        mark = Mark(frame=frame, label=LABELS[labels[frame]], origin=ORIGINS[origins[frame]])
        if labels[frame] == Label.VISIBLE:
            mark["box"] = boxes[frame]
        if origins[frame] == Origin.ASSISTED and assisted_by:
            mark["assisted_by"] = list(assisted_by)
        marks.append(mark)
    return marks


def track_of(marks: Iterable[Mark], frames: int) -> Track:
    track = Track.unlabelled(frames)
    for mark in marks:
        track.labels[mark["frame"]] = LABELS.index(mark["label"])
        track.origins[mark["frame"]] = ORIGINS.index(mark["origin"])
        track.boxes[mark["frame"]] = mark.get("box", np.nan)
    return track


def with_changes(marks: Iterable[Mark], changes: Iterable[Mark]) -> list[Mark]:
    """The last mark for a frame wins, and an unlabelled one removes it."""
    latest = {mark["frame"]: mark for mark in (*marks, *changes)}
    return [latest[frame] for frame in sorted(latest) if latest[frame]["label"] != "unlabelled"]


def assistants_of(marks: Iterable[Mark]) -> set[str]:
    return {tracker for mark in marks for tracker in mark.get("assisted_by", ())}


def check_box(frame: int, box: Sequence[float], width: int, height: int) -> None:
    x, y, w, h = box
    if not (np.isfinite(box).all() and w > 0 and h > 0):
        raise InputError(f"frame {frame}: a box is four finite numbers, with a width and height above 0")
    if x >= width or y >= height or x + w <= 0 or y + h <= 0:
        raise InputError(f"frame {frame}: the box is outside the {width}x{height} picture")


def check_marks(marks: Iterable[Mark], frames: int, width: int, height: int) -> None:
    for mark in marks:
        frame = mark["frame"]
        if not 0 <= frame < frames:
            raise InputError(f"frame {frame}: the scan has frames 0 to {frames - 1}")
        if (mark["label"] == "visible") != ("box" in mark):
            raise InputError(f"frame {frame}: a visible frame needs a box, and no other frame has one")
        if "box" in mark:
            check_box(frame, mark["box"], width, height)
