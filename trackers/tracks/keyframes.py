"""Keyframe files: rows of frame,x,y,w,h, under an optional header."""

import math
import re
from pathlib import Path

from trackers.contract import Box
from trackers.errors import InputError
from trackers.formats.box_rows import COLUMNS
from trackers.formats.files import read_lines
from trackers.formats.number_rows import FRAME_LIKE, MAYBE_THOUSANDS, NUMBER
from trackers.formats.tables import DELIMITERS, column_name, split_line

EXPECTED = "write frame,x,y,w,h, or frame,nan,nan,nan,nan where an absence starts"
FRAME_IN_THOUSANDS = re.compile(r"[1-9][0-9]?[.,][0-9]{3}")
PLACES = {"frame": 0} | {name: place + 1 for name, place in COLUMNS.items()}


def read_keyframes(path: Path) -> dict[int, Box | None]:
    """Each keyframe's box, or None where the target is absent."""
    keyframes: dict[int, Box | None] = {}
    order = list(range(5))
    for line, text in enumerate(read_lines(path), start=1):
        place, text = f"{path}, line {line}", text.replace("\N{MINUS SIGN}", "-")
        splits = (split_line(text.lstrip("# "), delimiter) for delimiter in DELIMITERS + " ")
        cells = next((cells for cells in splits if len(cells) == 5 and _is_row(cells)), None)
        if cells and NUMBER.fullmatch(cells[0]):
            if text.lstrip().startswith("#"):
                continue
            frame, box = _keyframe(place, [cells[index] for index in order], ";" in text)
            if keyframes.setdefault(frame, box) != box:
                raise InputError(f"{place}: frame {frame} already has another box")
        elif cells:
            order = [_places(cells).index(wanted) for wanted in range(5)]
        elif text.strip(DELIMITERS + ' "') and not _is_remark(text, above_rows=not keyframes):
            raise InputError(f"{place}: {text[:60]!r} is not a keyframe; {EXPECTED}")
    if not any(keyframes.values()):
        raise InputError(f"{path} has no boxes; {EXPECTED}")
    return keyframes


def _places(cells: list[str]) -> list[int]:
    return [PLACES.get(column_name(cell), -1) for cell in cells]


def _is_row(cells: list[str]) -> bool:
    return all(map(NUMBER.fullmatch, cells)) or sorted(_places(cells)) == list(range(5))


def _is_remark(text: str, above_rows: bool) -> bool:
    """A title, or a line after #. A header with other columns is neither: its rows would be misread."""
    if not above_rows:
        return text.lstrip().startswith("#")
    most_cells = max(len(split_line(text, delimiter)) for delimiter in DELIMITERS)
    is_header = most_cells >= 5 or (len(text.split()) >= 5 and _places(text.split()).count(0) > 0)
    return not (is_header or FRAME_LIKE.match(text.lstrip(DELIMITERS)))


def _keyframe(place: str, cells: list[str], semicolons: bool) -> tuple[int, Box | None]:
    for index, cell in enumerate(cells):
        if index == 0:
            ambiguous = FRAME_IN_THOUSANDS.fullmatch(cell)
        else:
            ambiguous = MAYBE_THOUSANDS.fullmatch(cell) if semicolons or "," in cell else None
        if ambiguous:
            raise InputError(f"{place}: {cell} is ambiguous; write numbers without a thousands separator")
    frame, *sides = (float(cell.replace(",", ".")) for cell in cells)
    if not (frame >= 0 and frame.is_integer()):
        raise InputError(f"{place}: {cells[0]} is not a frame; they are whole numbers from 0")
    return int(frame), None if all(map(math.isnan, sides)) else Box(*sides)
