"""What each view says of a board."""

import json

import numpy as np
import plotly.graph_objects
import pytest

from tests.report.boards import board, by_id, cases, column, contender
from trackers.report.labels import place_labels
from trackers.report.styles import BUNDLED, line_style
from trackers.report.views import all_views, ranking
from trackers.report.views.speed import best_trade_offs

NEAR, FAR = [1, 3, 0, 5, 2, 4], [21, 25, 20, 27, 23, 22]


@pytest.mark.parametrize(
    ("count", "rival", "words"),
    [
        (6, FAR, "a is ahead of every other tracker"),
        (6, [6, 0, 4, 1, 7, 2], "on these 6 patients it cannot be told apart from b"),
        (6, NEAR, "cannot be told apart from b"),
        (4, FAR, "With only 4 patients, this order could be chance"),
    ],
)
def test_the_headline_says_whether_the_first_is_really_ahead(count, rival, words):
    found = board(cases(count), contender("b", rival[:count]), contender("a", NEAR[:count]))
    assert words in ranking.headline(found)


def test_many_scans_of_few_patients_give_no_interval():
    targets = [case._replace(patient=case.patient % 2) for case in cases(6)]
    blocks = by_id(board(targets, contender("a", NEAR), contender("b", FAR)))
    assert "intervals" not in blocks
    assert column(blocks["ranking"], "auc_low") == column(blocks["ranking"], "best_rank") == [None, None]


def test_ties_share_a_rank_and_possible_ranks_follow_the_pairs():
    blocks = by_id(board(cases(6), contender("a", NEAR), contender("b", NEAR), contender("c", FAR)))
    rows = [(row["rank"], row["best_rank"], row["worst_rank"]) for row in blocks["ranking"]["rows"]]
    assert rows == [(1, 1, 2), (1, 1, 2), (3, 3, 3)]
    assert [(row["wins"], row["losses"]) for row in blocks["pairs"]["rows"]] == [(0, 0), (6, 0), (6, 0)]


def test_incomplete_uploaded_and_trained_trackers_are_not_ranked():
    partial = contender("partial", NEAR)
    partial.scores[0, 2] = np.nan
    others = contender("upload", NEAR, uploaded=True), contender("tuned", NEAR, trained_on=frozenset({3}))
    found = board(cases(6), contender("a", FAR, trained_on=frozenset({99})), partial, *others)
    blocks = by_id(found)
    assert (column(blocks["ranking"], "name"), column(blocks["speed"], "name")) == (["a"], ["a"])
    assert (column(blocks["uploaded"], "name"), column(blocks["uploaded"], "ms_per_frame")) == (
        ["upload"],
        [None],
    )
    assert [(each.name, each.scored) for each in found.incomplete + found.trained] == [
        ("partial", 5),
        ("tuned", 6),
    ]


def test_overlap_accuracy_and_stability_per_structure():
    # The mean IoUs are 1, 0.8, 2/3, 0.625 and 0.5, then 0.5.
    targets = cases(5) + cases(1, first=5, structure="sciatic nerve")
    blocks = by_id(board(targets, contender("a", [0, 10, 20, 24, 40, 40])))
    [overlap], median = blocks["overlap"]["rows"], blocks["stability"]["rows"][0]
    total = 1 + 0.8 + 2 / 3 + 0.625 + 0.5
    assert (overlap["structure_1"], overlap["structure_2"]) == pytest.approx((total / 5, 0.5))
    assert overlap["mean_iou"] == pytest.approx((total + 0.5) / 6)
    assert (median["median"], median["spread"]) == pytest.approx((2 / 3, 0.8 - 0.625))
    [box] = blocks["structure-1"]["data"]
    assert [box[key] for key in ("lowerfence", "q1", "q3", "upperfence")] == [[0.5], [0.625], [0.8], [1]]


def test_sorted_plots_keep_each_score_with_its_patient_and_sequence():
    blocks = by_id(board(cases(3), contender("a", [40, 0, 10], entry=7)))
    heat, errors = blocks["heat-map"], blocks["rmse-lateral"]
    assert heat["layout"]["xaxis"]["ticktext"] == ["person-1", "person-2", "person-0"]
    assert heat["data"][0]["z"] == [[0.952, 0.762, 0.476]]
    assert heat["worst"] == {"x": [{"patient": 1}, {"patient": 2}, {"patient": 0}], "y": [{"entry": 7}]}
    assert errors["layout"]["xaxis"]["ticktext"] == ["clip-1", "clip-2", "clip-0"]
    assert errors["data"][0]["y"] == [0, 7.07, 28.28]
    assert column(blocks["weakest"], "sequence") == ["clip-0"]


def test_keeping_up_is_judged_by_each_scans_own_rate():
    targets = [case._replace(fps=fps) for case, fps in zip(cases(3), (20, 50, None), strict=True)]
    trackers = [contender(str(seconds), [0] * 3, seconds) for seconds in (0.06, 0.01, 0.03)]
    assert column(by_id(board(targets, *trackers))["speed"], "keeps_up") == ["yes", "on 1 of 2", "no"]


def test_speeds_from_different_hardware_are_never_side_by_side():
    kinds = {"a": ["one CPU"], "b": ["one CPU"], "c": ["a GPU"], "d": ["a GPU", "one CPU"]}
    blocks = by_id(board(cases(6), *(contender(name, NEAR, hardware=kind) for name, kind in kinds.items())))
    assert column(blocks["ranking"], "ms_per_frame") == [None] * 4
    assert (column(blocks["speed-1"], "name"), column(blocks["speed-2"], "name")) == (["a", "b"], ["c"])
    assert blocks["time-mean-iou-1"]["data"][1]["text"] == ["a", "b"]


def test_the_best_trade_offs_are_those_that_nothing_beats():
    assert best_trade_offs([(3, 1), (1, 5), (2, 5), (2, 3), (4, 1), (1, 6), (2, 3)]) == [1, 3, 6, 0]


def test_labels_of_neighbouring_points_go_different_ways():
    first, second, alone = place_labels(np.array([[0.5, 0.5], [0.53, 0.5], [0.2, 0.2]]), [8, 8, 8])
    assert (first != second, alone) == (True, "top center")


def test_of_21_trackers_the_best_few_the_floor_and_the_experts_are_drawn_first():
    trackers = [contender(name, [2 * place] * 6) for place, name in enumerate(BUNDLED)]
    blocks = by_id(board(cases(6), *trackers, agreement=contender("experts", [0] * 6).scores[0]))
    drawn = [trace["name"] for trace in blocks["success"]["data"] if trace.get("visible", True)]
    assert [name.split()[0] for name in drawn] == ["experts", *list(BUNDLED)[:5], "static"]
    assert blocks["rmse-total"]["data"][0]["name"] == "experts"
    assert drawn[1] == "sono [0.952]"
    for figure in ("intervals", "structure-1", "time-mean-iou"):
        assert [shape["label"]["text"] for shape in blocks[figure]["layout"]["shapes"][:2]] == [
            "static",
            "experts",
        ]
    assert len({line_style(name)["color"] for name in BUNDLED}) == 21


def test_a_tracker_that_helped_make_references_says_so():
    blocks = by_id(board(cases(6, assisted_by=["a"]), contender("a", NEAR), contender("b", FAR)))
    assert column(blocks["ranking"], "notes") == [["helped make references"], []]


def test_plotly_accepts_every_figure():
    trackers = [contender(name, shifts) for name, shifts in [("a", NEAR), ("b", FAR), ("static", [900] * 6)]]
    found = board(cases(6, simulated=True), *trackers, agreement=trackers[0].scores[0])
    figures = [block for block in by_id(found).values() if block["kind"] == "figure"]
    assert len(figures) == 13
    for figure in figures:
        checked = plotly.graph_objects.Figure({"data": figure["data"], "layout": figure["layout"]})
        assert checked.layout.annotations[0].text == "simulated"


@pytest.mark.parametrize("shift", [1e150, 1e308])
def test_an_absurd_box_leaves_every_view_valid_json(shift):
    found = board(cases(6), contender("a", NEAR), contender("b", FAR), contender("wild", [shift] * 6))
    assert "wild" in json.dumps(all_views(found), allow_nan=False)
