"""Tells an annotation's format from what it holds and what lies beside it."""

import math
from contextlib import suppress

from trackers.errors import InputError
from trackers.formats import got10k, lasot, otb, plain_csv, vot
from trackers.formats.archives import ZIP_START
from trackers.formats.box_rows import column_order, read_box_rows
from trackers.formats.files import name_of, read_bytes, read_lines
from trackers.formats.number_rows import Row, split_titles
from trackers.formats.reading import Question, Reading
from trackers.formats.tables import DELIMITERS, MAX_TITLE_LINES, OLD_EXCEL_START, column_name, split_line


def detect(reading: Reading) -> str:
    if read_bytes(reading.source).startswith((ZIP_START, OLD_EXCEL_START)):
        return "csv"
    start = "".join(reading.text[:200].split())
    if start.startswith("<"):
        return "cvat"
    if start.startswith(("{", "[{", "[]")):
        return "coco" if isinstance(reading.json, dict) and "images" in reading.json else "label-studio"
    if any(map(_names_frames, reading.text.split("\n", MAX_TITLE_LINES)[:MAX_TITLE_LINES])):
        return "csv"
    with suppress(InputError):
        has_zeros = (read_box_rows(reading.source).boxes == 0).all(axis=1).any()
        return by_names(reading) or ("otb" if has_zeros else "boxes")
    column_order(reading.source, split_titles(read_lines(reading.source))[0])
    # Where nothing else fits, the reader of boxes says which line is wrong.
    return _by_numbers(reading) or by_names(reading) or "boxes"


def by_names(reading: Reading) -> str | None:
    """The formats whose rows look like ours."""
    if reading.beside.keys() & got10k.ABSENT_WHEN:
        return "got10k"
    if reading.beside.keys() & lasot.ABSENT_WHEN:
        return "lasot"
    return "otb" if otb.TRUTH.removesuffix(".txt") in name_of(reading.source) else None


def _names_frames(line: str) -> bool:
    splits = (split_line(line, delimiter) for delimiter in DELIMITERS)
    return any(
        len(cells) >= 3
        and any(plain_csv.ALIASES.get(name, name) == "frame" for name in map(column_name, cells))
        for cells in splits
    )


def _by_numbers(reading: Reading) -> str | None:
    rows = [row for row in reading.rows if row.values]
    wide = [row for row in rows if len(row.values) > 4 and not math.isnan(row.values[0])]
    if not wide:
        is_vot = any(row.values in vot.CODES or vot.MASK.fullmatch(row.text) for row in reading.rows)
        return "vot" if is_vot else None
    if all(map(_is_turned_box, wide)):
        return "vot"
    if 2 * sum(map(_is_mot_row, rows)) > len(rows) and _has_distinct_frames(rows):
        return "mot"
    if {len(row.values) for row in rows} == {5}:
        raise InputError(
            f"{reading.source}, line {wide[0].line}: five numbers could be frame,x,y,w,h "
            "or a box and a score; add a header that names the columns"
        )
    if any(len(row.values) % 2 for row in wide):
        return None
    if any("." in row.text or len(row.values) > 8 for row in wide):
        return "vot"
    raise Question(
        f"{reading.source}, line {wide[0].line}: {wide[0].text[:60]!r} could be a polygon, a MOT row, "
        "or a box with decimal commas, which needs semicolons between its numbers",
        "format",
        {"vot": "polygons", "mot": "frame,id,left,top,width,height"},
    )


def _is_turned_box(row: Row) -> bool:
    """Its diagonals have one middle and one length, as nearly as rounded corners allow."""
    if len(row.values) != 8:
        return False
    a, b, c, d = (complex(*row.values[index : index + 2]) for index in range(0, 8, 2))
    slack = 3 + 0.1 * abs(c - a)
    has_area = abs(((c - a) * (d - b).conjugate()).imag) > 0
    return (has_area or a == c) and abs(a + c - b - d) <= slack and abs(abs(c - a) - abs(d - b)) <= slack


def _is_mot_row(row: Row) -> bool:
    values = row.values
    if not (6 <= len(values) <= 10 and values[0].is_integer() and values[1].is_integer()):
        return False
    # An even count could be a polygon, whose seventh number is no flag or confidence.
    return len(values) in (6, 7, 9) or abs(values[6]) <= 1 or values[-1] == -1


def _has_distinct_frames(rows: list[Row]) -> bool:
    """Six numbers are MOT only if they go through frames, with fewer ids than rows."""
    if len(rows[0].values) > 6:
        return True
    pairs = {tuple(row.values[:2]) for row in rows}
    return len(pairs) == len(rows) and len({pair[1:] for pair in pairs}) <= max(1, len(rows) // 2)
