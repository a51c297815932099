"""Time, size and memory, and accuracy against time. Each kind of hardware stands apart."""

from collections.abc import Sequence

import numpy as np

from trackers.contract import Floats
from trackers.report import plotting
from trackers.report.blocks import Block, Column, Figure, Row, Table, note, table
from trackers.report.board import Board, Standing
from trackers.report.columns import COLUMNS, columns, row_of
from trackers.report.labels import place_labels
from trackers.report.styles import FLOOR, line_style

# More points than this get a larger plot, in which their names have room.
MOST_IN_A_SMALL_PLOT, LARGER = 10, 1.5
KEEPS_UP = Column(
    key="keeps_up", title="Keeps up", meaning="Whether it answers before the scan's next frame is due."
)


def blocks(board: Board) -> list[Block]:
    groups: dict[str, list[Standing]] = {}
    mixed = []
    for standing in board.ranked:
        if len(hardware := standing.contender.hardware) > 1:
            mixed.append(f"{standing.name}: {'; '.join(hardware)}")
        elif standing.summary.seconds_per_frame:
            groups.setdefault(hardware[0] if hardware else "unknown hardware", []).append(standing)
    found: list[Block] = []
    if len(groups) > 1:
        found.append(note("The trackers ran on different hardware, so their speeds are compared in groups."))
    for number, (name, group) in enumerate(groups.items(), start=1):
        suffix = f"-{number}" if len(groups) > 1 else ""
        found.append(_speed_table(board, f"speed{suffix}", name, group))
        moving = [standing for standing in group if standing.name != FLOOR]
        unit = "_mm" if group[0].summary.scaled_targets == len(board.cases) else ""
        for measure in ("mean_iou", "rmse_total", "rmse_lateral", "rmse_axial"):
            key = measure if measure == "mean_iou" else measure + unit
            known = [standing for standing in moving if np.isfinite(getattr(standing.summary, key))]
            if len(known) > 1:
                found.append(_trade_off(board, f"time-{measure.replace('_', '-')}{suffix}", key, known))
    if mixed:
        found.append(
            note("These ran partly on one machine and partly on another, so they have no one speed.", *mixed)
        )
    return found or [note("None of these runs was timed.")]


def _speed_table(board: Board, id: str, hardware: str, group: Sequence[Standing]) -> Table:
    rates = np.array([case.fps for case in board.cases], float)
    shown, rows = columns("name", "seconds_per_frame"), []
    for standing in sorted(group, key=lambda standing: standing.summary.seconds_per_frame or 0):
        seconds = standing.per_target("seconds_per_frame")
        row: Row = row_of(board, standing) | {"keeps_up": keeps_up(seconds * rates)}
        for number, members in enumerate(board.structures.values(), start=1):
            timed = seconds[members & np.isfinite(seconds)]
            row[f"structure_{number}"] = float(timed.mean()) if len(timed) else None
        rows.append(row)
    if len(board.structures) > 1:
        names = enumerate(board.structures, start=1)
        shown += [Column(key=f"structure_{number}", title=f"On {name}", digits=4) for number, name in names]
    shown += [KEEPS_UP, *columns("init_seconds", "model_mb", "memory_mb", "mean_iou")]
    return table(id, "Speed and size", f"Measured on {hardware}.", shown, rows)


def keeps_up(loads: Floats) -> str | None:
    """A load is the time for a frame over the time between frames; NaN where either is unknown."""
    fast, slow = int((loads <= 1).sum()), int((loads > 1).sum())
    if fast and slow:
        return f"on {fast:,} of {fast + slow:,}"
    return "yes" if fast else "no" if slow else None


def best_trade_offs(points: Sequence[tuple[float, float]]) -> list[int]:
    """Of (time, loss) points, those that no other beats without a cost; fastest first."""
    front: list[int] = []
    for place in sorted(range(len(points)), key=lambda place: points[place]):
        if not front or points[place][1] < points[front[-1]][1] or points[place] == points[front[-1]]:
            front.append(place)
    return front


def _trade_off(board: Board, id: str, measure: str, group: Sequence[Standing]) -> Figure:
    column = COLUMNS[measure]
    times = [standing.summary.seconds_per_frame or 0 for standing in group]
    values = [getattr(standing.summary, measure) for standing in group]
    front = best_trade_offs(
        [(time, -column["better"] * value) for time, value in zip(times, values, strict=True)]
    )
    names = [plotting.label(standing.name) for standing in group]
    rate = max(case.fps or 0 for case in board.cases)
    due = 1 / rate if rate else None
    floor, experts = board.levels_of(measure)

    across = plotting.padded([float(np.log10(time)) for time in [*times, due] if time], 0.12)
    up = plotting.padded([*values, floor, experts], 0.08)
    points = np.stack([np.interp(np.log10(times), across, [0, 1]), np.interp(values, up, [0, 1])], axis=1)
    size = LARGER if len(group) > MOST_IN_A_SMALL_PLOT else 1
    line = {
        "type": "scatter",
        "mode": "lines",
        "x": [times[place] for place in front],
        "y": [values[place] for place in front],
        "line": {"color": "#b5bec7", "width": 1.5, "shape": "hv"},
        "hoverinfo": "skip",
    }
    marks = {
        "type": "scatter",
        "mode": "markers+text",
        "x": times,
        "y": values,
        "text": names,
        "textposition": place_labels(points, [len(name) for name in names], size),
        "textfont": {"size": 11},
        "cliponaxis": False,
        "marker": {
            "color": [line_style(standing.name)["color"] for standing in group],
            "symbol": ["star" if place in front else "circle" for place in range(len(group))],
            "size": [13 if place in front else 8 for place in range(len(group))],
            "opacity": 1,
        },
        "hovertemplate": f"%{{text}}: %{{y:.{column['digits']}f}} at %{{x:.4f}} s<extra></extra>",
    }
    ticks = 1 if across[1] - across[0] > 2 else "D2"
    return plotting.figure(
        board,
        id,
        f"{column['title'].split(', ')[0]} against time",
        "Stars are the best trade-offs: no other tracker is both faster and more accurate.",
        [line, marks],
        wide=size > 1,
        height=round(440 * size),
        xaxis=plotting.axis("Seconds per frame", type="log", range=across, dtick=ticks, tickformat="~g"),
        yaxis=plotting.axis(column["title"], range=up),
        shapes=[
            *plotting.levels(floor, experts, "y"),
            *plotting.level(due, f"{rate:.0f} frames/s", {"color": "#b5bec7", "dash": "dash"}, "x"),
        ],
    )
