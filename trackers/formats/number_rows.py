"""Lines of numbers, with whatever delimiter and decimal mark they were saved with."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from trackers.errors import InputError
from trackers.formats.files import Source
from trackers.formats.tables import DELIMITERS, MAX_TITLE_LINES, split_line

BLANKS = DELIMITERS + ' "\N{NO-BREAK SPACE}'
NUMBER = re.compile(r"[+-]?(([0-9]+([.,][0-9]*)?|[.,][0-9]+)(e[+-]?[0-9]+)?|nan|inf)", re.IGNORECASE)
# Frames are at most 4096 pixels a side, so only these could hold a thousands separator.
MAYBE_THOUSANDS = re.compile(r"[+-]?[1-4][.,][0-9]{3}")
GROUPED = re.compile(r"-?[1-9]([.,](?=...[.,])|[\xa0\u202f'])[0-9]{3}((?!\1)[.,][0-9]+)?")
# A first line like these is a frame, however badly written. Taking it for a title would shift every box.
FRAME_LIKE = re.compile(
    r"""[\s"'(\[#]*([-+.0-9\u2212\u2013]|m[0-9]+,|(nan|inf|n/?a|none|null|absent)\b)""", re.IGNORECASE
)


class Row(NamedTuple):
    """`values` is empty unless the line holds numbers and nothing else."""

    line: int
    text: str
    values: list[float]

    @property
    def is_blank(self) -> bool:
        return not self.text.strip(BLANKS)

    @property
    def is_dash(self) -> bool:
        return "".join(c for c in self.text if c not in BLANKS + "'") in ("-", "----", "\N{EN DASH}")


def split_titles(lines: list[str]) -> tuple[list[str], list[str]]:
    """The lines before the first row of numbers, and the rest without blank ones at the end."""
    top = enumerate(lines[:MAX_TITLE_LINES])
    start = next((index for index, line in top if FRAME_LIKE.match(line.lstrip(DELIMITERS))), 0)
    stop = len(lines)
    while stop > start and not lines[stop - 1].strip(BLANKS):
        stop -= 1
    return lines[:start], lines[start:stop]


def parse_rows(source: Source, lines: Sequence[str], first_line: int) -> list[Row]:
    rows = []
    spelled: list[tuple[str, str]] = []
    for line, text in enumerate(lines, start=first_line):
        try:
            values = [float(cell) for cell in text.split(",")]
        except ValueError:
            cells = _number_cells(text)
            values = [to_float(cell) for cell in cells]
            spelled += [(f"{source}, line {line}", cell) for cell in cells if not cell.isdigit()]
        rows.append(Row(line, text, values))
    check_decimal_marks(spelled, semicolons=any(";" in text for text in lines))
    return rows


def plain_number(cell: str) -> str:
    """Without a typeset minus, or a thousands separator that cannot be a decimal mark."""
    cell = cell.replace("\N{MINUS SIGN}", "-")
    return cell.replace(grouped[1], "") if (grouped := GROUPED.fullmatch(cell)) else cell


def to_float(cell: str) -> float:
    return float(cell.replace(",", "."))


def check_decimal_marks(cells: Sequence[tuple[str, str]], semicolons: bool) -> None:
    """1,234 is a decimal only if another number shows that commas are decimal marks.

    `cells` are the numbers of a file as they are spelled, each after its place.
    """
    doubtful = [(place, cell) for place, cell in cells if MAYBE_THOUSANDS.fullmatch(cell)]
    if not doubtful:
        return
    sure = "".join(cell for _, cell in cells if not MAYBE_THOUSANDS.fullmatch(cell))
    marks = {mark for mark in ".," if mark in sure}
    if not semicolons and "," not in marks:
        marks.add(".")
    for place, cell in doubtful:
        if cell[-4] not in marks:
            whole = cell[:-4] + cell[-3:]
            raise InputError(f"{place}: {cell} is ambiguous; write {whole}, or {cell}0 for a decimal")


def _number_cells(text: str) -> list[str]:
    for delimiter in DELIMITERS + " ":
        if delimiter in text or delimiter in ", ":
            # A table need not start in the sheet's first column.
            cells = [plain_number(cell) for cell in split_line(text.lstrip(delimiter + " "), delimiter)]
            if all(map(NUMBER.fullmatch, cells)):
                return cells
    return []
