"""The assist's work, on the interactive queue."""

import time
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from functools import cache
from queue import Empty, LifoQueue

import numpy as np

from trackers.contract import Box, Image, Prediction
from trackers.running.discovery import find_installed
from trackers.running.read_ahead import read_ahead
from trackers.running.runner import Runner
from trackers.running.spec import TrackerSpec
from trackers.tracks.fill import ASSISTANT, Filler, Follow, follow_with
from trackers.tracks.marks import Mark
from ustrack_web.annotations.models import Assist
from ustrack_web.jobs.lease import Lease
from ustrack_web.studies.files import frames_of

SHARE_SECONDS = 0.1
# Beyond this, writing all the marks so far again and again would cost more than tracking.
MOST_SHARED = 1000

idle_runners: LifoQueue[Runner] = LifoQueue()


@cache
def assistant() -> TrackerSpec:
    return find_installed(ASSISTANT)


@contextmanager
def warm_follow(lease: Lease[Assist] | None = None, steps: int = 1) -> Iterator[Follow]:
    """Runners outlive jobs, since starting one takes longer than filling a stretch."""
    try:
        runner = idle_runners.get_nowait()
    except Empty:
        runner = Runner()
    done = 0

    def follow(images: Iterable[Image], box: Box) -> Generator[Prediction | None, None, None]:
        nonlocal done
        with closing(follow_with(runner, assistant())(images, box)) as answers:
            for prediction in answers:
                done += 1
                if lease:
                    lease.report(done / steps)
                yield prediction

    try:
        yield follow
    finally:
        idle_runners.put(runner)


def warm_up() -> None:
    with warm_follow() as follow:
        list(follow([np.zeros((64, 64), np.uint8)], Box(16, 16, 32, 32)))


def assist(lease: Lease[Assist]) -> None:
    job, scan = lease.job, lease.job.target.scan
    ends = [Box(*box) if box else None for box in (job.first_box, job.last_box)]
    row = Assist.objects.filter(pk=job.pk)
    store = frames_of(scan)
    marks: list[Mark] = []
    with warm_follow(lease, steps=(job.last - job.first + 1) * (2 - ends.count(None))) as follow:
        filler = Filler(
            follow,
            lambda start, stop: read_ahead(store.images(start, stop)),
            scan.width,
            scan.height,
            ASSISTANT,
        )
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
