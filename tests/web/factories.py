"""Small real rows: scans with stored frames, references, users and their clients."""

import itertools

import numpy as np
from rest_framework.test import APIClient

from trackers.running.discovery import find_installed
from trackers.scans.scan import Frame, Scan
from trackers.tracks.track import Origin, Track
from ustrack_web.accounts.services import create_user
from ustrack_web.annotations.references import approve
from ustrack_web.runs.benchmarks import create_benchmark
from ustrack_web.runs.entries import configure, enter
from ustrack_web.runs.tasks import run_batch
from ustrack_web.studies.models import Study
from ustrack_web.studies.services import add_target, patient_named, storing_frames

FRAMES = 6
numbers = itertools.count(1)


class Speckle(Scan):
    name = "speckle"

    def decode(self):
        texture = np.random.default_rng(0).integers(0, 255, (48, 64), np.uint8)
        return (Frame(np.roll(texture, index, axis=1), index / 20) for index in range(FRAMES))


def study():
    return Study.objects.create(name=f"study-{next(numbers)}")


def user(role, *studies):
    person = create_user(f"{role}-{next(numbers)}", role)
    person.studies.set(studies)
    return person


def client(role, *studies):
    signed_in = APIClient()
    signed_in.user = user(role, *studies)
    signed_in.force_login(signed_in.user)
    return signed_in


def truth(speed=1.0, x=10.0):
    boxes = np.array([[x + speed * index, 12, 20, 16] for index in range(FRAMES)])
    return Track.from_boxes(boxes, Origin.DRAWN)


def target(study, patient=None, hidden=False, structure="median nerve", approved=True):
    with storing_frames(Speckle()) as scan:
        scan.patient = patient_named(study, patient or f"patient-{next(numbers)}", hidden)
        scan.name = f"clip-{next(numbers)}"
        scan.save()
    made = add_target(scan, structure)
    if approved:
        approve(made, truth(), by=None)
    return made


def entered(study, *trackers, owner=None):
    """A benchmark of the study, with these trackers entered but not yet run."""
    owner = owner or user("administrator")
    benchmark = create_benchmark(owner, f"benchmark-{next(numbers)}", [study])
    enter(benchmark, [configure(find_installed(tracker), {}) for tracker in trackers], owner)
    return benchmark


def do_runs():
    """What a worker does on a message, here in the test's transaction."""
    run_batch.run(0)
