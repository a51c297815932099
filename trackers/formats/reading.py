"""One reading of an annotation file: what is known beforehand, and what the user must be asked or told."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any

from trackers.errors import InputError
from trackers.formats.annotation import Size
from trackers.formats.box_rows import format_box
from trackers.formats.files import Source, read_lines, read_text
from trackers.formats.number_rows import Row, parse_rows, split_titles
from trackers.scans.scan import MAX_FRAMES
from trackers.tracks.track import Label, Origin, Track

MOST_CHOICES = 200
# NumPy takes a plain int many times as fast as a member of an enum.
VISIBLE, IMPORTED = Label.VISIBLE.value, Origin.IMPORTED.value


class Question(InputError):
    """Only the user can settle this, by giving `option` one of the `choices`, each with its meaning."""

    def __init__(self, message: str, option: str, choices: Mapping[str, str]) -> None:
        super().__init__(message)
        self.option = option
        self.choices = {key: meaning[:200] for key, meaning in islice(choices.items(), MOST_CHOICES)}


@dataclass
class Reading:
    """`beside` has the files that go with `source`, by name. `frames` and `size` are the scan's."""

    source: Source
    beside: Mapping[str, Source] = field(default_factory=dict)
    frames: int | None = None
    size: Size | None = None
    track: str = ""
    first_frame: int | None = None
    notes: list[str] = field(default_factory=list)

    @cached_property
    def text(self) -> str:
        return read_text(self.source)

    @cached_property
    def rows(self) -> list[Row]:
        titles, lines = split_titles(read_lines(self.source))
        return parse_rows(self.source, lines, len(titles) + 1)

    @cached_property
    def json(self) -> Any:
        try:
            return json.loads(self.text)
        except json.JSONDecodeError as error:
            raise InputError(f"{self.source}, line {error.lineno}: not valid JSON ({error.msg})") from None
        except (RecursionError, ValueError):
            raise InputError(f"{self.source} is nested too deeply, or has a number too long") from None

    def choose(self, tracks: Mapping[str, str]) -> str:
        """The id of the wanted track. `tracks` maps ids to labels, and a unique label chooses too."""
        if not tracks:
            raise InputError(f"{self.source} has no boxes")
        if self.track and self.track in tracks:
            return self.track
        wanted = self.track.casefold()
        matches = [key for key, label in tracks.items() if not wanted or label.casefold() == wanted]
        if len(matches) == 1:
            return matches[0]
        problem = f"has {len(matches)} tracks" if matches else f"has no track {self.track!r}"
        raise Question(f"{self.source} {problem}", "track", tracks)

    def number_of_first_frame(self, place: str, lowest: int, highest: int) -> int:
        """For a file that may count from 0 or from 1."""
        if self.first_frame is not None:
            return self.first_frame
        if lowest == 0:
            return 0
        if (lowest, highest) == (1, self.frames):
            self.notes.append(f"The file numbers the scan's frames 1 to {highest}, so its 1 is frame 0 here.")
            return 1
        raise Question(
            f"{place}: the numbers start at {lowest}, so frames may be counted from 0 or from 1",
            "first_frame",
            {"0": "the scan's first frame is 0", "1": "the scan's first frame is 1"},
        )

    def frame(self, place: str, number: float, first: int = 0) -> int:
        """The index of the frame that the file calls `number`, counting from `first`."""
        if not (number >= first and float(number).is_integer()):
            raise InputError(f"{place}: {number:g} is not a frame; they are whole numbers from {first}")
        if number - first >= (self.frames or MAX_FRAMES):
            raise InputError(f"{place}: frame {number:.0f} is past the end; {self._limit} frames")
        return int(number) - first

    def length(self, stated: int) -> int:
        """The track's length, for a file that says that its video has `stated` frames."""
        if stated > (self.frames or MAX_FRAMES):
            raise InputError(f"{self.source} has {stated} frames, but {self._limit} frames")
        return self.frames or int(stated)

    @property
    def _limit(self) -> str:
        return f"the scan has {self.frames}" if self.frames else f"the limit is {MAX_FRAMES:,}"

    @contextmanager
    def expecting(self, what: str) -> Iterator[None]:
        """Turns a missing or mistyped field into a message."""
        try:
            yield
        except KeyError as error:
            raise InputError(f"{self.source}: {what} lacks {error}") from None
        except (TypeError, ValueError, AttributeError, IndexError, OverflowError) as error:
            raise InputError(f"{self.source}: {what} has a value of the wrong kind ({error})") from None


def check_box(place: str, box: Sequence[float]) -> None:
    if not (len(box) == 4 and all(map(math.isfinite, box)) and box[2] > 0 and box[3] > 0):
        spelled = format_box(list(box[:8]))
        raise InputError(f"{place}: {spelled} is not a box with a width and height above 0")


def put_box(track: Track, frame: int, box: Sequence[float], place: str) -> None:
    check_box(place, box)
    if track.labels[frame] == VISIBLE and track.boxes[frame].tolist() != list(box):
        raise InputError(f"{place}: this frame already has another box of the same track")
    track.boxes[frame], track.labels[frame], track.origins[frame] = box, VISIBLE, IMPORTED


def put_absence(track: Track, frames: Any) -> None:
    """`frames` is whatever indexes an array."""
    track.boxes[frames], track.labels[frames], track.origins[frames] = math.nan, Label.ABSENT, Origin.IMPORTED


def from_corners(left: float, top: float, right: float, bottom: float) -> list[float]:
    # Rounded, so that 10.3 - 0.1 is 10.2.
    return [left, top, round(right - left, 10), round(bottom - top, 10)]
