"""C-COT, ECO and ECO-HC."""

import numpy as np
import pytest

from plugins.eco.convolution import ContinuousOperator
from plugins.eco.memory import MergingMemory, SampleMemory
from tests.plugins.scenes import miss
from tests.plugins.started import frame, sample_of, started
from trackers.blocks.series import add_series, from_grid, multiplicity, order_of, to_grid, value_at

FAMILY = ["ccot", "eco", "eco-hc"]
EFFICIENT = ["eco", "eco-hc"]


def random_sample(rng):
    return [from_grid(rng.standard_normal(shape, np.float32)) for shape in [(2, 3, 3), (1, 5, 5)]]


def loss(tracker):
    operator = tracker.operator
    error = operator.score(sample_of(tracker, frame())) - operator.label
    fit = (np.abs(error) ** 2 * multiplicity(order_of(error))).sum()
    spatial = sum(map(np.vdot, operator.filters, operator.penalise(operator.filters))).real
    return (
        fit + spatial + tracker.projection_penalty * sum(np.vdot(axes, axes) for axes in tracker.sampler.axes)
    )


@pytest.mark.parametrize("tracker_id", FAMILY)
def test_layers_of_different_resolutions_all_add_to_one_score(tracker_id):
    tracker = started(tracker_id)
    sample = sample_of(tracker, frame())
    assert len({layer.shape[1:] for layer in sample}) >= 2
    layers = zip(tracker.operator.filters, sample, strict=True)
    shares = [value_at((part * layer).sum(axis=0), (0, 0)) for part, layer in layers]
    assert min(shares) > 0.01
    assert tracker.update(frame()).confidence == pytest.approx(sum(shares), abs=0.01)


@pytest.mark.parametrize("tracker_id", FAMILY)
def test_finds_a_third_of_the_finest_cell(tracker_id):
    tracker = started(tracker_id)
    shift = 0.3 * tracker.target.window(tracker.window) / (2 * max(tracker.operator.orders))
    assert miss(tracker.update(frame(shift)), shift) < 0.5 * np.linalg.norm(shift)


def test_conjugate_gradients_equal_a_dense_least_squares_solve():
    rng = np.random.default_rng(0)
    samples = [random_sample(rng) for _ in range(3)]
    memory = SampleMemory(samples[0], 5, 0.3)
    for sample in samples[1:]:
        memory.add(sample)
    operator = ContinuousOperator(samples[0], (0.5, 0.4), (0.15, 0.15), 0.05)
    operator.train(memory, 200)

    def residuals(unknowns):
        grids = [unknowns[:18].reshape(2, 3, 3), unknowns[18:].reshape(1, 5, 5)]
        rows = [grid * np.sqrt(w / w.size) for grid, w in zip(grids, operator.squared_penalties, strict=True)]
        for weight, sample in zip([0.49, 0.21, 0.3], samples, strict=True):
            score = add_series([(from_grid(g) * x).sum(axis=0) for g, x in zip(grids, sample, strict=True)])
            rows.append(np.sqrt(weight / 25) * to_grid(score - operator.label))
        return np.concatenate([row.ravel() for row in rows])

    offset = residuals(np.zeros(43))
    matrix = np.column_stack([residuals(unit) - offset for unit in np.eye(43)])
    dense = np.linalg.lstsq(matrix, -offset)[0]
    found = np.concatenate([to_grid(part).ravel() for part in operator.filters])
    assert found == pytest.approx(dense, abs=2e-3 * np.abs(dense).max())


@pytest.mark.parametrize("tracker_id", FAMILY)
def test_the_spatial_penalty_keeps_the_filter_on_the_target(tracker_id):
    def share_outside(tracker):
        energy = np.square(to_grid(max(tracker.operator.filters, key=order_of))).sum(axis=0)
        near = np.abs(np.fft.fftfreq(len(energy))) <= 0.5 / tracker.window
        return 1 - energy[np.outer(near, near)].sum() / energy.sum()

    assert share_outside(started(tracker_id)) < share_outside(started(tracker_id, edge_penalty=1e-4)) / 2


@pytest.mark.parametrize("tracker_id", EFFICIENT)
def test_learning_the_projection_beats_pca_alone(tracker_id):
    joint = started(tracker_id)
    pca = started(tracker_id, joint_steps=0, first_steps=joint.first_steps * (1 + joint.joint_steps))
    assert all(kept < channels for channels, kept in (axes.shape for axes in joint.sampler.axes))
    assert loss(joint) < 0.9 * loss(pca)


def test_a_rare_look_survives_near_duplicates_only_in_a_memory_that_merges():
    rng = np.random.default_rng(1)
    common, rare = random_sample(rng), random_sample(rng)

    def holds_rare(memory):
        memory.add(rare)
        for _ in range(200):
            memory.add([x + 0.01 * noise for x, noise in zip(common, random_sample(rng), strict=True)])
        assert memory.weights.sum() == pytest.approx(1)
        assert np.count_nonzero(memory.weights) == memory.capacity
        first_channel = [np.zeros_like(layer) for layer in rare]
        first_channel[0][0] = 1
        return any(
            np.allclose(slot, rare[0][0]) for slot in memory.scores(first_channel)[0][memory.weights > 0]
        )

    assert holds_rare(MergingMemory(common, 110, 0.009))
    assert not holds_rare(SampleMemory(common, 110, 0.009))


def test_merging_keeps_the_weighted_mean_of_all_samples():
    rng = np.random.default_rng(2)
    mean = random_sample(rng)
    memory = MergingMemory(mean, 8, 0.05)
    for _ in range(12):
        sample = random_sample(rng)
        memory.add(sample)
        mean = [old + 0.05 * (new - old) for old, new in zip(mean, sample, strict=True)]
    ones = [np.ones((len(memory.weights), *layer.shape[1:]), np.complex64) for layer in mean]
    for found, expected in zip(memory.correlate(ones), mean, strict=True):
        assert found.conj() == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(("tracker_id", "merges"), [("ccot", False), ("eco", True), ("eco-hc", True)])
def test_eco_merges_samples_and_trains_seldom_where_ccot_does_neither(tracker_id, merges):
    tracker = started(tracker_id, samples=4)
    trained = []
    for index in range(7):
        before = tracker.operator.filters[0]
        tracker.update(frame((index, 0), zoom=1.05))
        trained.append(not np.array_equal(before, tracker.operator.filters[0]))
    assert trained == ([False] * 5 + [True, False] if merges else [True] * 7)
    second_heaviest = np.sort(tracker.memory.weights)[-2]
    assert (second_heaviest > 1.5 * tracker.rate) == merges


@pytest.mark.parametrize("tracker_id", FAMILY)
@pytest.mark.parametrize("zoom", [0.92, 1.08])
def test_the_size_follows_a_zoom(tracker_id, zoom):
    tracker = started(tracker_id)
    for _ in range(12):
        tracker.update(frame(zoom=zoom))
    assert 0.15 < np.log(tracker.target.scale) / np.log(zoom) < 1.2
