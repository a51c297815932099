"""The two ways of joining a filter on each layer: HCFT fuses responses, and HDT hedges positions."""

import numpy as np
import pytest

from plugins.hdt.hedge import AdaptiveHedge
from tests.plugins.scenes import BOX, miss
from tests.plugins.started import frame, started
from trackers.errors import InputError
from trackers.running.local import make_tracker

DECOY = np.array([18.0, 0.0])


def misled_filters(tracker_id, **parameters):
    """Filters that have learned a place beside the target."""
    tracker = make_tracker(tracker_id, **parameters).tracker
    tracker.init(frame(), BOX + np.array([*DECOY, 0, 0]))
    return (tracker.filters if tracker_id == "hcft" else tracker.experts).filters


def test_hcft_deep_layers_overrule_a_decoy_that_wins_in_the_shallowest():
    def error(**parameters):
        tracker = started("hcft", **parameters)
        tracker.filters.filters[-1] = misled_filters("hcft")[-1]
        return miss(tracker.update(frame()), (0, 0))

    assert error() < 2
    assert error(layer_weights="0.01 0.01 1") > 15


def test_hcft_shallow_layers_place_the_target_better_than_the_deepest_alone():
    def error(**parameters):
        shifts = np.array([[7, 0], [-4, 6], [9, -8]])
        return sum(miss(started("hcft", **parameters).update(frame(shift)), shift) for shift in shifts)

    assert error() < error(layer_weights="1 1e-6 1e-6") / 2


@pytest.mark.parametrize("text", ["1 1", "1 1 x", "1 0 1", "1 nan 1"])
def test_hcft_refuses_weights_that_do_not_fit_its_layers(text):
    with pytest.raises(InputError, match="layer_weights must have a number above 0 for each of the 3"):
        make_tracker("hcft", layer_weights=text)


def test_hdt_stops_following_a_corrupted_expert_until_it_is_repaired():
    tracker = started("hdt", rate=0)
    best = int(tracker.hedge.weights.argmax())
    sound, tracker.experts.filters[best] = tracker.experts.filters[best], misled_filters("hdt")[best]
    errors = [miss(tracker.update(frame()), (0, 0)) for _ in range(10)]
    assert errors[0] > 1.5
    assert errors[-1] < 0.5
    assert tracker.hedge.weights[best] < 0.01

    tracker.experts.filters[best] = sound
    for _ in range(8):
        tracker.update(frame())
    assert tracker.hedge.weights[best] > 0.05


def test_hedge_reacts_faster_to_a_loss_that_is_out_of_character():
    hedge = AdaptiveHedge([1, 1], slack=0.011)
    for _ in range(5):
        hedge.observe(np.zeros(2))
    hedge.observe(np.array([0.1, 0.0]))
    # The first expert keeps 12% of its old regret, and the second, whose loss is as usual, 97%.
    assert hedge.regrets == pytest.approx([-0.05 * 0.88, 0.05 * 0.03])
    assert hedge.weights.tolist() == [0, 1]


def test_hedge_weights_follow_the_normal_hedge_potential():
    hedge = AdaptiveHedge([1, 1, 1], slack=0.011)
    hedge.observe(np.array([0.0, 0.1, 0.3]))
    regrets = hedge.regrets + 0.011
    ratios = np.log(hedge.weights / regrets)
    scale = (ratios[0] - ratios[2]) / (regrets[0] ** 2 - regrets[2] ** 2)
    assert np.exp(scale * regrets**2).mean() == pytest.approx(np.e, rel=1e-4)
