"""The reference and trackers' boxes on one scan, ready to be drawn over its frames."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from trackers.contract import Floats
from trackers.metrics.per_frame import overlaps
from trackers.metrics.result import RunResult
from trackers.report.styles import DASHES, REFERENCE_COLOUR, colour_on_frames, line_style
from trackers.tracks.track import Track

STRIP_FRAMES = 5


class Outline(NamedTuple):
    """`boxes` is NaN where there is none, and `iou` where the frame is not scored."""

    name: str
    colour: str
    dash: Sequence[int]
    boxes: Floats
    iou: Floats

    @property
    def worst_frame(self) -> int:
        """Of equally bad frames the first, which is where a lost tracker went astray."""
        return int(np.nanargmin(self.iou))


def reference_outline(truth: Track) -> Outline:
    boxes = np.where(truth.visible[:, None], truth.boxes, np.nan)
    return Outline("reference", REFERENCE_COLOUR, (), boxes, np.where(truth.visible, 1.0, np.nan))


@np.errstate(over="ignore", invalid="ignore")
def tracker_outline(name: str, result: RunResult, truth: Track) -> Outline:
    """A failed run keeps the boxes that it gave, so that its worst frame shows where it stopped."""
    boxes = result.boxes.astype(float)
    boxes[: truth.start], boxes[truth.start] = np.nan, truth.boxes[truth.start]
    iou = np.where(truth.visible, overlaps(boxes, truth.boxes), np.nan)
    return Outline(name, colour_on_frames(name), DASHES[line_style(name)["dash"]], boxes, iou)


def strip_frames(truth: Track, including: int) -> list[int]:
    """Spread evenly from the start to the end, with the nearest one moved to `including`."""
    frames = np.linspace(truth.start, len(truth) - 1, STRIP_FRAMES).round().astype(int)
    frames[abs(frames - including).argmin()] = including
    return sorted(set(frames.tolist()))
