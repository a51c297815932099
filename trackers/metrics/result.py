"""What one run of a tracker on one target left behind."""

from dataclasses import dataclass

import numpy as np

from trackers.contract import Floats


@dataclass(frozen=True, eq=False)
class RunResult:
    """Every array has a row for each frame of the whole scan.

    `boxes` is (frames, 4), NaN before the start and where the tracker said "not visible".
    `confidences` is NaN where the tracker gave none. `seconds` has `init` on the start frame
    and NaN where the tracker did not run. A run with an `error` has failed; that is one line,
    safe to show, naming the frame and the cause. `peak_memory` is in bytes, and
    `model_bytes` is the size of the weights that the tracker loaded.
    """

    boxes: Floats
    confidences: Floats
    seconds: Floats
    error: str = ""
    log: str = ""
    peak_memory: int | None = None
    hardware: str = ""
    model_bytes: int | None = None

    @classmethod
    def from_boxes(cls, boxes: Floats) -> "RunResult":
        """A run of which only the boxes are known."""
        return cls(boxes, np.full(len(boxes), np.nan), np.full(len(boxes), np.nan))

    @classmethod
    def failure(cls, frames: int, error: str) -> "RunResult":
        return cls(np.full((frames, 4), np.nan), np.full(frames, np.nan), np.full(frames, np.nan), error)

    @property
    def failed(self) -> bool:
        return bool(self.error)
