"""How far the centre is off, overall and on each sequence."""

import numpy as np

from trackers.metrics.score import COLUMN
from trackers.report import plotting
from trackers.report.blocks import Block, Figure, table
from trackers.report.board import Board
from trackers.report.columns import COLUMNS, columns, row_of
from trackers.report.selection import counted

RMSE = ("rmse_lateral", "rmse_axial", "rmse_total")


def blocks(board: Board) -> list[Block]:
    rows = [row_of(board, standing) for standing in board.ranked]
    keys = [f"{key}{unit}" for unit in ("", "_mm") for key in (*RMSE, "centre_error")]
    scaled = rows[0]["scaled_targets"]
    meaning = ""
    if 0 < scaled < len(board.cases):
        meaning = (
            f"Millimetres are over the {counted(scaled, 'target')} with a scale, of {len(board.cases):,}."
        )
    elif not scaled and not board.selection.aggregates_only:
        meaning = "None of these scans has a scale, so there are no millimetres."
    found: list[Block] = [table("errors", "Centre errors", meaning, columns("name", *keys, "mean_iou"), rows)]
    if not board.selection.aggregates_only:
        unit = "_mm" if scaled == len(board.cases) else ""
        found += [plotting.chooser(board), *(_per_sequence(board, key + unit) for key in RMSE)]
    return found


def _per_sequence(board: Board, measure: str) -> Figure:
    title, unit = COLUMNS[measure]["title"].split(", ")
    # One order for all three, so that they can be read one above the other.
    totals = np.array([standing.per_target("rmse_total") for standing in board.ranked])
    order = np.argsort(np.median(totals, axis=0), kind="stable")
    cases = [board.cases[place] for place in order]
    few = len(cases) <= plotting.MOST_TICKS
    look = {"mode": "lines+markers" if few else "markers", "marker": {"size": 6 if few else 3}}
    traces = []
    for standing in board.ranked:
        values = plotting.numbers(standing.per_target(measure)[order], 2)
        traces.append(
            plotting.tracker_trace(board, standing, y=values, hovertemplate=f"%{{x}}: %{{y}} {unit}", **look)
        )
        traces[-1]["line"]["width"] = 1.3
    if np.isfinite(agreed := board.agreement[order, COLUMN[measure]]).any():
        marker = {"color": plotting.INK, "symbol": "diamond-open", "size": 8 if few else 4}
        values = plotting.numbers(agreed, 2)
        traces.insert(
            0, {"type": "scatter", "mode": "markers", "name": "experts", "y": values, "marker": marker}
        )
    errors = np.array([standing.per_target(measure) for standing in board.ranked])
    # One lost tracker would flatten all the others on a linear scale.
    spread_out = errors.min() > 0 and errors.max() > 10 * np.median(errors)
    scale = (
        {"type": "log", "dtick": "D2", "minorloglabels": "complete"}
        if spread_out
        else {"rangemode": "tozero"}
    )
    found = plotting.figure(
        board,
        measure.removesuffix("_mm").replace("_", "-"),
        f"{title} per sequence",
        COLUMNS[measure]["meaning"],
        traces,
        wide=True,
        height=400,
        xaxis=plotting.named_axis(
            "Sequences, easiest first", [case.name for case in cases], tickfont={"size": 11}
        ),
        yaxis=plotting.axis(f"{title} ({unit})", **scale),
        **plotting.legend() | {"hovermode": "closest"},
    )
    found["worst"] = {"x": [{"target": case.target} for case in cases]}
    return found
