"""The leaderboard as plain text."""

from collections.abc import Callable, Mapping

from trackers.metrics.summary import Summary, ranked

UNDEFINED = "-"


def _number(value: float | None, digits: int, factor: float = 1.0) -> str:
    return UNDEFINED if value is None else f"{value * factor:.{digits}f}"


def _with_count(value: float | None, digits: int, count: int) -> str:
    return UNDEFINED if value is None else f"{value:.{digits}f} ({count})"


COLUMNS: dict[str, Callable[[Summary], str]] = {
    "AUC": lambda row: _number(row.auc, 3),
    "P@20px": lambda row: _number(row.precision_20, 3),
    "IoU>0.5": lambda row: _number(row.success_50, 3),
    "IoU": lambda row: _number(row.mean_iou, 3),
    "Drawn IoU (frames)": lambda row: _with_count(row.drawn_iou, 3, row.drawn_frames),
    "F": lambda row: _number(row.long_term_f, 3),
    "Error px": lambda row: _number(row.centre_error, 1),
    "RMSE px": lambda row: _number(row.rmse_total, 1),
    "RMSE mm (targets)": lambda row: _with_count(row.rmse_total_mm, 2, row.scaled_targets),
    "ms/frame": lambda row: _number(row.seconds_per_frame, 2, factor=1000),
    "Failed": lambda row: f"{row.failed}/{row.targets}",
}


def text_table(summaries: Mapping[str, Summary]) -> str:
    """Best AUC first. A column that no tracker has a value for is left out."""
    rows = ranked(summaries)
    columns = [_pad(["Tracker", *(name for name, _ in rows)], str.ljust)]
    for title, show in COLUMNS.items():
        cells = [show(summary) for _, summary in rows]
        if any(cell != UNDEFINED for cell in cells):
            columns.append(_pad([title, *cells], str.rjust))
    return "\n".join("  ".join(line) for line in zip(*columns, strict=True))


def _pad(cells: list[str], justify: Callable[[str, int], str]) -> list[str]:
    width = max(map(len, cells))
    return [justify(cell, width) for cell in cells]
