"""Tables as CSV, JSON and LaTeX."""

import json
from collections.abc import Callable
from typing import NamedTuple

from trackers.formats.tables import format_sheet
from trackers.report.blocks import Table
from trackers.report.latex import as_latex


def as_csv(table: Table, scope: str) -> str:
    """At full precision, with a column for each number."""
    titles = []
    for column in table["columns"]:
        titles.append((column["key"], column["title"] + (", from" if "until" in column else "")))
        if "until" in column:
            titles.append((column["until"], f"{column['title']}, to"))
        if "count" in column:
            titles.append((column["count"], f"{column['title']}, count"))
    rows = table["rows"]
    if any(row.get("notes") for row in rows):
        titles.append(("notes", "Notes"))
        rows = [row | {"notes": "; ".join(row["notes"])} for row in rows]
    return format_sheet(
        [[title for _, title in titles], *([row.get(key) for key, _ in titles] for row in rows)]
    )


def as_json(table: Table, scope: str) -> str:
    columns = [{key: value for key, value in column.items() if key != "worst"} for column in table["columns"]]
    document = {"title": table["title"], "scope": scope, "columns": columns, "rows": table["rows"]}
    return json.dumps(document, allow_nan=False) + "\n"


class Format(NamedTuple):
    """`write` takes a table and the words for what it covers."""

    title: str
    media_type: str
    write: Callable[[Table, str], str]


FORMATS = {
    "csv": Format("CSV", "text/csv", as_csv),
    "json": Format("JSON", "application/json", as_json),
    "tex": Format("LaTeX", "application/x-tex", as_latex),
}


def file_name(block_id: str, suffix: str, simulated: bool) -> str:
    return f"{block_id}{'-simulated' if simulated else ''}.{suffix}"
