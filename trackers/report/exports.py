"""Tables as CSV, JSON and LaTeX."""

import json
from collections.abc import Callable
from typing import NamedTuple

from trackers.formats.tables import format_sheet
from trackers.report.blocks import Column, Row, Table, best_texts, cell_text

_LATEX = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", '"': "''", "`": r"\textasciigrave{}", "\N{EN DASH}": "--"}
    # After the end of a row, these two would be read as its options.
    | {"[": "{[}", "*": "{*}"}
    | {chr(control): " " for control in [*range(32), 127]}
)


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


def as_latex(table: Table, scope: str) -> str:
    columns, best = table["columns"], best_texts(table)
    caption = latex_text(f"{table['title']}: {scope}. {table['meaning']}".strip())
    alignment = "".join("r" if "digits" in column else "l" for column in columns)
    head = [r"\toprule", " & ".join(latex_text(column["title"]) for column in columns) + r" \\", r"\midrule"]
    body = [
        " & ".join(_latex_cell(column, row, best) for column in columns) + r" \\" for row in table["rows"]
    ]
    if table["long"]:
        lines = [r"% \usepackage{booktabs,longtable}", rf"\begin{{longtable}}{{{alignment}}}"]
        lines += [rf"\caption{{{caption}}} \\", *head, r"\endfirsthead", *head, r"\endhead"]
        lines += [*body, r"\bottomrule", r"\end{longtable}"]
    else:
        lines = [
            r"% \usepackage{booktabs,graphicx}",
            r"\begin{table}",
            r"\centering",
            rf"\caption{{{caption}}}",
        ]
        lines += [r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"]
        lines += [rf"\begin{{tabular}}{{{alignment}}}", *head, *body, r"\bottomrule", r"\end{tabular}}"]
        lines += [r"\end{table}"]
    return "\n".join(lines) + "\n"


def latex_text(text: str) -> str:
    # Two hyphens would join into a dash.
    return "-{}-{}".join(part.translate(_LATEX) for part in text.split("--"))


def _latex_cell(column: Column, row: Row, best: dict[str, str]) -> str:
    shown = cell_text(column, row)
    text = rf"\textbf{{{latex_text(shown)}}}" if best.get(column["key"]) == shown else latex_text(shown)
    if "count" in column and row.get(column["key"]) is not None:
        text += f" ({row[column['count']]})"
    if column["key"] == "name" and row.get("notes"):
        text += f" ({latex_text('; '.join(row['notes']))})"
    return text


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
