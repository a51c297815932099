import numpy as np
import pytest

from trackers.blocks.fourier import LinearFilter, to_spectrum
from trackers.blocks.peaks import find_peak
from trackers.blocks.windows import gaussian_label, hann_window


def features(seed, shape):
    return np.random.default_rng(seed).standard_normal((3, *shape), np.float32)


def learn(sample, ridge=0.01):
    shape = sample.shape[1:]
    return LinearFilter.learn(to_spectrum(sample), to_spectrum(gaussian_label(shape, 1.5)), shape, ridge)


@pytest.mark.parametrize("shape", [(6, 7), (5, 8)])
def test_the_filter_equals_a_dense_ridge_regression_over_all_shifts(shape):
    def shifts(sample):
        return np.array([np.roll(sample, (-y, -x), (1, 2)).ravel() for y, x in np.ndindex(shape)], float)

    sample, search, ridge = features(0, shape), features(1, shape), 0.5
    rows = shifts(sample)
    gram = rows.T @ rows + ridge * len(rows) * np.eye(rows.shape[1])
    weights = np.linalg.solve(gram, rows.T @ gaussian_label(shape, 1.5).ravel())
    response = learn(sample, ridge).respond(to_spectrum(search))
    assert response.ravel() == pytest.approx(shifts(search) @ weights, abs=1e-5)


@pytest.mark.parametrize("shape", [(16, 21), (17, 20)])
def test_each_of_a_stack_of_samples_peaks_at_its_shift(shape):
    sample = features(0, shape)
    stack = np.stack([sample, np.roll(sample, (-2, 3), (1, 2))])
    still, moved = (find_peak(response) for response in learn(sample).respond(to_spectrum(stack)))
    assert [*still.shift, *moved.shift] == pytest.approx([0, 0, 3, -2], abs=0.02)


def test_a_blend_answers_to_each_look_by_its_share():
    old, new = features(0, (32, 32)), features(1, (32, 32))
    blended = learn(old).blend(learn(new), 0.25)
    heights = [find_peak(blended.respond(to_spectrum(look))).height for look in (old, new)]
    assert heights == pytest.approx([0.75, 0.25], abs=0.12)


def test_the_window_is_symmetric_and_fades_to_its_edges():
    window = hann_window((9, 20))
    assert window == pytest.approx(window[::-1, ::-1])
    assert window[4, 9] > 0.99
    assert max(window[0].max(), window[:, 0].max()) < 0.04


def test_a_label_takes_its_widths_as_x_then_y():
    label = gaussian_label((9, 11), (3, 1))
    assert [label[4, 5], label[4, 8], label[5, 5]] == pytest.approx(np.exp([0, -0.5, -0.5]))
