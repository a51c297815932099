"""Each tracker on each patient, and where each does worst."""

import numpy as np

from trackers.report import plotting
from trackers.report.blocks import Block, Figure, Row, Table, note, table
from trackers.report.board import Board
from trackers.report.columns import CASE_COLUMNS, COLUMNS, case_cells, columns

MOST_WRITTEN_CELLS = 18


def blocks(board: Board) -> list[Block]:
    if board.selection.aggregates_only:
        return [note("These patients are shown only together, never one by one.")]
    return [_heat_map(board), _weakest_table(board)]


def _heat_map(board: Board) -> Figure:
    means = (board.by_patient.sums / board.by_patient.counts).T
    order = np.argsort(-means.mean(axis=0), kind="stable")
    ids = list(board.patients)
    patients = [ids[place] for place in order]
    trace = {
        "type": "heatmap",
        "z": plotting.numbers(means[:, order], 3),
        "zmin": 0,
        "zmax": 1,
        "xgap": int(len(patients) <= plotting.MOST_TICKS),
        "ygap": 1,
        # Its brightness rises steadily, so it reads in grey and with any colour blindness.
        "colorscale": [
            [0, "#3d0a24"],
            [0.35, "#a82f2f"],
            [0.55, "#ee9560"],
            [0.8, "#fde3bd"],
            [1, "#fffdf6"],
        ],
        "colorbar": {"title": {"text": "AUC"}, "thickness": 10, "outlinewidth": 0},
        "texttemplate": "%{z:.2f}" if len(patients) <= MOST_WRITTEN_CELLS else "",
        "textfont": {"size": 11},
        "hovertemplate": "%{y} on %{x}: %{z:.3f}<extra></extra>",
    }
    found = plotting.figure(
        board,
        "heat-map",
        "Trackers by patient",
        "AUC on each patient: dark is weak. A dark column is a patient who is hard for every tracker.",
        [trace],
        wide=True,
        height=plotting.height_for(len(means)) + 40,
        xaxis=plotting.named_axis(
            "Patients, easiest first", [board.patients[patient] for patient in patients]
        ),
        yaxis=plotting.tracker_axis(board.ranked),
    )
    found["worst"] = {
        "x": [{"patient": patient} for patient in patients],
        "y": [{"entry": standing.contender.entry} for standing in board.ranked],
    }
    return found


def _weakest_table(board: Board) -> Table:
    rows: list[Row] = []
    for standing in board.ranked:
        overlaps = standing.per_target("mean_iou")
        case = board.cases[int(overlaps.argmin())]
        identity = {"name": standing.name, "entry": standing.contender.entry, "target": case.target}
        rows.append(identity | case_cells(case) | {"mean_iou": float(overlaps.min())})
    overlap = COLUMNS["mean_iou"].copy()
    overlap["better"] = 0
    return table(
        "weakest", "Each tracker's weakest target", "", [*columns("name"), *CASE_COLUMNS, overlap], rows
    )
