"""Whether trackers notice that the target has gone, and find it again."""

import numpy as np

from trackers.report.blocks import Block, table
from trackers.report.board import Board
from trackers.report.columns import columns, row_of
from trackers.report.selection import counted

LONG_TERM = ("long_term_precision", "long_term_recall", "long_term_f")


def blocks(board: Board) -> list[Block]:
    rows = [row_of(board, standing) for standing in board.ranked]
    rows.sort(key=lambda row: -row["long_term_f"])
    if vanishing := int(np.isfinite(board.ranked[0].per_target("absence_noticed")).sum()):
        meaning = f"The target disappears in {vanishing:,} of {counted(len(board.cases), 'sequence')}."
        if rows[0]["returns"]:
            meaning += f" It comes back {counted(rows[0]['returns'], 'time')}."
        elif not board.selection.aggregates_only:
            meaning += " It never comes back, so they do not test finding it again."
    elif board.selection.aggregates_only:
        meaning = "The target disappears for too few of these patients to say more."
    else:
        meaning = "The target never disappears in these sequences, so they do not test finding it again."
    shown = columns("name", *LONG_TERM, "absence_noticed", "returns_found", "frames_to_find")
    return [table("disappearance", "Disappearance", meaning, shown, rows)]
