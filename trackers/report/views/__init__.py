"""The leaderboard's views. Each turns a board on which somebody is ranked into tables and figures."""

from collections.abc import Callable
from typing import NamedTuple

from trackers.report.blocks import Block
from trackers.report.board import Board
from trackers.report.views import (
    certainty,
    disappearance,
    errors,
    patients,
    ranking,
    setup,
    speed,
    structures,
)


class View(NamedTuple):
    title: str
    build: Callable[[Board], list[Block]]


RANKING = "ranking"
VIEWS = {
    RANKING: View("Ranking", ranking.blocks),
    "certainty": View("Certainty", certainty.blocks),
    "structures": View("Structures", structures.blocks),
    "patients": View("Patients", patients.blocks),
    "errors": View("Errors", errors.blocks),
    "disappearance": View("Disappearance", disappearance.blocks),
    "speed": View("Speed", speed.blocks),
    "setup": View("Setup", setup.blocks),
}


def blocks_of(board: Board, view: str) -> list[Block]:
    # Uploaded results are listed in the ranking even where nobody is ranked.
    return VIEWS[view].build(board) if board.ranked or view == RANKING else []


def all_views(board: Board) -> dict[str, list[Block]]:
    return {view: blocks_of(board, view) for view in VIEWS}
