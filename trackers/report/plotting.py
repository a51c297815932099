"""What all figures share. They are written as the JSON that Plotly's script draws."""

import html
from collections.abc import Sequence
from typing import Any

import numpy as np

from trackers.contract import Floats
from trackers.report.blocks import Chooser, Figure, Pen
from trackers.report.board import Board, Standing
from trackers.report.styles import FLOOR, line_style

Json = dict[str, Any]

INK, GRID, MUTED = "#1b2733", "#e6eaee", "#586776"
EXPERTS_LINE = {"color": INK, "dash": "solid", "width": 1.5}
LONGEST_LABEL = 28
MOST_TICKS = 60
ROW_HEIGHT = 22


def label(text: str) -> str:
    """Plotly reads tags, %{templates} and $formulas$ in labels, and names are users' text."""
    if len(text) > LONGEST_LABEL:
        # Versions and parameters differ at the end of a name.
        text = f"{text[: LONGEST_LABEL - 11]}…{text[-10:]}"
    return html.escape(text, quote=False).replace("%", "&#37;").replace("$", "&#36;")


def numbers(values: Floats, digits: int) -> list[Any]:
    """For JSON: rounded, and None where they are not finite."""
    rounded, unknown = values.clip(-1e15, 1e15).round(digits), ~np.isfinite(values)
    return list((np.ma.masked_array(rounded, unknown) if unknown.any() else rounded).tolist())


def axis(title: str, **settings: Any) -> Json:
    lines = {"gridcolor": GRID, "zeroline": False, "showline": True, "linecolor": MUTED, "ticks": "outside"}
    return {"title": {"text": title, "standoff": 8}, "automargin": True, **lines, **settings}


def named_axis(title: str, names: Sequence[str], downwards: bool = False, **settings: Any) -> Json:
    """A place for each name, from 0. Too many to read are left to the hover text."""
    ends = [-0.5, len(names) - 0.5]
    return axis(
        title,
        tickvals=list(range(len(names))),
        ticktext=[label(name) for name in names],
        showticklabels=downwards or len(names) <= MOST_TICKS,
        range=ends[::-1] if downwards else ends,
        showgrid=False,
        ticks="",
        ticklabelstandoff=5,
        **settings,
    )


def tracker_axis(standings: Sequence[Standing]) -> Json:
    return named_axis("", [standing.name for standing in standings], downwards=True)


def padded(values: Sequence[float | None], share: float) -> list[float]:
    """A range for an axis, with a margin of that share on each side."""
    known = [value for value in values if value is not None]
    margin = share * (max(known) - min(known)) or 0.1
    return [min(known) - margin, max(known) + margin]


def height_for(rows: int) -> int:
    return 90 + ROW_HEIGHT * max(rows, 6)


def tracker_trace(board: Board, standing: Standing, **settings: Any) -> Json:
    """A line that the chooser shows and hides."""
    return {
        "type": "scatter",
        "mode": "lines",
        "name": label(standing.name),
        "meta": {"tracker": standing.name, "entry": standing.contender.entry},
        "visible": standing.name in board.shown,
        "line": {"width": 2.2, **line_style(standing.name)},
        **settings,
    }


def level(value: float | None, name: str, line: Json, along: str) -> list[Json]:
    """A labelled line across the plot at `value` on the axis `along`; none without a value."""
    if value is None:
        return []
    across = "y" if along == "x" else "x"
    place = {"textposition": "end", "textangle": 0, "yanchor": "bottom"}
    place["xanchor"] = "center" if along == "x" else "right"
    shape = {
        "type": "line",
        f"{along}0": value,
        f"{along}1": value,
        f"{across}ref": "paper",
        f"{across}0": 0,
        f"{across}1": 1,
        "layer": "between",
        "line": {"width": 1.5, **line},
        "label": {"text": name, "font": {"size": 12, "color": MUTED}, **place},
    }
    return [shape]


def levels(floor: float | None, experts: float | None, along: str) -> list[Json]:
    return [*level(floor, FLOOR, line_style(FLOOR), along), *level(experts, "experts", EXPERTS_LINE, along)]


def figure(
    board: Board, id: str, title: str, meaning: str, data: list[Json], wide: bool = False, **layout: Any
) -> Figure:
    layout = {
        "height": 400,
        "font": {"family": "Arial, 'Liberation Sans', sans-serif", "size": 13, "color": INK},
        "margin": {"l": 56, "r": 24, "t": 26, "b": 48},
        "showlegend": False,
        "hoverlabel": {"namelength": -1},
        **layout,
    }
    if board.simulated:
        corner = {"xref": "paper", "yref": "paper", "x": 0, "y": 1, "xanchor": "left", "yanchor": "bottom"}
        font = {"size": 11, "color": "#7a5200"}
        layout["annotations"] = [{"text": "simulated", "showarrow": False, "font": font, **corner}]
    return Figure(kind="figure", id=id, title=title, meaning=meaning, wide=wide, data=data, layout=layout)


def legend(title: str = "") -> Json:
    """The chooser decides what is drawn, so the legend takes no clicks."""
    box = {"title": {"text": title}, "itemclick": False, "itemdoubleclick": False, "font": {"size": 12}}
    return {"showlegend": True, "legend": box, "hovermode": "x unified"}


def chooser(board: Board) -> Chooser:
    styles = {standing.name: line_style(standing.name) for standing in board.ranked}
    pens = [
        Pen(name=name, color=style["color"], dash=style["dash"], shown=name in board.shown)
        for name, style in styles.items()
    ]
    return Chooser(kind="chooser", pens=pens)
