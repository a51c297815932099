"""Files with one x,y,w,h row a frame: ground truth and results alike."""

import math
import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from trackers.contract import Floats
from trackers.errors import InputError
from trackers.formats.files import Source, read_bytes, read_lines
from trackers.formats.number_rows import Row, parse_rows, split_titles
from trackers.formats.plain_rows import plain_rows
from trackers.formats.tables import DELIMITERS, column_name, split_line
from trackers.scans.scan import MAX_FRAMES

UNLABELLED = "-"
EXPECTED = "write x,y,w,h, or nan,nan,nan,nan if the target is absent, or - if the frame is unlabelled"
COLUMNS = {"x": 0, "left": 0, "y": 1, "top": 1, "w": 2, "width": 2, "h": 3, "height": 3}
# Blanks part the words of a title too, so a header that they part is told by its words.
COORDINATE = re.compile(r".{1,2}|[xy].{1,7}|.*_.*|left|top|right|bottom|width|height|frame")


class BoxRows(NamedTuple):
    """`boxes` is NaN where a row is `nan` or a dash; frame 0 is on `first_line` of the file."""

    boxes: Floats
    dashes: NDArray[np.bool_]
    first_line: int


def read_box_rows(source: Source) -> BoxRows:
    # Files that a program wrote need none of the care below.
    plain = plain_rows(read_bytes(source))
    if plain is not None and plain.shape[1] == 4 and len(plain) <= MAX_FRAMES:
        # Column by column, as scoring wants them.
        return BoxRows(np.asfortranarray(plain), np.zeros(len(plain), bool), 1)

    titles, lines = split_titles(read_lines(source))
    order = column_order(source, titles)
    if not lines:
        raise InputError(f"{source} has no boxes; {EXPECTED}")
    if len(lines) > MAX_FRAMES:
        raise InputError(f"{source} has {len(lines):,} rows; the limit is {MAX_FRAMES:,} frames")
    first_line = len(titles) + 1
    rows = parse_rows(source, lines, first_line)
    boxes = np.array([_box(source, row) for row in rows])
    return BoxRows(boxes[:, order], np.array([not row.values for row in rows]), first_line)


def format_box(box: list[float]) -> str:
    """At full precision: reading it gives the same floats."""
    return ",".join([repr(value).removesuffix(".0") for value in box])


def column_order(source: Source, titles: list[str]) -> list[int]:
    """Where x, y, w and h stand. A header is never ignored: x1,y1,x2,y2 would be read as other boxes."""
    for line, title in reversed(list(enumerate(titles, start=1))):
        for delimiter in DELIMITERS + " ":
            names = [name for name in map(column_name, split_line(title, delimiter)) if name]
            places = [COLUMNS.get(name, -1) for name in names]
            if sorted(places) == [0, 1, 2, 3]:
                return [places.index(place) for place in range(4)]
            if len(names) >= 4 and (delimiter != " " or all(map(COORDINATE.fullmatch, names))):
                raise InputError(
                    f"{source}, line {line}: the columns must be x,y,w,h in pixels, not {title[:60]!r}"
                )
    return [0, 1, 2, 3]


def _box(source: Source, row: Row) -> list[float]:
    if len(row.values) == 4:
        return row.values
    if row.is_dash or (len(row.values) == 1 and math.isnan(row.values[0])):
        return [math.nan] * 4
    problem = "the row is empty" if row.is_blank else f"{row.text[:60]!r} is not four numbers"
    raise InputError(f"{source}, line {row.line}: {problem}; {EXPECTED}")
