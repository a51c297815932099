"""Guided fill: boxes for the frames beside keyframes, from a tracker run forward and backward."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass

import numpy as np

from trackers.contract import Box, Image, Prediction
from trackers.running.runner import Runner
from trackers.running.spec import TrackerSpec
from trackers.tracks.blend import Path, blend
from trackers.tracks.marks import Mark
from trackers.tracks.spool import Spool

ASSISTANT = "sono"

Follow = Callable[[Iterable[Image], Box], Generator[Prediction | None, None, None]]
"""Runs a new tracker: an answer for each image, the first being the box that it was given."""


def follow_with(
    runner: Runner, spec: TrackerSpec, parameters: Mapping[str, object] = {}, seed: int = 0
) -> Follow:
    def follow(images: Iterable[Image], box: Box) -> Generator[Prediction | None, None, None]:
        with closing(runner.follow(spec, images, box, parameters=parameters, seed=seed)) as answers:
            yield from (prediction for prediction, _ in answers)

    return follow


@dataclass(frozen=True)
class Filler:
    """`images(start, stop)` gives those frames of a scan; `tracker` is the id that marks will name."""

    follow: Follow
    images: Callable[[int, int], Iterable[Image]]
    width: int
    height: int
    tracker: str

    def between(self, keyframes: Mapping[int, Box | None]) -> Iterator[Mark]:
        """Marks from the first keyframe to the last. None starts an absence, which the next keyframe ends."""
        frames = sorted(keyframes)
        for frame, following in zip(frames, [*frames[1:], frames[-1]], strict=True):
            box = keyframes[frame]
            if box is None:
                yield Mark(frame=frame, label="absent", origin="drawn")
                for absent in range(frame + 1, following):
                    yield Mark(frame=absent, label="absent", origin="interpolated")
                continue
            yield Mark(frame=frame, label="visible", origin="drawn", box=list(box))
            if following > frame + 1:
                last_box = keyframes[following]
                yield from self.stretch(frame, following if last_box else following - 1, box, last_box)

    def stretch(
        self, first: int, last: int, first_box: Box | None, last_box: Box | None
    ) -> Generator[Mark, None, None]:
        """Marks for the frames from `first` to `last` whose box is not given.

        From one box alone, they come as they are tracked, and are unlabelled where the tracker is lost.
        """
        images = self.images(first, last + 1)
        with closing(Spool()) as spool:
            if first_box and last_box:
                forward = _path(list(self.follow(spool.recording(images), first_box)))
                boxes, doubts = blend(forward, _path(list(self.follow(spool.backward(), last_box))[::-1]))
                for index in range(1, last - first):
                    yield self._mark(first + index, Box(*boxes[index].tolist()), float(doubts[index]))
            elif first_box:
                yield from self._carried(range(first, last + 1), images, first_box)
            elif last_box:
                deque(spool.recording(images), maxlen=0)
                yield from self._carried(range(last, first - 1, -1), spool.backward(), last_box)

    def _carried(self, frames: range, images: Iterable[Image], box: Box) -> Iterator[Mark]:
        with closing(self.follow(images, box)) as answers:
            next(answers)
            for frame, answer in zip(frames[1:], answers, strict=True):
                if answer is None:
                    yield Mark(frame=frame, label="unlabelled")
                else:
                    # Squared, to rank with the doubts of `blend`: a middling confidence is usual.
                    yield self._mark(frame, answer.box, (1 - answer.confidence) ** 2)

    def _mark(self, frame: int, box: Box, doubt: float) -> Mark:
        x, y = min(max(box.x, 0), self.width - 1), min(max(box.y, 0), self.height - 1)
        right, bottom = min(box.x + box.w, self.width), min(box.y + box.h, self.height)
        return Mark(
            frame=frame,
            label="visible",
            origin="assisted",
            box=[round(side, 2) for side in (x, y, max(right - x, 1), max(bottom - y, 1))],
            assisted_by=[self.tracker],
            doubt=round(min(max(doubt, 0), 1), 3),
        )


def _path(answers: list[Prediction | None]) -> Path:
    rows = np.array(
        [[*answer.box, answer.confidence] if answer else [np.nan] * 4 + [0] for answer in answers]
    )
    return Path(rows[:, :4], rows[:, 4])
