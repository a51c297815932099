import numpy as np
import pytest

from trackers.blocks.series import (
    add_series,
    cubic_spectrum,
    find_tops,
    frequencies,
    gaussian_series,
    to_series,
    value_at,
)
from trackers.blocks.windows import offsets


def wave(x, y):
    return np.cos(7 * x + 3 * y + 1) + np.sin(5 * y)


def wave_map(cells):
    places = offsets(cells) / cells
    return wave(places, places[:, None])[None].astype(np.float32)


def moved(series, x, y):
    cycles = frequencies(series.shape[-1] - 1)
    return series * np.exp(-2j * np.pi * (cycles[:, None] * y + cycles[: series.shape[-1]] * x))


def test_the_cubic_kernel_has_its_known_spectrum():
    assert cubic_spectrum(np.array([0, 0.002, 0.25, -0.25, 1])) == pytest.approx(
        [1, 1, 0.98553, 0.98553, 0], abs=1e-4
    )


@pytest.mark.parametrize("cells", [16, 25, 40])
@pytest.mark.parametrize(("shift", "span"), [((0, 0), 1), ((0.08, -0.05), 0.8)])
def test_any_resolution_gives_the_same_windowed_function(cells, shift, span):
    series = to_series(wave_map(cells), 6, shift, span)[0]
    for x, y in (0, 0), (0.13, -0.21):
        hann = (np.cos(np.pi * x) * np.cos(np.pi * y)) ** 2
        expected = hann * wave(shift[0] + span * x, shift[1] + span * y)
        assert value_at(series, (x, y)) == pytest.approx(expected, abs=0.03)


def test_many_windows_at_once_equal_each_alone():
    values = np.random.default_rng(0).standard_normal((3, 12, 12), np.float32)
    shifts, spans = np.array([[0, 0.1], [-0.2, 0]]), np.array([0.9, 1.1])
    alone = [to_series(values, 5, shift, span) for shift, span in zip(shifts, spans, strict=True)]
    assert to_series(values, 5, shifts, spans) == pytest.approx(np.array(alone), abs=1e-6)


def test_newton_finds_the_top_of_a_sum_of_two_orders():
    places = np.array([[0.1234, -0.0567], [-0.31, 0.2]])
    bells = gaussian_series(12, (0.06, 0.08)), gaussian_series(5, (0.15, 0.15))
    positions, heights = find_tops(np.array([add_series([moved(b, *at) for b in bells]) for at in places]))
    assert positions == pytest.approx(places, abs=1e-5)
    assert heights == pytest.approx(2, abs=1e-3)


def test_a_flat_series_peaks_in_the_middle():
    positions, heights = find_tops(np.zeros((1, 7, 4), np.complex64))
    assert (positions.tolist(), heights.tolist()) == ([[0, 0]], [0])
