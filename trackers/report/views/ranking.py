"""The ranking, what it does and does not show, and the success and precision plots."""

from collections.abc import Sequence
from operator import attrgetter
from typing import Any

from trackers.contract import Floats
from trackers.metrics.curves import PRECISION_THRESHOLDS, SUCCESS_THRESHOLDS
from trackers.metrics.statistics import FEWEST_PATIENTS
from trackers.report import plotting
from trackers.report.blocks import Block, Figure, Note, Row, note, table
from trackers.report.board import Board
from trackers.report.columns import columns, row_of
from trackers.report.selection import counted

MOST_NAMED = 4


def blocks(board: Board) -> list[Block]:
    found: list[Block] = []
    if board.ranked:
        rows = ranked_rows(board)
        speed = ["ms_per_frame"] if same_hardware(board) else []
        failed = ["failed"] if any(row["failed"] for row in rows) else []
        shown = columns("rank", "name", "auc", "auc_low", "best_rank", *_measures(rows), *speed, *failed)
        found += [verdict(board), table("ranking", "Ranking", "", shown, rows)]
        found += [plotting.chooser(board), success_figure(board), precision_figure(board)]
    if rows := [row_of(board, standing) for standing in board.unranked]:
        meaning = "These boxes were made elsewhere and uploaded, so they have no rank and no speed."
        found.append(
            table("uploaded", "Uploaded results", meaning, columns("name", "auc", *_measures(rows)), rows)
        )
    return found


def _measures(rows: Sequence[Row]) -> list[str]:
    error = "rmse_total_mm" if rows[0]["scaled_targets"] == rows[0]["targets"] else "rmse_total"
    return ["precision_20", "normalised_precision", "mean_iou", "drawn_iou", error]


def ranked_rows(board: Board) -> list[Row]:
    if not board.ranked:
        return []
    unknown: list[Any] = [[None, None]] * len(board.ranked)
    ranges = board.rank_ranges or unknown
    return [
        row_of(board, standing)
        | {"rank": rank, "auc_low": low, "auc_high": high, "best_rank": best, "worst_rank": worst}
        for standing, rank, (low, high), (best, worst) in zip(
            board.ranked, board.ranks, board.intervals or unknown, ranges, strict=True
        )
    ]


def same_hardware(board: Board) -> bool:
    timed = [standing.contender for standing in board.ranked if standing.summary.seconds_per_frame]
    return len({name for contender in timed for name in contender.hardware or ["unknown"]}) <= 1


def verdict(board: Board) -> Note:
    mixed = "" if same_hardware(board) else "The trackers ran on different hardware; Speed lists each apart."
    return note(headline(board), _floor(board), _experts(board), _assistance(board), mixed)


def headline(board: Board) -> str:
    best, patients = board.ranked[0].name, counted(len(board.patients), "patient")
    if len(board.ranked) == 1:
        return f"Only {best} is ranked, so there is nothing to compare it with."
    if not board.by_patient.enough:
        return (
            f"With only {patients}, this order could be chance. "
            f"Telling trackers apart takes at least {FEWEST_PATIENTS}."
        )
    pairs = [board.pairs[0, other] for other in range(1, len(board.ranked))]
    if rivals := [pair.second.name for pair in pairs if not pair.distinct]:
        return f"{best} is first, but on these {patients} it cannot be told apart from {listed(rivals)}."
    return f"{best} is ahead of every other tracker, by more than chance would explain on these {patients}."


def _floor(board: Board) -> str:
    if not board.floor:
        return ""
    floor = board.floor.summary.auc
    below = [other.name for other in board.ranked if other is not board.floor and other.summary.auc <= floor]
    sentence = f"The floor is static, a box that never moves, at {floor:.3f}."
    return f"{sentence} No better than that: {listed(below)}." if below else sentence


def _experts(board: Board) -> str:
    if not board.experts:
        return ""
    targets = f"{board.experts.targets:,} of the {counted(len(board.cases), 'target')}"
    return f"The level to reach is {board.experts.auc:.3f}: how well experts agree, on {targets}."


def _assistance(board: Board) -> str:
    summary = board.ranked[0].summary
    if not summary.assisted_frames:
        return ""
    share = max(summary.assisted_frames / summary.visible_frames, 0.01)
    sentence = (
        f"A tracker helped to place {share:.0%} of the reference boxes, which may flatter trackers like it."
    )
    return sentence if summary.drawn_iou is None else f"{sentence} See the IoU on drawn frames too."


def listed(names: Sequence[str]) -> str:
    if len(names) > MOST_NAMED + 1:
        names = [*names[:MOST_NAMED], f"{len(names) - MOST_NAMED} others"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def success_figure(board: Board) -> Figure:
    return plotting.figure(
        board,
        "success",
        "Success plot",
        "The share of frames on which the box overlaps the reference by more than each threshold.",
        _curves(board, "auc", "success_curve", SUCCESS_THRESHOLDS),
        xaxis=plotting.axis("Overlap threshold (IoU)", range=[0, 1], dtick=0.2),
        yaxis=plotting.axis("Share of frames", range=[0, 1.02]),
        **plotting.legend("AUC"),
    )


def precision_figure(board: Board) -> Figure:
    return plotting.figure(
        board,
        "precision",
        "Precision plot",
        "The share of frames on which the box's centre is within each distance of the true one.",
        _curves(board, "precision_20", "precision_curve", PRECISION_THRESHOLDS),
        xaxis=plotting.axis("Centre error threshold (px)", range=[0, 50], dtick=10),
        yaxis=plotting.axis("Share of frames", range=[0, 1.02]),
        **plotting.legend("At 20 px"),
    )


def _curves(board: Board, score: str, curve: str, thresholds: Floats) -> list[plotting.Json]:
    common = {"x": thresholds.round(2).tolist(), "hovertemplate": "%{y:.3f}"}
    traces = [
        plotting.tracker_trace(
            board,
            standing,
            name=f"{plotting.label(standing.name)} [{getattr(standing.summary, score):.3f}]",
            y=getattr(standing.summary, curve),
            **common,
        )
        for standing in sorted(board.ranked, key=attrgetter(f"summary.{score}"), reverse=True)
    ]
    if experts := board.experts:
        name = f"experts [{getattr(experts, score):.3f}]"
        marks = {
            "mode": "lines+markers",
            "marker": {"size": 5, "maxdisplayed": 11},
            "line": plotting.EXPERTS_LINE,
        }
        traces.insert(0, {"type": "scatter", "name": name, "y": getattr(experts, curve), **marks, **common})
    return traces
