"""Files with one x,y,w,h row a frame: ground truth and results alike."""

import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from trackers.contract import Floats
from trackers.errors import InputError
from trackers.formats.files import read_lines
from trackers.formats.tables import DELIMITERS, MAX_TITLE_LINES, column_name, split_line

UNLABELLED = "-"
EXPECTED = "write x,y,w,h, or nan,nan,nan,nan if the target is absent, or - if the frame is unlabelled"
COLUMNS = {"x": 0, "left": 0, "y": 1, "top": 1, "w": 2, "width": 2, "h": 3, "height": 3}
NUMBER = re.compile(r"[+-]?(([0-9]+([.,][0-9]*)?|[.,][0-9]+)(e[+-]?[0-9]+)?|nan|inf)", re.IGNORECASE)
# Frames are at most 4096 pixels a side, so only these could hold a thousands separator.
MAYBE_THOUSANDS = re.compile(r"[+-]?[1-4][.,][0-9]{3}")
# A first line like these is a frame, however badly written. Taking it for a title would shift every box.
FRAME_LIKE = re.compile(r"""[\s"'(\[]*([-+.0-9]|(nan|inf|n/?a|none|null|absent)\b)""", re.IGNORECASE)


class BoxRows(NamedTuple):
    """`boxes` is NaN where a row is `nan` or a dash; frame 0 is on `first_line` of the file."""

    boxes: Floats
    dashes: NDArray[np.bool_]
    first_line: int


def read_box_rows(path: Path) -> BoxRows:
    lines = read_lines(path)
    skipped = _count_title_lines(lines)
    order = _column_order(path, lines[:skipped])
    lines = lines[skipped:]
    while lines and not lines[-1].strip(DELIMITERS + ' "'):
        lines.pop()
    if not lines:
        raise InputError(f"{path} has no boxes; {EXPECTED}")

    # Files that a program wrote need none of the care below, and NumPy reads them ten times as fast.
    with suppress(ValueError):
        boxes = np.loadtxt(lines, delimiter=",", comments=None, ndmin=2)
        if boxes.shape == (len(lines), 4):
            return BoxRows(boxes[:, order], np.zeros(len(lines), bool), skipped + 1)

    rows = {line: _cells(path, line, text) for line, text in enumerate(lines, start=skipped + 1)}
    _check_decimal_marks(path, rows, semicolons=any(";" in text for text in lines))
    numbers = [[float(cell.replace(",", ".")) for cell in cells] or [np.nan] * 4 for cells in rows.values()]
    return BoxRows(np.array(numbers)[:, order], np.array([not cells for cells in rows.values()]), skipped + 1)


def format_box(box: list[float]) -> str:
    """At full precision: reading it gives the same floats."""
    return ",".join(repr(value).removesuffix(".0") for value in box)


def _count_title_lines(lines: list[str]) -> int:
    for index, line in enumerate(lines[:MAX_TITLE_LINES]):
        if FRAME_LIKE.match(line.lstrip(DELIMITERS)):
            return index
    return 0


def _column_order(path: Path, titles: list[str]) -> list[int]:
    """Where x, y, w and h stand. A header is never ignored: x1,y1,x2,y2 would be read as other boxes."""
    for line, title in reversed(list(enumerate(titles, start=1))):
        splits = (split_line(title, delimiter) for delimiter in DELIMITERS + " ")
        for delimiter, cells in zip(DELIMITERS + " ", splits, strict=True):
            places = [COLUMNS.get(column_name(re.sub(r"^#|\(.*\)", "", cell)), -1) for cell in cells]
            if sorted(places) == [0, 1, 2, 3]:
                return [places.index(place) for place in range(4)]
            if len(cells) >= 4 and (delimiter != " " or all(len(cell) <= 4 for cell in cells)):
                raise InputError(f"{path}, line {line}: the columns must be x,y,w,h, not {title[:60]!r}")
    return [0, 1, 2, 3]


def _cells(path: Path, line: int, text: str) -> list[str]:
    """Four numbers as they are spelled, or nothing for a dash."""
    text = text.replace("\N{MINUS SIGN}", "-")
    for delimiter in DELIMITERS + " ":
        if delimiter in text or delimiter == ",":
            cells = split_line(text, delimiter)
            if len(cells) == 4 and all(map(NUMBER.fullmatch, cells)):
                return cells
            if cells in ([UNLABELLED], [UNLABELLED] * 4):
                return []
            if [cell.lower() for cell in cells] == ["nan"]:
                return cells * 4
    problem = f"{text[:60]!r} is not four numbers" if text.strip(DELIMITERS + " ") else "the row is empty"
    raise InputError(f"{path}, line {line}: {problem}; {EXPECTED}")


def _check_decimal_marks(path: Path, rows: dict[int, list[str]], semicolons: bool) -> None:
    """1,234 is a decimal only if another number in the file shows that commas are decimal marks."""
    cells = [(line, cell) for line, row in rows.items() for cell in row]
    proven = {
        mark for _, cell in cells for mark in ".," if mark in cell and not MAYBE_THOUSANDS.fullmatch(cell)
    }
    if not semicolons and "," not in proven:
        proven.add(".")
    for line, cell in cells:
        if MAYBE_THOUSANDS.fullmatch(cell) and cell[-4] not in proven:
            whole = cell[:-4] + cell[-3:]
            raise InputError(
                f"{path}, line {line}: {cell} is ambiguous; write {whole}, or {cell}0 for a decimal"
            )
