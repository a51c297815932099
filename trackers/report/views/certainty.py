"""How far the order can be trusted: intervals, paired comparisons and the stability of ranks."""

from itertools import chain

from trackers.contract import Floats
from trackers.metrics.statistics import FEWEST_PATIENTS, RESAMPLES
from trackers.report import plotting
from trackers.report.blocks import Block, Column, Comparer, Figure, Table, note, table
from trackers.report.board import Board, Pair
from trackers.report.selection import counted
from trackers.report.styles import line_style


def blocks(board: Board) -> list[Block]:
    found: list[Block] = []
    if board.intervals is None:
        few = f"Intervals take at least {FEWEST_PATIENTS} patients, and here are {len(board.patients)}."
        found.append(note(few, "Widen the filters, or add patients to the benchmark."))
    else:
        found += [
            _intervals_figure(board, board.intervals),
            _ranks_figure(board, board.by_patient.rank_shares()),
        ]
    if pairs := board.pairs:
        sentences = {f"{one} {other}": _sentence(board, pair) for (one, other), pair in pairs.items()}
        names = [standing.name for standing in board.ranked]
        found.insert(0, Comparer(kind="comparer", names=names, sentences=sentences))
        found.append(_pairs_table(list(pairs.values())))
    return found


def _sentence(board: Board, pair: Pair) -> str:
    """`pair.first` is the one that is ranked higher."""
    first, second, patients = pair.first.name, pair.second.name, counted(len(board.patients), "patient")
    lead = f"The AUC of {first} is higher by {pair.difference:z.3f}"
    tally = f"It does better on {pair.wins:,} of {patients}, and worse on {pair.losses:,}."
    if pair.low is None:
        return f"There are too few patients to tell {first} from {second}. {lead}. {tally}"
    outcome = (
        f"{first} is better than {second}" if pair.distinct else f"{first} and {second} cannot be told apart"
    )
    return f"{outcome}. {lead} (95% interval {pair.low:z.3f} to {pair.high:z.3f}). {tally}"


def _pairs_table(pairs: list[Pair]) -> Table:
    shown = [
        Column(key="name", title="Tracker"),
        Column(key="other", title="Against"),
        Column(key="difference", title="Difference in AUC", digits=3),
        Column(key="low", until="high", title="95% interval", digits=3),
        Column(key="wins", title="Patients better", digits=0),
        Column(key="losses", title="Patients worse", digits=0),
    ]
    rows = [{"name": pair.first.name, "other": pair.second.name, **pair._asdict()} for pair in pairs]
    meaning = (
        "Each pair is judged alone, so among many pairs of equal trackers one in twenty seems to differ."
    )
    return table("pairs", "Every pair", meaning, shown, rows, long=True)


def _intervals_figure(board: Board, intervals: list[list[float]]) -> Figure:
    traces = []
    for place, (standing, (low, high)) in enumerate(zip(board.ranked, intervals, strict=True)):
        auc, colour = standing.summary.auc, line_style(standing.name)["color"]
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "x": [auc],
                "y": [place],
                "marker": {"color": colour, "size": 8},
                "error_x": {"array": [high - auc], "arrayminus": [auc - low], "color": colour, "width": 3},
                "hovertemplate": f"%{{y}}: {auc:.3f} ({low:.3f} to {high:.3f})<extra></extra>",
            }
        )
    levels = board.levels_of("auc")
    return plotting.figure(
        board,
        "intervals",
        "AUC with 95% intervals",
        "The range that likely holds each true AUC. Two trackers whose intervals overlap may still "
        "differ, if one is steadily better on the same patients.",
        traces,
        height=plotting.height_for(len(traces)),
        xaxis=plotting.axis("AUC", range=plotting.padded([*chain(*intervals), *levels], 0.06)),
        yaxis=plotting.tracker_axis(board.ranked),
        shapes=plotting.levels(*levels, "x"),
    )


def _ranks_figure(board: Board, shares: Floats) -> Figure:
    trace = {
        "type": "heatmap",
        "z": plotting.numbers(shares, 3),
        "x0": 1,
        "dx": 1,
        "zmin": 0,
        "zmax": 1,
        "xgap": 1,
        "ygap": 1,
        "colorscale": [[0, "#f7f9fa"], [0.25, "#8fc6cf"], [1, "#083f49"]],
        "colorbar": {"thickness": 10, "tickformat": ".0%", "outlinewidth": 0},
        "hovertemplate": "%{y} has rank %{x} in %{z:.0%} of draws<extra></extra>",
    }
    return plotting.figure(
        board,
        "ranks",
        "Stability of ranks",
        f"How often each tracker takes each rank when the patients are redrawn {RESAMPLES:,} times. "
        "A single dark square is a rank that stays put.",
        [trace],
        height=plotting.height_for(len(shares)),
        xaxis=plotting.axis("Rank", tick0=1, dtick=1 + len(shares) // 13, showgrid=False),
        yaxis=plotting.tracker_axis(board.ranked),
    )
