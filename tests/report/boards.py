"""Boards made from boxes whose scores are easy to work out."""

import numpy as np

from tests.metrics.cases import BOX, moved, track
from trackers.metrics.result import RunResult
from trackers.metrics.score import score_run
from trackers.report.board import Board, Contender
from trackers.report.selection import Case, Filters, select
from trackers.report.views import all_views


def cases(count, first=0, structure="median nerve", **settings):
    numbers = range(first, first + count)
    return [
        Case(each, f"clip-{each}", structure, each, f"person-{each}", fps=20, **settings) for each in numbers
    ]


def contender(name, shifts, seconds=0.01, scales=None, **settings):
    """On each target its second box is that many pixels to the right: IoU (40 - shift) / (40 + shift)."""
    runs = [RunResult(np.array([BOX, moved(shift)]), np.ones(2), np.array([1, seconds])) for shift in shifts]
    scales = scales or [None] * len(runs)
    scores = [score_run(track(BOX, BOX), run, scale).vector for run, scale in zip(runs, scales, strict=True)]
    return Contender(name, np.array([scores]), tracker=name, **{"hardware": ["one CPU"], **settings})


def board(targets, *contenders, sees_hidden=True, agreement=None):
    return Board(select(targets, Filters(), sees_hidden), contenders, agreement)


def by_id(board):
    return {block["id"]: block for view in all_views(board).values() for block in view if "id" in block}


def column(table, key):
    return [row.get(key) for row in table["rows"]]
