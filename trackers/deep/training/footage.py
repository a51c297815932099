"""What trackers are trained on: a few frames of each target, with its box in each."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from trackers.blocks.crops import crop
from trackers.contract import Floats, Image
from trackers.errors import InputError
from trackers.running.images import to_form
from trackers.tracks.track import Track

# A kept frame is a square of this many pixels and box sides around the target.
KEPT_SIDE, KEPT_SPAN = 320, 4
MOST_FRAMES, MOST_FRAMES_EACH = 8000, 48
# Frames are kept in short runs, so that even a long scan gives pairs that are close in time.
RUN = np.array([0, 3, 8, 20])
MOST_TARGETS = MOST_FRAMES // len(RUN)


class Example(NamedTuple):
    """One annotated target. `frames` is the whole scan from frame 0, and is read once."""

    frames: Iterable[Image]
    track: Track
    patient: str


class Footage(NamedTuple):
    """Gray frames, the target's x, y, w, h in each, and each one's number in its scan."""

    frames: Sequence[Image]
    boxes: Floats
    numbers: NDArray[np.int64]


def gather(examples: Sequence[Example], on_target: Callable[[], object] = lambda: None) -> list[Footage]:
    """Keeps at most MOST_FRAMES in all, so memory is bounded however long the scans are."""
    if not examples:
        raise InputError("there is no annotated target to train on")
    if len(examples) > MOST_TARGETS:
        raise InputError(f"{len(examples):,} targets are too many to train on; the limit is {MOST_TARGETS:,}")
    footage = []
    for example in examples:
        footage.append(_excerpt(example, min(MOST_FRAMES_EACH, MOST_FRAMES // len(examples))))
        on_target()
    return footage


def describe(examples: Sequence[Example], footage: Sequence[Footage]) -> str:
    frames, patients = (
        sum(len(target.frames) for target in footage),
        {example.patient for example in examples},
    )
    return f"annotated scans (patients: {len(patients):,}; targets: {len(footage):,}; frames: {frames:,})"


def _excerpt(example: Example, most: int) -> Footage:
    numbers = np.flatnonzero(example.track.visible)
    if not len(numbers):
        raise InputError(f"a target of patient {example.patient} has no box to train on")
    if len(numbers) > most:
        starts = np.linspace(0, len(numbers) - 1 - RUN[-1], most // len(RUN)).astype(int)
        numbers = numbers[np.unique((starts[:, None] + RUN).clip(0, len(numbers) - 1))]
    wanted, frames, boxes = set(numbers.tolist()), [], []
    for number, image in enumerate(example.frames):
        if number in wanted:
            corner, size = np.split(example.track.boxes[number], 2)
            extent = KEPT_SPAN * np.sqrt(size.prod())
            kept = crop(to_form(image, "gray"), corner + size / 2, (extent, extent), (KEPT_SIDE, KEPT_SIDE))
            frames.append(kept.round().astype(np.uint8))
            size = size * KEPT_SIDE / extent
            boxes.append([*(KEPT_SIDE - size) / 2, *size])
    if len(frames) < len(numbers):
        raise InputError(f"a track of patient {example.patient} is longer than its scan")
    return Footage(frames, np.array(boxes), numbers)
