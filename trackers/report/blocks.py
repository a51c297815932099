"""What a view is made of. All of it is plain JSON, so a snapshot can store it as it is."""

from typing import Any, Literal, NotRequired, TypedDict

Row = dict[str, Any]
Query = dict[str, Any]
"""Narrows the search for a worst frame: any of entry, structure, patient and target."""


class Column(TypedDict):
    """Without `digits` it is text. `better` is 1 where higher is better, and -1 where lower is.

    `until` names the key that ends its range, and `count` one that is shown in brackets after it.
    """

    key: str
    title: str
    meaning: NotRequired[str]
    digits: NotRequired[int]
    better: NotRequired[int]
    until: NotRequired[str]
    count: NotRequired[str]
    worst: NotRequired[Query]


class Table(TypedDict):
    """A row may also have `entry`, `target` and `notes`. A `long` table is only offered for download."""

    kind: Literal["table"]
    id: str
    title: str
    meaning: str
    columns: list[Column]
    rows: list[Row]
    long: bool


class Figure(TypedDict):
    """`data` and `layout` are Plotly's. `worst` gives the query behind each place on the x and y axes."""

    kind: Literal["figure"]
    id: str
    title: str
    meaning: str
    wide: bool
    data: list[dict[str, Any]]
    layout: dict[str, Any]
    worst: NotRequired[dict[str, list[Query]]]


class Note(TypedDict):
    kind: Literal["note"]
    headline: str
    lines: list[str]


class Pen(TypedDict):
    name: str
    color: str
    dash: str
    shown: bool


class Chooser(TypedDict):
    """Lets the reader pick the trackers that the view's plots draw."""

    kind: Literal["chooser"]
    pens: list[Pen]


class Comparer(TypedDict):
    """Lets the reader pick two of `names`. `sentences` is keyed by their places, as in "0 3"."""

    kind: Literal["comparer"]
    names: list[str]
    sentences: dict[str, str]


Block = Table | Figure | Note | Chooser | Comparer


def table(
    id: str, title: str, meaning: str, columns: list[Column], rows: list[Row], long: bool = False
) -> Table:
    """Leaves out each column that has no value, and what a row holds besides the columns."""
    columns = [column for column in columns if any(row.get(column["key"]) is not None for row in rows)]
    keys = {column.get(part) for column in columns for part in ("key", "until", "count")}
    keys |= {"entry", "target", "notes"}
    rows = [{key: value for key, value in row.items() if key in keys} for row in rows]
    return Table(kind="table", id=id, title=title, meaning=meaning, columns=columns, rows=rows, long=long)


def note(headline: str, *lines: str) -> Note:
    return Note(kind="note", headline=headline, lines=[line for line in lines if line])


def cell_text(column: Column, row: Row) -> str:
    value = row.get(column["key"])
    if value is None:
        return "\N{EN DASH}"
    if "digits" not in column:
        return str(value)
    values = [value, row[column["until"]]] if "until" in column else [value]
    # A tracker may report an absurd box, whose error would fill the page with digits.
    texts = (f"{number:z.{column['digits']}f}" if abs(number) < 1e7 else f"{number:.0e}" for number in values)
    return (" to " if value < 0 else "\N{EN DASH}").join(dict.fromkeys(texts))


def best_texts(found: Table) -> dict[str, str]:
    """By key, the best value of each column that has one, as it is shown."""
    best = {}
    for column in found["columns"]:
        key = column["key"]
        values = (
            [row[key] for row in found["rows"] if row.get(key) is not None] if column.get("better") else []
        )
        if len({cell_text(column, {key: value}) for value in values}) > 1:
            best[key] = cell_text(column, {key: max(values) if column["better"] > 0 else min(values)})
    return best
