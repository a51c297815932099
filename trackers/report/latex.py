"""Tables as LaTeX."""

from textwrap import wrap

from trackers.report.blocks import Column, Row, Table, best_texts, cell_text

MEASURES_ACROSS_A_PAGE = 4
TITLE_LETTERS = 10
_LATEX = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", '"': "''", "`": r"\textasciigrave{}", "\N{EN DASH}": "--"}
    # After the end of a row, these two would be read as its options.
    | {"[": "{[}", "*": "{*}"}
    | {chr(control): " " for control in [*range(32), 127]}
)


def as_latex(table: Table, scope: str) -> str:
    caption = latex_text(f"{table['title']}: {scope}. {table['meaning']}".strip())
    lines = _long_tables(table, caption) if table["long"] else _floating_table(table, caption)
    return "\n".join(lines) + "\n"


def _floating_table(table: Table, caption: str) -> list[str]:
    columns = table["columns"]
    return [
        r"% \usepackage{booktabs,graphicx}",
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{caption}}}",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\begin{{tabular}}{{{_alignment(columns)}}}",
        *_head(columns),
        *_body(table, columns),
        r"\end{tabular}}",
        r"\end{table}",
    ]


def _long_tables(table: Table, caption: str) -> list[str]:
    """A table that runs over pages cannot be scaled to their width, so a wide one comes in parts."""
    measures = [column for column in table["columns"] if "digits" in column]
    lines = [r"% \usepackage{booktabs,longtable}", r"\begingroup\footnotesize\setlength{\tabcolsep}{3pt}"]
    for first in range(0, max(len(measures), 1), MEASURES_ACROSS_A_PAGE):
        part = measures[first : first + MEASURES_ACROSS_A_PAGE]
        columns = [column for column in table["columns"] if column in part or column not in measures]
        lines += [
            rf"\begin{{longtable}}{{{_alignment(columns)}}}",
            rf"\caption{{{caption}}} \\",
            *[*_head(columns), r"\endfirsthead", *_head(columns), r"\endhead"],
            *_body(table, columns),
            r"\end{longtable}",
        ]
    return [*lines, r"\endgroup"]


def _alignment(columns: list[Column]) -> str:
    return "".join("r" if "digits" in column else "l" for column in columns)


def _head(columns: list[Column]) -> list[str]:
    """A long title takes several lines, which keeps its column narrow."""
    cells = []
    for column in columns:
        lines = wrap(column["title"], TITLE_LETTERS, break_long_words=False, break_on_hyphens=False)
        text = r"\\".join(map(latex_text, lines))
        side = _alignment([column])
        cells.append(rf"\begin{{tabular}}[b]{{@{{}}{side}@{{}}}}{text}\end{{tabular}}" if lines[1:] else text)
    return [r"\toprule", " & ".join(cells) + r" \\", r"\midrule"]


def _body(table: Table, columns: list[Column]) -> list[str]:
    best = best_texts(table)
    rows = (" & ".join(_latex_cell(column, row, best) for column in columns) for row in table["rows"])
    return [*(row + r" \\" for row in rows), r"\bottomrule"]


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
