"""Each measure's title, and the one sentence that explains it wherever it appears."""

import math

from trackers.report.blocks import Column, Row
from trackers.report.board import Board, Standing
from trackers.report.selection import Case

MEGABYTE = 1e6


def _measure(key: str, title: str, meaning: str, digits: int = 3, better: int = 1) -> Column:
    return Column(key=key, title=title, meaning=meaning, digits=digits, better=better, worst={})


def _fact(key: str, title: str, meaning: str, digits: int, better: int = 0) -> Column:
    """A number that no single frame explains."""
    return Column(key=key, title=title, meaning=meaning, digits=digits, better=better)


def _error(key: str, title: str, meaning: str) -> list[Column]:
    return [
        _measure(key, f"{title}, px", f"{meaning}, in pixels.", 1, -1),
        _measure(f"{key}_mm", f"{title}, mm", f"{meaning}, in millimetres.", 2, -1),
    ]


_ALL = [
    Column(key="rank", title="Rank", digits=0),
    Column(key="name", title="Tracker"),
    _measure(
        "auc", "AUC", "The mean height of the success plot, which sets the rank; a perfect tracker has 0.952."
    ),
    Column(
        key="auc_low",
        until="auc_high",
        title="95% interval",
        meaning="The range that likely holds its true AUC, over all patients like these.",
        digits=3,
    ),
    Column(
        key="best_rank",
        until="worst_rank",
        title="Possible ranks",
        meaning="The ranks that it could hold, given the trackers that it cannot be told apart from.",
        digits=0,
    ),
    _measure(
        "precision_20", "Precision at 20 px", "The share of frames with the centre at most 20 pixels off."
    ),
    _measure(
        "normalised_precision",
        "Normalised precision",
        "The share of frames with the centre at most a fifth of the target's size off.",
    ),
    _measure(
        "mean_iou", "IoU", "How much the tracker's box overlaps the reference, from 0 (not at all) to 1."
    ),
    Column(
        key="drawn_iou",
        count="drawn_frames",
        title="IoU on drawn frames",
        meaning="The overlap on just those frames that a person drew, with their number in brackets.",
        digits=3,
        better=1,
        worst={},
    ),
    *_error("centre_error", "Mean error", "The mean distance from the true centre"),
    *_error("rmse_lateral", "Lateral RMSE", "The root mean square error of the centre across the picture"),
    *_error("rmse_axial", "Axial RMSE", "The root mean square error of the centre in depth"),
    *_error("rmse_total", "Total RMSE", "The root mean square distance from the true centre"),
    _measure(
        "long_term_precision",
        "Long-term precision",
        "The mean overlap whenever the tracker shows a box; a box on nothing counts as 0.",
    ),
    _measure("long_term_recall", "Long-term recall", "The mean overlap whenever the target is there."),
    _measure("long_term_f", "F", "Those two in one number, which is high only if both are."),
    _fact(
        "absence_noticed",
        "Absence noticed",
        "The share of frames without the target on which it said so.",
        2,
        1,
    ),
    _fact("returns_found", "Found again", "The share of returns after which its IoU passed 0.5 again.", 2, 1),
    _fact(
        "frames_to_find",
        "Frames to find",
        "How many frames that took; if it never did, all that the target stayed for.",
        1,
        -1,
    ),
    _fact("ms_per_frame", "ms per frame", "The time that it takes to answer for one frame.", 1),
    _fact("seconds_per_frame", "Seconds per frame", "The time that it takes to answer for one frame.", 4),
    _fact("init_seconds", "Seconds to start", "The time that it takes to learn the first box.", 3),
    _fact("model_mb", "Model, MB", "The size of the weights that it loads.", 2),
    _fact("memory_mb", "Peak memory, MB", "The most memory that a run used, averaged over the runs.", 0),
    _fact("failed", "Failed runs", "Runs that crashed or hung; each counts as an overlap of 0.", 0),
]
COLUMNS = {column["key"]: column for column in _ALL}
CASE_COLUMNS = [
    Column(key="sequence", title="Target"),
    Column(key="patient", title="Patient"),
    Column(key="structure", title="Structure"),
]


def columns(*keys: str) -> list[Column]:
    return [COLUMNS[key] for key in keys]


def row_of(board: Board, standing: Standing) -> Row:
    """Every measure of one tracker."""
    contender, row = standing.contender, standing.summary.as_json()
    notes = {
        "helped make references": contender.tracker in board.helpers,
        "trained on a deleted patient": contender.trained_on_deleted,
        f"{len(contender.seeds)} seeds": len(contender.seeds) > 1,
    }
    return row | {
        "name": contender.name,
        "entry": contender.entry,
        "notes": [text for text, applies in notes.items() if applies],
        "ms_per_frame": _scaled(row["seconds_per_frame"], 1000),
        "model_mb": _scaled(row["model_bytes"], 1 / MEGABYTE),
        "memory_mb": _scaled(row["peak_memory"], 1 / MEGABYTE),
    }


def case_cells(case: Case) -> Row:
    return {"sequence": case.name, "patient": case.pseudonym, "structure": case.structure}


def finite(value: float) -> float | None:
    """JSON has no infinity, which is the error of an absurd box, and no NaN."""
    return value if math.isfinite(value) else None


def _scaled(value: float | None, factor: float) -> float | None:
    return None if value is None else value * factor
