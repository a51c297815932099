"""Tables as files, and users' names as text wherever they go."""

import csv
import io
import json

from tests.report.boards import board, by_id, cases, contender
from trackers.report.exports import as_csv, as_json
from trackers.report.latex import MEASURES_ACROSS_A_PAGE, as_latex, latex_text
from trackers.report.pages import Links, render_blocks
from trackers.report.views import all_views
from trackers.report.views.setup import per_target_table

NAME = '=<img src=x>"%{y}$a$'


def test_csv_and_json_keep_every_digit_and_both_ends_of_an_interval():
    found = board(cases(6), contender("a", range(6)), contender("b", range(9, 15)))
    table = by_id(found)["ranking"]
    first = next(csv.DictReader(io.StringIO(as_csv(table, ""))))
    assert (
        float(first["AUC"]) == json.loads(as_json(table, ""))["rows"][0]["auc"] == found.ranked[0].summary.auc
    )
    assert [float(first[f"95% interval, {end}"]) for end in ("from", "to")] == found.intervals[0]


def test_latex_has_a_cell_for_each_column_and_the_best_in_bold():
    table = by_id(board(cases(1), contender("a&b", [0]), contender("c", [40])))["overlap"]
    lines = as_latex(table, "1 target").splitlines()
    assert r"\begin{tabular}{lrr}" in lines
    assert lines[-5:-3] == [r"a\&b & \textbf{1.000} & \textbf{1.000} \\", r"c & 0.500 & 0.500 \\"]


def test_a_long_wide_table_comes_in_parts_that_each_name_the_row():
    table = per_target_table(board(cases(1), contender("only", [0])))
    measures = sum("digits" in column for column in table["columns"])
    rows = [line.split(" & ") for line in as_latex(table, "").splitlines() if line.startswith("only")]
    names = len(table["columns"]) - measures
    assert measures > MEASURES_ACROSS_A_PAGE >= max(len(row) - names for row in rows)
    assert sum(len(row) - names for row in rows) == measures


def test_latex_takes_no_name_for_a_command():
    assert latex_text("\\input{x}_%#$&~^\n[*--") == (
        r"\textbackslash{}input\{x\}\_\%\#\$\&\textasciitilde{}\textasciicircum{} {[}{*}-{}-{}"
    )


def test_names_stay_text_in_sheets_pages_and_plots():
    targets = [case._replace(name=NAME, pseudonym=NAME) for case in cases(6, structure=NAME, scanner=NAME)]
    odd = contender(NAME, range(6), parameters={NAME: NAME}, hardware=[NAME])
    found = board(targets, odd, contender("b", range(9, 15), hardware=[NAME]))
    for block in by_id(found).values():
        if block["kind"] == "table":
            assert not any(
                cell.startswith("=") for row in csv.reader(io.StringIO(as_csv(block, ""))) for cell in row
            )
        else:
            drawn = json.dumps([block["layout"], [{**trace, "meta": None} for trace in block["data"]]])
            assert not any(sign in drawn for sign in ("<img", "%{y}$", "$a$"))
    for blocks in all_views(found).values():
        page = render_blocks(blocks, Links(lambda table, suffix: "", worst="/worst/?split=open"), False)
        assert "<img" not in page
        assert "&lt;img" in page
