"""What every format's reader gives, and its writer takes."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from trackers.errors import InputError
from trackers.formats.box_rows import format_box
from trackers.tracks.track import Label, Track


class Size(NamedTuple):
    width: int
    height: int

    def __str__(self) -> str:
        return f"{self.width}x{self.height}"


@dataclass(frozen=True)
class Annotation:
    """One target's track, with its structure and the picture's size where they are known."""

    track: Track
    structure: str = ""
    size: Size | None = None

    @property
    def label(self) -> str:
        return self.structure or "target"


class Written(NamedTuple):
    """`files` maps names to texts, the boxes first. `notes` say what the format could not hold."""

    files: dict[str, str]
    notes: list[str]


def count_frames(count: int | np.integer, kind: str = "") -> str:
    return f"{count:,} {f'{kind} frame'.strip()}{'' if count == 1 else 's'}"


def unlabelled_as_absent(labels: NDArray[np.uint8], title: str) -> list[str]:
    """The note for a format that has one way to say "no box"."""
    count = np.count_nonzero(labels == Label.UNLABELLED)
    if not count:
        return []
    return [f"{title} cannot tell unlabelled from absent: {count_frames(count, 'unlabelled')} became absent."]


def check_inside(name: object, track: Track, size: Size) -> None:
    """A box may reach over the frame's edge, as a target that is leaving does, but not lie beyond it."""
    corners, sizes = track.boxes[:, :2], track.boxes[:, 2:]
    beyond = ((corners >= size) | (corners + sizes <= 0)).any(axis=1)
    if (outside := np.flatnonzero(beyond & track.visible)).size:
        box = format_box(track.boxes[outside[0]].tolist())
        raise InputError(f"{name}: the box {box} of frame {outside[0]} is outside the {size} frame")
