"""Overlap on each structure, with its accuracy and stability."""

import numpy as np
from numpy.typing import NDArray

from trackers.report import plotting
from trackers.report.blocks import Block, Column, Figure, Row, Table, note, table
from trackers.report.board import Board
from trackers.report.columns import columns, row_of
from trackers.report.selection import FEWEST_TOGETHER, counted
from trackers.report.styles import line_style

QUANTILES = {"lowerfence": 0, "q1": 0.25, "median": 0.5, "q3": 0.75, "upperfence": 1}


def blocks(board: Board) -> list[Block]:
    if not board.structures:
        return [note(f"Structures are shown apart only when each has {FEWEST_TOGETHER} or more patients.")]
    found: list[Block] = [_overlap_table(board)]
    # A median or a quartile is one target's score, not a mean.
    if not board.selection.aggregates_only:
        groups = enumerate(board.structures.items(), start=1)
        found += [
            _box_plot(board, f"structure-{number}", name, members) for number, (name, members) in groups
        ]
        found.append(_stability_table(board))
    return found


def _overlap_table(board: Board) -> Table:
    shown, rows = columns("name"), [row_of(board, standing) for standing in board.ranked]
    for number, (name, members) in enumerate(board.structures.items(), start=1):
        key = f"structure_{number}"
        shown.append(Column(key=key, title=name, digits=3, better=1, worst={"structure": name}))
        for row, standing in zip(rows, board.ranked, strict=True):
            row[key] = float(standing.per_target("mean_iou")[members].mean())
    shown.append(Column(key="mean_iou", title="Overall", digits=3, better=1, worst={}))
    meaning = "Mean IoU: how much the tracker's box overlaps the reference, from 0 (not at all) to 1."
    return table("overlap", "Overlap per structure", meaning, shown, rows)


def _quantiles(board: Board, members: NDArray[np.bool_]) -> list[dict[str, float]]:
    overlaps = np.array([standing.per_target("mean_iou")[members] for standing in board.ranked])
    rows = np.quantile(overlaps, list(QUANTILES.values()), axis=1).T.tolist()
    return [dict(zip(QUANTILES, row, strict=True)) for row in rows]


def _stability_table(board: Board) -> Table:
    rows: list[Row] = [
        {"structure": name, "name": standing.name, "median": box["median"], "spread": box["q3"] - box["q1"]}
        for name, members in board.structures.items()
        for standing, box in zip(board.ranked, _quantiles(board, members), strict=True)
    ]
    shown = [
        Column(key="structure", title="Structure"),
        *columns("name"),
        Column(key="median", title="Accuracy (median IoU)", digits=3),
        Column(key="spread", title="Stability (interquartile range)", digits=3),
    ]
    return table(
        "stability", "Accuracy and stability", "The numbers behind the box plots.", shown, rows, long=True
    )


def _box_plot(board: Board, id: str, structure: str, members: NDArray[np.bool_]) -> Figure:
    boxes = _quantiles(board, members)
    traces = [
        {
            "type": "box",
            "orientation": "h",
            "y": [place],
            **{name: [round(value, 3)] for name, value in box.items()},
            "name": plotting.label(standing.name),
            "width": 0.6,
            "line": {"color": line_style(standing.name)["color"], "width": 1.5},
            "hoverinfo": "x",
        }
        for place, (standing, box) in enumerate(zip(board.ranked, boxes, strict=True))
    ]
    floor = boxes[board.ranked.index(board.floor)]["median"] if board.floor else None
    agreed = board.agreement_on("mean_iou", members)
    found = plotting.figure(
        board,
        id,
        f"Accuracy and stability: {structure}",
        f"Mean IoU over {counted(int(members.sum()), 'target')}. The middle line is the median (accuracy), "
        "the box holds the middle half (the shorter, the more stable), and the whiskers hold all.",
        traces,
        height=plotting.height_for(len(traces)),
        xaxis=plotting.axis(f"Mean IoU of a target ({plotting.label(structure)})", range=[0, 1]),
        yaxis=plotting.tracker_axis(board.ranked),
        shapes=plotting.levels(floor, float(np.median(agreed)) if len(agreed) else None, "x"),
    )
    found["worst"] = {"y": [{"entry": each.contender.entry, "structure": structure} for each in board.ranked]}
    return found
