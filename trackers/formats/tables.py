"""Tables as people and spreadsheets save them."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from trackers.errors import InputError
from trackers.formats.files import read_lines

# Commas come last because the others may separate numbers that have decimal commas.
DELIMITERS = ";\t|,"
MAX_TITLE_LINES = 20
FORMULA = re.compile(r"'*[=+\-@]")


class Record(NamedTuple):
    """A row's filled cells by column, and where it stands, for messages."""

    place: str
    cells: dict[str, str]


def split_line(line: str, delimiter: str) -> list[str]:
    """The trimmed cells of one line, without empty ones at its end. A space stands for any blank."""
    try:
        cells = line.split() if delimiter == " " else next(_reader([line], delimiter))
    except csv.Error:
        cells = [line]
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def column_name(cell: str) -> str:
    return re.sub(r"[\s_-]+", "_", cell.strip().casefold())


def read_records(path: Path, key: str) -> list[Record]:
    """The rows under the header, which is the first line that has the column `key`."""
    lines = read_lines(path)
    header_index, delimiter, names = _find_header(path, lines, key)
    if repeated := [name for name in names if name and names.count(name) > 1]:
        raise InputError(f"{path}, line {header_index + 1}: there are two columns called {repeated[0]!r}")
    records = []
    reader = _reader((line + "\n" for line in lines[header_index + 1 :]), delimiter)
    line = header_index + 2
    try:
        for row in reader:
            place, cells = f"{path}, line {line}", [_unguard(cell.strip()) for cell in row]
            line += 1 + sum(cell.count("\n") for cell in row)
            if any(cells[len(names) :]):
                raise InputError(
                    f"{place}: there are more values than the header has columns; "
                    f"put quotes round a value that contains {delimiter!r}"
                )
            if any(cells) and [column_name(cell) for cell in cells[: len(names)]] != names:
                records.append(
                    Record(place, {n: cell for n, cell in zip(names, cells, strict=False) if cell})
                )
    except csv.Error as error:
        raise InputError(f"{path}, line {line}: check the quotes ({error})") from None
    return records


def format_table(rows: Iterable[Sequence[object]]) -> str:
    """CSV in which a spreadsheet takes no text for a formula. `read_records` gives the text back."""
    output = io.StringIO()
    csv.writer(output, lineterminator="\n").writerows([_guard(cell) for cell in row] for row in rows)
    return output.getvalue()


def _reader(lines: Iterable[str], delimiter: str) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)


def _find_header(path: Path, lines: list[str], key: str) -> tuple[int, str, list[str]]:
    for index, line in enumerate(lines[:MAX_TITLE_LINES]):
        for delimiter in sorted(DELIMITERS[::-1], key=line.count, reverse=True):
            names = [column_name(cell) for cell in split_line(line, delimiter)]
            if key in names:
                return index, delimiter, names
    raise InputError(f"{path} has no header line with a column called {key!r}")


def _guard(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell.lstrip()) else cell


def _unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell
