"""The assist's work, on the interactive queue."""

import time
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from copy import deepcopy
from functools import cache
from itertools import count

import cv2
import numpy as np

from trackers.contract import Box, Image, Prediction
from trackers.running.child.answers import read_answer
from trackers.running.images import to_form
from trackers.running.local import LocalTracker, make_tracker
from trackers.running.read_ahead import read_ahead
from trackers.tracks.fill import ASSISTANT, Filler
from trackers.tracks.marks import Mark
from ustrack_web.annotations.models import Assist
from ustrack_web.jobs.lease import Lease
from ustrack_web.studies.files import frames_of

SHARE_SECONDS = 0.1
# Beyond this, writing all the marks so far again and again would cost more than tracking.
MOST_SHARED = 1000


@cache
def unused_tracker() -> LocalTracker:
    """Our own code, so it runs in the worker: a child would wait for the processor twice in every frame."""
    cv2.setNumThreads(1)
    return make_tracker(ASSISTANT)


def follow(images: Iterable[Image], box: Box) -> Generator[Prediction | None, None, None]:
    tracker = deepcopy(unused_tracker())
    for index, image in enumerate(images):
        if index == 0:
            tracker.init(image, box)
            yield Prediction(box, 1.0)
        else:
            numbers = read_answer(tracker.update(image))
            yield Prediction(Box(*numbers[:4]), numbers[4]) if numbers else None


def warm_up() -> None:
    list(follow([np.zeros((64, 64), np.uint8)] * 2, Box(16, 16, 32, 32)))


def assist(lease: Lease[Assist]) -> None:
    job, scan = lease.job, lease.job.target.scan
    ends = [Box(*box) if box else None for box in (job.first_box, job.last_box)]
    steps, done = (job.last - job.first + 1) * (2 - ends.count(None)), count(1)
    store = frames_of(scan)

    def follow_reporting(images: Iterable[Image], box: Box) -> Generator[Prediction | None, None, None]:
        for prediction in follow(images, box):
            lease.report(next(done) / steps)
            yield prediction

    def gray_images(start: int, stop: int) -> Iterator[Image]:
        return read_ahead(to_form(image, "gray") for image in store.images(start, stop))

    filler = Filler(follow_reporting, gray_images, scan.width, scan.height, ASSISTANT)
    row = Assist.objects.filter(pk=job.pk)
    marks: list[Mark] = []
    shared_at = time.monotonic()
    with closing(filler.stretch(job.first, job.last, *ends)) as answers:
        for mark in answers:
            marks.append(mark)
            is_due = time.monotonic() - shared_at > SHARE_SECONDS
            if is_due and not job.last_box and len(marks) <= MOST_SHARED:
                row.filter(lease=lease.token).update(marks=marks)
                shared_at = time.monotonic()
    with lease.finishing():
        row.update(marks=marks)
