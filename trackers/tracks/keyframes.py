"""Keyframe files: rows of frame,x,y,w,h, under an optional header."""

import math
import re
from pathlib import Path
from typing import NamedTuple

from trackers.contract import Box
from trackers.errors import InputError
from trackers.formats.box_rows import COLUMNS
from trackers.formats.files import read_lines
from trackers.formats.number_rows import FRAME_LIKE, MAYBE_THOUSANDS, NUMBER
from trackers.formats.tables import DELIMITERS, column_name, split_line

EXPECTED = "write frame,x,y,w,h, or frame,nan,nan,nan,nan where an absence starts"
PLACES = {"frame": 0} | {name: place + 1 for name, place in COLUMNS.items()}
FRAME_IN_THOUSANDS = re.compile(r"[1-9][0-9]?[.,][0-9]{3}")
# Not a spreadsheet's #REF! or #N/A, which stand where a frame should.
REMARK = re.compile(r"\s*#(?![A-Z/0]+[!?]|N/A)|\W*$")


class Layout(NamedTuple):
    """Where frame, x, y, w and h stand among so many columns."""

    order: list[int]
    columns: int


def read_keyframes(path: Path) -> dict[int, Box | None]:
    """Each keyframe's box, or None where the target is absent."""
    keyframes: dict[int, Box | None] = {}
    layout = Layout(list(range(5)), 5)
    for line, text in enumerate(read_lines(path), start=1):
        place, text = f"{path}, line {line}", text.replace("\N{MINUS SIGN}", "-")
        splits = [split_line(text.lstrip("# "), delimiter) for delimiter in DELIMITERS + " "]
        if numbers := _numbers(splits, layout):
            if not REMARK.match(text):
                frame, box = _keyframe(place, numbers, ";" in text)
                if keyframes.setdefault(frame, box) != box:
                    raise InputError(f"{place}: frame {frame} already has another box")
        elif header := _header(splits):
            layout = header
        elif not (REMARK.match(text) if keyframes else _is_title(text, splits)):
            raise InputError(f"{place}: {text[:60]!r} is not a keyframe; {EXPECTED}")
    if not any(keyframes.values()):
        raise InputError(f"{path} has no boxes; {EXPECTED}")
    return keyframes


def _numbers(splits: list[list[str]], layout: Layout) -> list[str] | None:
    fitting = (cells for cells in splits if max(layout.order) < len(cells) <= layout.columns)
    rows = ([cells[index] for index in layout.order] for cells in fitting)
    return next((row for row in rows if all(map(NUMBER.fullmatch, row))), None)


def _header(splits: list[list[str]]) -> Layout | None:
    for cells in splits:
        places = [PLACES.get(column_name(cell), -1) for cell in cells]
        if all(places.count(wanted) == 1 for wanted in range(5)):
            return Layout([places.index(wanted) for wanted in range(5)], len(cells))
    return None


def _is_title(text: str, splits: list[list[str]]) -> bool:
    """Neither a mistyped row nor a header with other columns, such as x1,y1,x2,y2, may pass for one."""
    *delimited, words = splits
    if max(map(len, delimited)) >= 4 or (len(words) >= 5 and words[0].lower() == "frame"):
        return False
    is_row = (
        FRAME_LIKE.match(text.lstrip(DELIMITERS)) or sum(bool(NUMBER.fullmatch(word)) for word in words) >= 4
    )
    return bool(REMARK.match(text)) or not is_row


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
