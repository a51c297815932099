"""How the results page sets our order against a paper's."""

import pytest

from benchmarks.papers import Duel, Published, duels
from tests.report.boards import board, cases, contender


@pytest.mark.parametrize(("measure", "better"), [("mean_iou", 1), ("rmse_total", -1)])
def test_each_pair_that_the_paper_orders_is_judged(measure, better):
    shifts = {
        "a": [1, 3, 0, 5, 2, 4],
        "b": [6, 0, 4, 1, 7, 2],
        "c": [21, 25, 20, 27, 23, 22],
        "ours": [0] * 6,
    }
    found = board(cases(6), *(contender(name, each) for name, each in shifts.items()))
    values = {"a": 2 * better, "b": better, "c": 2 * better, "not run": 0}
    assert list(duels(found, Published("", measure, better, values))) == [
        Duel("a", "b", agrees=True, clear=False),
        Duel("c", "b", agrees=False, clear=True),
    ]
