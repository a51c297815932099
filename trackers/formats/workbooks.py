"""The cells of an xlsx file, as the text that a spreadsheet shows."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any

import openpyxl

from trackers.errors import InputError
from trackers.formats.archives import open_zip, unpack
from trackers.formats.files import MAX_LINES, MemoryFile

MAX_COLUMNS = 1024


def rows_by_sheet(file: MemoryFile) -> Iterator[Iterator[tuple[int, list[str]]]]:
    """For each sheet that is not hidden, its rows that hold anything, with their numbers."""
    with open_zip(file) as (archive, _):
        unpack(file, archive, archive.infolist())
    with _as_workbook(file), warnings.catch_warnings(action="ignore"):
        # With defusedxml installed, openpyxl refuses XML entities.
        workbook = openpyxl.load_workbook(io.BytesIO(file.data), read_only=True, data_only=True)
    return (_rows(file, sheet) for sheet in workbook.worksheets if sheet.sheet_state == "visible")


def _rows(file: MemoryFile, sheet: Any) -> Iterator[tuple[int, list[str]]]:
    # Some programs declare too small a sheet, which would cut it short.
    sheet.reset_dimensions()
    with _as_workbook(file):
        for number, row in enumerate(sheet.iter_rows(), start=1):
            if number > MAX_LINES:
                raise ValueError("too many rows")
            if any(cells := [_text(cell) for cell in row[:MAX_COLUMNS]]):
                yield number, cells


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, int | float) and not isinstance(value, bool):
        # A patient shown as 007 is stored as 7, with the format 000.
        digits = len(cell.number_format) if set(cell.number_format) == {"0"} else 0
        return repr(value).removesuffix(".0").zfill(digits)
    return "" if value is None else str(value)


@contextmanager
def _as_workbook(file: MemoryFile) -> Iterator[None]:
    try:
        yield
    # openpyxl has no error of its own for a damaged file.
    except Exception:
        raise InputError(f"{file} is not a sound xlsx workbook; save it again as .xlsx or CSV") from None
