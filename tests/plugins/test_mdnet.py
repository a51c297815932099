import numpy as np
import pytest
import torch

from plugins.mdnet import tracker as trackers
from plugins.mdnet.network import Shared
from plugins.mdnet.recurrence import GridRecurrence, sweep
from plugins.mdnet.training import DOMAINS_IN_A_BATCH, Training
from tests.plugins.scenes import BOX, blank, texture, view
from trackers.deep.regions import WHOLE, draw_overlapping
from trackers.deep.training.footage import Footage
from trackers.deep.training.loop import run_steps
from trackers.running.child.seeding import seed_everything
from trackers.running.local import make_tracker


@pytest.fixture(autouse=True)
def seeded():
    seed_everything(0)


@pytest.fixture(scope="module")
def image():
    return view(texture())


@pytest.fixture
def tracker(image):
    tracker = make_tracker("mdnet", interval=3, update_steps=2, ridge=100.0).tracker
    tracker.init(image, BOX.copy())
    return tracker


def weights(module):
    return torch.cat([values.detach().flatten() for values in module.parameters()])


def test_a_training_step_changes_only_the_heads_of_its_own_domains(image, tmp_path):
    training = Training(trackers.MDNet, [Footage([image], BOX[None], np.zeros(1, int))] * 100)
    seen = [torch.stack(list(training.heads))]
    note = lambda *_: seen.append(torch.stack(list(training.heads)))  # noqa: E731
    run_steps(training, steps=3, rate=1e-3, seed=0, checkpoint=tmp_path / "none", on_step=note)
    changed = torch.stack(seen).diff(dim=0).any(dim=2).sum(dim=1)
    assert all(1 < count <= DOMAINS_IN_A_BATCH for count in changed)


def test_it_trains_on_the_negatives_that_score_highest(tracker):
    classifier, background = tracker.classifier, tracker.background[0]
    batches = []
    classifier.layers.register_forward_pre_hook(lambda layers, inputs: batches.append(inputs[0]))
    classifier.fit(tracker.targets[0], background, steps=1, rate=0.0)
    assert classifier.score(batches[-1][32:]).min() > classifier.score(background).median()


def test_it_retrains_the_full_layers_at_intervals_and_never_the_convolutions(tracker, image):
    convolutions, changed = weights(tracker.network.stages), []
    for _ in range(3):
        before = weights(tracker.network.full)
        assert tracker.update(image).confidence > 0.5
        changed.append(not torch.equal(weights(tracker.network.full), before))
    assert changed == [False, False, True]
    assert len(tracker.targets) == 4
    assert torch.equal(weights(tracker.network.stages), convolutions)


def test_a_failed_frame_stores_nothing_retrains_at_once_and_widens_the_search(tracker):
    before = weights(tracker.network.full)
    assert tracker.update(blank()).confidence < 0.5
    assert len(tracker.targets) == len(tracker.background) == 1
    assert not torch.equal(weights(tracker.network.full), before)
    assert tracker.reach > tracker.spread


def test_box_regression_moves_candidates_onto_the_target(tracker, image):
    boxes = draw_overlapping(np.random.default_rng(1), 50, 0.1, 0.1, least=0.6, most=0.85)
    refined = tracker.regression.refine(tracker._look(image)(boxes), boxes)
    assert abs(refined - WHOLE).mean() < 0.3 * abs(boxes - WHOLE).mean()


def test_a_sweep_equals_a_loop_over_the_cells():
    inputs, carry = torch.randn(2, 3, 4, 5, 7), torch.randn(2, 4, 4) / 6
    states = torch.zeros(2, 3, 4, 6, 8)
    for y, x in np.ndindex(5, 7):
        before = states[..., y, x] + states[..., y + 1, x] + states[..., y, x + 1]
        states[..., y + 1, x + 1] = torch.relu(inputs[..., y, x] + before @ carry)
    torch.testing.assert_close(sweep(inputs, carry), states[..., 1:, 1:])


@pytest.mark.parametrize(("y", "x"), [(0, 0), (0, 5), (5, 0), (5, 5)])
def test_each_corner_reaches_the_opposite_one_only_through_the_recurrence(y, x):
    layer, maps = GridRecurrence(3, 8), torch.rand(1, 3, 6, 6)
    nudged = maps.clone()
    nudged[..., y, x] += 5
    assert (layer(nudged) - layer(maps))[..., 5 - y, 5 - x].abs().max() > 1e-4
    layer.carry.data.zero_()
    assert not (layer(nudged) - layer(maps))[..., 5 - y, 5 - x].any()


def test_the_shipped_sanet_sees_further_than_its_convolutions():
    patch = torch.randn(1, 1, 145, 145)
    nudged = patch.clone()
    nudged[..., :20, :] += 3
    for network, reaches in [(make_tracker("sanet").tracker.network, True), (Shared(recurrent=False), False)]:
        # Each channel is standardised, which alone would leave a row perfectly correlated with what it was.
        rows = torch.stack([network(patch), network(nudged)])[:, 0, :, 8]
        before, after = torch.nn.functional.layer_norm(rows, rows.shape[-1:])
        assert bool((after - before).abs().max() > 0.01) == reaches
