"""A track as JSON: one mark for each labelled frame. The editor, the API and stored tracks use this form."""

import math
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Annotated, Literal, NotRequired, TypedDict, get_args

import numpy as np
from msgspec import Meta

from trackers.errors import InputError
from trackers.tracks.track import Label, Origin, Track

FORMAT = 1

# In the order of `Label` and `Origin`.
LabelName = Literal["unlabelled", "visible", "absent"]
OriginName = Literal["none", "drawn", "interpolated", "assisted", "imported"]
LABELS: tuple[LabelName, ...] = get_args(LabelName)
ORIGINS: tuple[OriginName, ...] = get_args(OriginName)

# PostgreSQL stores neither NUL nor half a surrogate pair.
TrackerId = Annotated[str, Meta(max_length=100, pattern=r"^[^\u0000\ud800-\udfff]+$")]


class Mark(TypedDict):
    """What a track says about one frame, counted from 0. `box` is x, y, w, h in pixels."""

    frame: int
    label: LabelName
    origin: NotRequired[OriginName]
    box: NotRequired[Annotated[list[float], Meta(min_length=4, max_length=4)]]
    assisted_by: NotRequired[Annotated[list[TrackerId], Meta(max_length=20)]]
    doubt: NotRequired[Annotated[float, Meta(ge=0, le=1, description="How unsure the assist is.")]]
    provisional: NotRequired[Annotated[bool, Meta(description="The editor is to fill this frame again.")]]
    ends_absence: NotRequired[bool]


def marks_of(track: Track, assisted_by: Sequence[str] = ()) -> list[Mark]:
    boxes, labels, origins = track.boxes.tolist(), track.labels.tolist(), track.origins.tolist()
    marks = []
    for frame in np.flatnonzero(track.labels).tolist():
        mark = Mark(frame=frame, label=LABELS[labels[frame]], origin=ORIGINS[origins[frame]])
        if labels[frame] == Label.VISIBLE:
            mark["box"] = boxes[frame]
        elif labels[frame + 1 : frame + 2] == [Label.UNLABELLED]:
            mark["ends_absence"] = True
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
    latest = {mark["frame"]: mark for mark in chain(marks, changes)}
    return [latest[frame] for frame in sorted(latest) if latest[frame]["label"] != "unlabelled"]


def assistants_of(marks: Iterable[Mark]) -> set[str]:
    return {tracker for mark in marks for tracker in mark.get("assisted_by", ())}


def check_box(frame: int, box: Sequence[float], width: int, height: int) -> None:
    x, y, w, h = box
    if not (all(map(math.isfinite, box)) and w > 0 and h > 0):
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
