import numpy as np
import pytest

from trackers.blocks.peaks import find_peak


def test_the_top_of_a_paraboloid_is_found_exactly():
    ys, xs = np.mgrid[:9, :12].astype(np.float32)
    peak = find_peak(2 - 0.1 * (xs - 7.3) ** 2 - 0.3 * (ys - 2.6) ** 2)
    assert [*peak.shift, peak.height] == pytest.approx([7.3 - 5.5, 2.6 - 4, 2], abs=1e-5)


def test_a_flat_map_means_no_move():
    assert list(find_peak(np.ones((4, 5), np.float32)).shift) == [0, 0]


def test_a_peak_in_a_corner_stays_on_the_map():
    assert list(find_peak(np.arange(15, dtype=np.float32).reshape(3, 5)).shift) == [2, 1]
