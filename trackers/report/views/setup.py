"""What was run, on what and against what: all that is needed to repeat it."""

import hashlib

from trackers.report.blocks import Block, Column, Row, Table, note, table
from trackers.report.board import Board
from trackers.report.columns import CASE_COLUMNS, case_cells, columns, finite

MOST_LISTED = 100
TARGETS = "targets"
PER_TARGET = (
    *("auc", "precision_20", "normalised_precision", "mean_iou", "drawn_iou"),
    *(f"rmse_{axis}{unit}" for unit in ("", "_mm") for axis in ("lateral", "axial", "total")),
    *("long_term_precision", "long_term_recall", "frames_to_find", "seconds_per_frame", "failed"),
)


def blocks(board: Board) -> list[Block]:
    references = sorted(f"{case.name} {case.reference}" for case in board.cases)
    fingerprint = hashlib.sha256("\n".join(references).encode(errors="replace")).hexdigest()[:12]
    found: list[Block] = [
        note(
            f"Every ranked tracker was scored on the same {board.selection.describe()}.",
            f"The references' fingerprint is {fingerprint}. It changes whenever one of them does.",
        ),
        _trackers_table(board),
    ]
    if not board.selection.aggregates_only:
        found.append(_references_table(board))
    return found


def _trackers_table(board: Board) -> Table:
    rows: list[Row] = [
        {
            "name": contender.name,
            "entry": contender.entry,
            "version": contender.version[:16] or None,
            "seeds": ", ".join(map(str, contender.seeds)),
            "hardware": "; ".join(contender.hardware) or None,
            "parameters": ", ".join(f"{name}={value}" for name, value in contender.parameters.items())
            or None,
        }
        for contender in (standing.contender for standing in [*board.ranked, *board.unranked])
    ]
    shown = [
        Column(key=key, title=key.capitalize()) for key in ("version", "seeds", "hardware", "parameters")
    ]
    meaning = "A version is named by its content. Scores are averaged over the seeds."
    return table("trackers", "Trackers", meaning, [*columns("name"), *shown], rows)


def _references_table(board: Board) -> Table:
    rows: list[Row] = [
        case_cells(case)
        | {
            "scanner": case.scanner or None,
            "reference": case.reference,
            "helpers": ", ".join(case.assisted_by) or None,
        }
        for case in board.cases
    ]
    shown = [
        *CASE_COLUMNS,
        Column(key="scanner", title="Scanner"),
        Column(key="reference", title="Reference"),
        Column(key="helpers", title="Made with the help of"),
    ]
    return table("references", "References", "", shown, rows, long=len(rows) > MOST_LISTED)


def per_target_table(board: Board) -> Table:
    """Too long to build for a page, so it is in no view and made only when it is asked for."""
    rows: list[Row] = []
    for standing in [] if board.selection.aggregates_only else board.ranked:
        measures = zip(*(standing.per_target(key).tolist() for key in PER_TARGET), strict=True)
        rows += [
            {"name": standing.name}
            | case_cells(case)
            | dict(zip(PER_TARGET, map(finite, values), strict=True))
            for case, values in zip(board.cases, measures, strict=True)
        ]
    plain = [
        Column(key=each["key"], title=each["title"], digits=each["digits"]) for each in columns(*PER_TARGET)
    ]
    shown = [*columns("name"), *CASE_COLUMNS, *plain]
    return table(TARGETS, "Every tracker on every target", "", shown, rows, long=True)
