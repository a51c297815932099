"""Puts the labels of a scatter plot where they cover each other least."""

from collections.abc import Sequence

import numpy as np

from trackers.contract import Floats

# As shares of a plot of the usual size.
LETTER, LINE, GAP = 0.0135, 0.04, 0.012
# Plotly's positions, the most natural first, with the way that each shifts the label.
POSITIONS = {
    "top center": (0, 1),
    "middle right": (1, 0),
    "middle left": (-1, 0),
    "bottom center": (0, -1),
    "top right": (1, 1),
    "top left": (-1, 1),
    "bottom right": (1, -1),
    "bottom left": (-1, -1),
}


def place_labels(points: Floats, letters: Sequence[int], size: float = 1) -> list[str]:
    """`points` is (labels, 2), in shares of the width and height of a plot `size` times the usual."""
    halves, gap = np.array([[count * LETTER / 2, LINE / 2] for count in letters]) / size, GAP / size
    ways = np.array(list(POSITIONS.values()))
    # What a label must avoid: the other labels, which have no size until they are placed, and the marks.
    centres, sizes = np.vstack([points, points]), np.vstack([0 * halves, np.full(points.shape, gap)])
    chosen = [0] * len(points)
    # The second round lets early labels give way to later ones.
    for index in [*range(len(points))] * 2:
        half, sizes[index] = halves[index], 0
        options = points[index] + ways * (half + gap)
        inside = _shared(options, half, np.array([[0.5, 0.5]]), np.array([[0.5, 0.5]]))
        chosen[index] = int((_shared(options, half, centres, sizes) - inside).round(9).argmin())
        centres[index], sizes[index] = options[chosen[index]], half
    return [list(POSITIONS)[choice] for choice in chosen]


def _shared(options: Floats, half: Floats, centres: Floats, halves: Floats) -> Floats:
    """For each option, the area that it shares with all those rectangles."""
    far = np.minimum(options[:, None] + half, centres + halves)
    return np.asarray(
        (far - np.maximum(options[:, None] - half, centres - halves)).clip(0).prod(axis=2).sum(axis=1)
    )
