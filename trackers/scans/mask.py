"""Which pixels of a scan stay, and the scan with all others black."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from trackers.scans.scan import Frame, Scan, gray_if_colourless


class Mask(NamedTuple):
    """A pixel stays if its centre is inside the outline and under no cover. Coordinates are as for boxes."""

    outline: Sequence[Sequence[float]]
    """A polygon's corners, as x, y."""
    covers: Sequence[Sequence[float]] = ()
    """Boxes, as x, y, w, h."""

    @classmethod
    def whole(cls, width: int, height: int) -> "Mask":
        return cls([(0, 0), (width, 0), (width, height), (0, height)])

    def kept(self, width: int, height: int) -> NDArray[np.bool_]:
        xs, ys = np.arange(width) + 0.5, np.arange(height) + 0.5
        # Along a row, each edge that is crossed leads in or out.
        crossings = np.zeros((height, width + 1), bool)
        for (x0, y0), (x1, y1) in zip(self.outline, [*self.outline[1:], self.outline[0]], strict=True):
            rows = np.flatnonzero((y0 <= ys) != (y1 <= ys))
            crossings[rows, np.searchsorted(xs, x0 + (ys[rows] - y0) / (y1 - y0) * (x1 - x0))] ^= True
        kept = np.logical_xor.accumulate(crossings, axis=1)[:, :width]
        for x, y, w, h in self.covers:
            kept[slice(*np.searchsorted(ys, [y, y + h])), slice(*np.searchsorted(xs, [x, x + w]))] = False
        return kept


class MaskedScan(Scan):
    def __init__(self, scan: Scan, mask: Mask) -> None:
        self.scan, self.mask = scan, mask
        self.name, self.expected_frames = scan.name, scan.expected_frames
        self.mm_per_px, self.pixel_aspect = scan.mm_per_px, scan.pixel_aspect

    def decode(self) -> Iterator[Frame]:
        gray = colour = None
        for image, time in self.scan.frames():
            if gray is None or colour is None:
                gray = self.mask.kept(image.shape[1], image.shape[0]) * np.uint8(255)
                colour = np.dstack([gray] * 3)
            # Often the only colour was in the scanner's own graphics.
            yield Frame(gray_if_colourless(image & (gray if image.ndim == 2 else colour)), time)
