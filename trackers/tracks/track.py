"""A target's annotation, frame by frame."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from trackers.contract import Floats
from trackers.errors import InputError


# References are stored with these numbers, so a value is never changed or reused.
class Label(IntEnum):
    UNLABELLED = 0
    VISIBLE = 1
    ABSENT = 2


class Origin(IntEnum):
    NONE = 0
    DRAWN = 1
    INTERPOLATED = 2
    ASSISTED = 3
    IMPORTED = 4


@dataclass(frozen=True, eq=False)
class Track:
    """`boxes` is (frames, 4) and NaN unless visible; `labels` and `origins` have one value a frame."""

    boxes: Floats
    labels: NDArray[np.uint8]
    origins: NDArray[np.uint8]

    @classmethod
    def unlabelled(cls, frames: int) -> "Track":
        return cls(np.full((frames, 4), np.nan), np.zeros(frames, np.uint8), np.zeros(frames, np.uint8))

    @classmethod
    def from_boxes(cls, boxes: Floats, origin: Origin) -> "Track":
        """A fully labelled track, absent where a row is NaN."""
        labels = np.where(np.isnan(boxes).any(axis=1), Label.ABSENT.value, Label.VISIBLE.value)
        return cls(boxes, labels.astype(np.uint8), np.full(len(boxes), int(origin), np.uint8))

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def visible(self) -> NDArray[np.bool_]:
        return np.equal(self.labels, Label.VISIBLE.value)

    @property
    def start(self) -> int:
        """The first visible frame, where every run begins."""
        visible = self.visible
        if not visible.any():
            raise InputError("no frame has a box")
        return int(visible.argmax())
