"""What CVAT and Label Studio share: keyframes, with straight lines between them."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from trackers.contract import Floats
from trackers.errors import InputError
from trackers.formats.reading import check_box, from_corners
from trackers.tracks.track import Label, Origin, Track

ROTATED = "Rotated boxes became the upright boxes round them."


class Keyframe(NamedTuple):
    """`shown`: the box is there on this frame. `goes_on`: it is there up to the next keyframe too."""

    frame: int
    box: list[float]
    shown: bool
    goes_on: bool
    place: str


def track_between(keyframes: Sequence[Keyframe], frames: int) -> Track:
    """Unlabelled before the first keyframe. After the last, its box or its absence holds."""
    by_frame: dict[int, Keyframe] = {}
    for key in keyframes:
        if by_frame.setdefault(key.frame, key)[:4] != key[:4]:
            raise InputError(f"{key.place}: this frame has two keyframes")
        if key.shown:
            check_box(key.place, key.box)
    keys = [by_frame[frame] for frame in sorted(by_frame)]
    at = np.array([key.frame for key in keys])
    every = np.arange(at[0], frames)
    before = np.searchsorted(at, every, side="right") - 1
    on_key = at[before] == every
    shown, goes_on = np.array([(key.shown, key.goes_on) for key in keys])[before].T
    visible = np.where(on_key, shown, goes_on)
    boxes = _lines(every, at, np.array([key.box for key in keys]))

    track = Track.unlabelled(frames)
    track.boxes[every[visible]] = boxes[visible]
    track.labels[every] = np.where(visible, Label.VISIBLE, Label.ABSENT)
    track.origins[every] = np.where(visible & ~on_key, Origin.INTERPOLATED, Origin.IMPORTED)
    return track


def needed_keyframes(track: Track) -> NDArray[np.bool_]:
    """Every box, but for interpolated ones that the other tool would interpolate alike."""
    visible = np.pad(track.visible, 1)
    inner = visible[:-2] & visible[1:-1] & visible[2:]
    needed = track.visible & ~(inner & (track.origins == Origin.INTERPOLATED))
    lines = _lines(np.arange(len(track)), np.flatnonzero(needed), track.boxes[needed])
    off_line = (np.abs(lines - track.boxes) > 1e-9).any(axis=1)
    stretches = np.cumsum(needed)
    return np.asarray(needed | (track.visible & np.isin(stretches, stretches[off_line])))


def upright(box: list[float], degrees: float, pivot: float) -> list[float]:
    """The box round one turned clockwise about its top-left corner (`pivot` 0) or its centre (0.5)."""
    if not degrees % 360:
        return box
    x, y, w, h = box
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    corners = [((across - pivot) * w, (down - pivot) * h) for across in (0, 1) for down in (0, 1)]
    xs = [round(x + pivot * w + dx * cos - dy * sin, 10) for dx, dy in corners]
    ys = [round(y + pivot * h + dx * sin + dy * cos, 10) for dx, dy in corners]
    return from_corners(min(xs), min(ys), max(xs), max(ys))


def _lines(frames: NDArray[np.int_], at: NDArray[np.int_], boxes: Floats) -> Floats:
    return np.column_stack([np.interp(frames, at, side) for side in boxes.T])
