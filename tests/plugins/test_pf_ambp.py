import numpy as np
import pytest

from plugins.pf_ambp.patterns import adaptive_thresholds, binary_patterns, histograms
from tests.plugins.scenes import blank
from tests.plugins.started import frame, started


def codes(image, widest=7):
    return binary_patterns(image, adaptive_thresholds(image, widest))


def test_thresholds_equal_a_plain_adaptive_median():
    image = np.random.default_rng(0).choice(np.array([0, 0, 0, 90, 140, 255, 255], np.uint8), (20, 20))
    found, sides_used = adaptive_thresholds(image, 7), set()
    for row, column in np.ndindex(14, 14):
        pixel = image[row + 3, column + 3]
        for reach in 1, 2, 3:
            window = image[row + 3 - reach : row + 4 + reach, column + 3 - reach : column + 4 + reach]
            expected = np.median(window)
            if window.min() < expected < window.max():
                expected = pixel if window.min() < pixel < window.max() else expected
                break
        sides_used.add(reach)
        assert found[row + 3, column + 3] == expected
    assert sides_used == {1, 2, 3}


def test_codes_survive_an_increasing_map_of_gray_levels():
    image = frame() // 4
    assert np.array_equal(codes(image), codes(image + (image.astype(int) ** 2 // 25).astype(np.uint8)))


def test_impulse_noise_moves_the_histogram_less_than_that_of_plain_binary_patterns():
    clean = frame()[:200, :200]
    draws = np.random.default_rng(0).random(clean.shape)
    noisy = np.where(draws < 0.05, 0, np.where(draws > 0.95, 255, clean)).astype(np.uint8)

    def squared_distance(describe):
        return 1 - np.sqrt(histograms(np.array([describe(clean), describe(noisy)]), 1).prod(axis=0)).sum()

    assert squared_distance(codes) < 0.8 * squared_distance(lambda image: binary_patterns(image, image))


def test_the_tracker_describes_its_target_by_adaptive_patterns():
    # With a plain pattern, every peak would have the code 0; the median stands in for such a pixel.
    model = started("pf-ambp").model.reshape(-1, 256).sum(axis=0)
    assert model.sum() == pytest.approx(1)
    assert model[0] == 0


def test_the_kalman_filter_carries_the_box_through_a_blank_frame():
    tracker = started("pf-ambp")
    for index in range(1, 13):
        before = tracker.update(frame((3 * index, 0)))
    coasting = tracker.update(blank())
    assert coasting.box.x - before.box.x == pytest.approx(3, abs=1.5)
    assert coasting.confidence < before.confidence / 2
