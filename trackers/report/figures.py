"""Success and precision plots, as the JSON that Plotly's script draws."""

import html
from collections.abc import Mapping
from typing import Any

from trackers.contract import Floats
from trackers.metrics.curves import PRECISION_THRESHOLDS, SUCCESS_THRESHOLDS
from trackers.metrics.summary import Summary, ranked
from trackers.report.styles import line_style

Figure = dict[str, Any]


def success_figure(summaries: Mapping[str, Summary]) -> Figure:
    traces = [
        _trace(name, summary.auc, SUCCESS_THRESHOLDS, summary.success_curve)
        for name, summary in ranked(summaries, "auc")
    ]
    layout = _layout("Overlap threshold (IoU)", SUCCESS_THRESHOLDS, "Share of frames above it", "AUC")
    return {"data": traces, "layout": layout}


def precision_figure(summaries: Mapping[str, Summary]) -> Figure:
    traces = [
        _trace(name, summary.precision_20, PRECISION_THRESHOLDS, summary.precision_curve)
        for name, summary in ranked(summaries, "precision_20")
    ]
    layout = _layout(
        "Centre error threshold (px)", PRECISION_THRESHOLDS, "Share of frames within it", "At 20 px"
    )
    return {"data": traces, "layout": layout}


def _trace(tracker: str, score: float, thresholds: Floats, curve: list[float]) -> dict[str, Any]:
    # Plotly reads tags, %{templates} and $formulas$ in names, and a tracker's name is a user's text.
    label = html.escape(tracker, quote=False).replace("%", "&#37;").replace("$", "&#36;")
    return {
        "type": "scatter",
        "mode": "lines",
        "name": f"{label} [{score:.3f}]",
        "x": thresholds.round(2).tolist(),
        "y": curve,
        "line": {"width": 2.5, **line_style(tracker)},
        "hovertemplate": "%{y:.3f}",
    }


def _layout(x_title: str, thresholds: Floats, y_title: str, legend_title: str) -> dict[str, Any]:
    return {
        "xaxis": {"title": {"text": x_title}, "range": [0, float(thresholds[-1])], "automargin": True},
        "yaxis": {"title": {"text": y_title}, "range": [0, 1.02], "automargin": True},
        "showlegend": True,
        "legend": {"title": {"text": legend_title}},
        "hovermode": "x unified",
        "hoverlabel": {"namelength": -1},
        "margin": {"l": 56, "r": 16, "t": 16, "b": 48},
    }
