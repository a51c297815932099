"""A reader who may not see hidden patients gets means over five or more of them, and nothing else."""

import json

import numpy as np
import pytest

from tests.report.boards import board, by_id, cases, contender
from trackers.report.selection import Filters, TooFine, select
from trackers.report.views import all_views
from trackers.report.views.setup import per_target_table

HIDDEN = cases(5, hidden=True, scanner="Acme", tags=["obese"]) + cases(6, 5, "sciatic nerve", hidden=True)
SHIFTS, SCALE = list(range(11)), (0.1, 0.1)


def test_no_view_names_or_singles_out_a_patient():
    found = board(HIDDEN, contender("a", SHIFTS), contender("b", SHIFTS[::-1], 0.1), sees_hidden=False)
    text = json.dumps(all_views(found))
    assert not any(word in text for word in ("person-", "clip-", "Acme", "obese", '"box"'))
    assert {"ranking", "overlap", "intervals"} <= set(by_id(found))
    assert not {"heat-map", "weakest", "stability", "rmse-total", "references"} & set(by_id(found))
    assert per_target_table(found)["rows"] == []


@pytest.mark.parametrize("filters", [{"patient": 0}, {"scanner": "Acme"}, {"tag": "obese"}, {"unseen": True}])
def test_structure_is_the_only_filter(filters):
    assert select(HIDDEN, Filters(**filters), sees_hidden=True).cases
    assert len(select(HIDDEN, Filters(structure="median nerve"), sees_hidden=False).cases) == 5
    with pytest.raises(TooFine):
        select(HIDDEN, Filters(**filters), sees_hidden=False)


def test_the_open_split_offers_no_hidden_patients_scanner_or_tag():
    selection = select(HIDDEN + cases(1, 20), Filters(split="open"), sees_hidden=False)
    assert (selection.scanners, selection.tags, list(selection.patients)) == ([], [], [20])


@pytest.mark.parametrize(("known", "shown"), [(1, False), (5, True), (6, False), (10, True)])
def test_a_measure_that_few_patients_have_is_withheld(known, shown):
    # With six, the five median nerves' mean taken from the overall mean would leave one patient's.
    tracker = contender("a", SHIFTS, scales=[SCALE] * known + [None] * (11 - known))
    agreement = contender("experts", SHIFTS).scores[0]
    agreement[known:] = np.nan
    found = board(HIDDEN, tracker, sees_hidden=False, agreement=agreement)
    assert (found.ranked[0].summary.rmse_total_mm is not None, found.experts is not None) == (shown, shown)
    assert board(HIDDEN, tracker).ranked[0].summary.rmse_total_mm is not None
