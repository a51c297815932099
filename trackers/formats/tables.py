"""Tables as people and spreadsheets save them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import NamedTuple

from trackers.errors import InputError
from trackers.formats.archives import ZIP_START
from trackers.formats.files import MemoryFile, Source, read_bytes, read_lines

# Commas come last because the others may separate numbers that have decimal commas.
DELIMITERS = ";\t|,"
MAX_TITLE_LINES = 20
OLD_EXCEL_START = b"\xd0\xcf\x11\xe0"
# A spreadsheet that is set to another delimiter starts a cell after that one too.
CELL_START = r"(?:^|(?<=[;\t\r\n]))"
FORMULA = r"""(?=[\s'"]{0,200}[=+\-@])"""
BEFORE_FORMULA = re.compile(CELL_START + FORMULA)
GUARD = re.compile(f"{CELL_START}'{FORMULA}")

Rows = Iterator[tuple[int, list[str]]]


class Record(NamedTuple):
    """A row's filled cells by column, and where it stands, for messages."""

    place: str
    cells: dict[str, str]


class Sheet(NamedTuple):
    """`delimiter` is empty for a workbook."""

    columns: list[str]
    records: list[Record]
    delimiter: str


def read_sheet(source: Source, key: str, aliases: Mapping[str, str] = {}) -> list[Record]:
    """The rows of a CSV or xlsx file, under the header that has the column `key`.

    Columns are named as by `column_name`, and then by `aliases`, such as {"file_name": "file"}.
    """
    return read_table(source, key, aliases).records


def read_table(source: Source, key: str, aliases: Mapping[str, str] = {}) -> Sheet:
    """As `read_sheet`, with what else is known of the table."""
    file = MemoryFile(str(source), read_bytes(source))
    if file.data.startswith(OLD_EXCEL_START):
        raise InputError(f"{file} is an old or password-protected workbook; save it as .xlsx or CSV")
    if file.data.startswith(ZIP_START):
        # openpyxl takes a tenth of a second to import.
        from trackers.formats.workbooks import rows_by_sheet

        for rows in rows_by_sheet(file):
            top = list(islice(rows, MAX_TITLE_LINES))
            if header := _header([(line, "", cells) for line, cells in top], key, aliases):
                below = chain((row for row in top if row[0] > header.line), rows)
                return _sheet(f"{file}, row", header, below, aliases)
    else:
        lines = read_lines(file)
        splits = [
            (line, delimiter, split_line(text, delimiter))
            for line, text in enumerate(lines[:MAX_TITLE_LINES], start=1)
            for delimiter in DELIMITERS[::-1]
        ]
        if header := _header(splits, key, aliases):
            return _sheet(f"{file}, line", header, _rows_below(file, lines, header), aliases)
    raise InputError(f"{file} has no header with a column called {key!r}")


def format_sheet(rows: Iterable[Sequence[object]]) -> str:
    """CSV in which a spreadsheet takes no text for a formula. `read_sheet` gives the text back."""
    output = io.StringIO()
    csv.writer(output, lineterminator="\n").writerows(
        [BEFORE_FORMULA.sub("'", cell.replace("\r", "\n")) if isinstance(cell, str) else cell for cell in row]
        for row in rows
    )
    # Without the byte order mark, Excel garbles accented names.
    return text if (text := output.getvalue()).isascii() else "\ufeff" + text


def split_line(line: str, delimiter: str) -> list[str]:
    """The trimmed cells of one line, without empty ones at its end. A space stands for any blank."""
    if delimiter == " " or '"' not in line:
        cells = line.split(None if delimiter == " " else delimiter)
    else:
        try:
            cells = next(_reader([line], delimiter))
        except csv.Error:
            cells = [line]
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def column_name(cell: str) -> str:
    """In lower case, with _ between words, and without a leading # or a unit of pixels."""
    bare = re.sub(r"^#|[(\[](px|pixels?)[)\]]$", "", cell.strip().casefold())
    return re.sub(r"[\s_-]+", "_", bare.strip())


class _Header(NamedTuple):
    line: int
    delimiter: str
    names: list[str]


def _names(cells: Iterable[str], aliases: Mapping[str, str]) -> list[str]:
    return [aliases.get(name, name) for name in map(column_name, cells)]


def _header(
    splits: Iterable[tuple[int, str, list[str]]], key: str, aliases: Mapping[str, str]
) -> _Header | None:
    """The widest line that names `key`, since a title may hold that word too."""
    headers = (_Header(line, delimiter, _names(cells, aliases)) for line, delimiter, cells in splits)
    found = (header for header in headers if key in header.names)
    return max(found, key=lambda header: sum(map(bool, header.names)), default=None)


def _reader(lines: Iterable[str], delimiter: str) -> Iterator[list[str]]:
    # Strict reading refuses the blanks that people leave after a closing quote.
    padding = re.compile(f'" +(?={re.escape(delimiter)}|$)')
    trimmed = (padding.sub('"', line) if '" ' in line else line for line in lines)
    return csv.reader(trimmed, delimiter=delimiter, skipinitialspace=True, strict=True)


def _rows_below(file: MemoryFile, lines: list[str], header: _Header) -> Rows:
    line = header.line + 1
    texts = (text + "\n" for text in lines[header.line :])
    try:
        for row in _reader(texts, header.delimiter):
            yield line, row
            line += 1 + "".join(row).count("\n")
    except csv.Error as error:
        raise InputError(f"{file}, line {line}: check the quotes ({error})") from None


def _sheet(where: str, header: _Header, rows: Rows, aliases: Mapping[str, str]) -> Sheet:
    names = header.names
    if repeated := [name for name, count in Counter(names).items() if name and count > 1]:
        raise InputError(f"{where} {header.line}: there are two columns called {repeated[0]!r}")
    records = []
    for line, row in rows:
        cells = [cell.strip() for cell in row]
        if header.delimiter:
            cells = [GUARD.sub("", cell) if "'" in cell else cell for cell in cells]
            if any(cells[len(names) :]):
                raise InputError(
                    f"{where} {line}: there are more values than the header has columns; "
                    f"put quotes round a value that contains {header.delimiter!r}"
                )
        filled = {name: cell for name, cell in zip(names, cells, strict=False) if name and cell}
        # Tables that were pasted together repeat their header.
        if not all(
            not cell[0].isdigit() and _names([cell], aliases) == [name] for name, cell in filled.items()
        ):
            records.append(Record(f"{where} {line}", filled))
    return Sheet([name for name in names if name], records, header.delimiter)
