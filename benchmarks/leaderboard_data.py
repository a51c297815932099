"""Fills the install in USTRACK_HOME for benchmarks.leaderboard: TRACKERS scored on SCANS, one a patient."""

import sys

import numpy as np
from django.db import transaction

import ustrack_web.commands  # noqa: F401 (it sets Django up)
from trackers.contract import Box
from trackers.metrics.result import RunResult
from trackers.metrics.score import Score as Scored
from trackers.metrics.score import score_runs
from trackers.tracks.track import Origin, Track
from ustrack_web.accounts.services import first_administrator
from ustrack_web.annotations.models import Reference, format_start
from ustrack_web.arrays import pack
from ustrack_web.jobs.models import Status
from ustrack_web.runs.benchmarks import create_benchmark
from ustrack_web.runs.models import Configuration, Result, Run, Score
from ustrack_web.studies.models import Patient, Scan, Structure, Study, Target
from ustrack_web.submissions.models import TrackerVersion

FRAMES = 100
BOX = Box(200, 150, 80, 50)


@transaction.atomic
def main(trackers: int, count: int) -> None:
    """Leaderboards read no frames, so the scans have none. The trackers drift at random, each at its pace."""
    rng, owner = np.random.default_rng(0), first_administrator()
    study, structures = Study.objects.create(name="large"), list(Structure.objects.all()[:3])
    truth = Track.from_boxes(np.tile(np.array(BOX, float), (FRAMES, 1)), Origin.DRAWN)
    patients = Patient.objects.bulk_create(
        Patient(study=study, pseudonym=f"p{each}") for each in range(count)
    )
    scans = Scan.objects.bulk_create(
        Scan(
            patient=each,
            name=str(each),
            frames=FRAMES,
            width=640,
            height=480,
            fps=20,
            scanner=f"s{each.pk % 4}",
        )
        for each in patients
    )
    targets = Target.objects.bulk_create(
        Target(scan=scan, structure=structures[scan.pk % 3], name=scan.name, approved=True) for scan in scans
    )
    arrays, start = pack(boxes=truth.boxes, labels=truth.labels, origins=truth.origins), format_start(0, BOX)
    references = Reference.objects.bulk_create(
        Reference(target=target, number=1, arrays=arrays, start=start) for target in targets
    )
    benchmark = create_benchmark(owner, "large", [study])
    for number in range(trackers):
        version = TrackerVersion.objects.create(tracker=f"tracker-{number}", digest=str(number))
        configuration = Configuration.objects.create(version=version, parameters={}, name=version.tracker)
        benchmark.entries.create(configuration=configuration, seeds=[0], owner=owner)
        drifts = rng.normal(0, rng.uniform(0.3, 2), (count, FRAMES, 4)).cumsum(axis=1) * [1, 1, 0, 0]
        seconds = np.full(FRAMES, rng.uniform(0.001, 0.5))
        results = [RunResult(truth.boxes + drift, np.ones(FRAMES), seconds) for drift in drifts]
        runs = Run.objects.bulk_create(
            Run(configuration=configuration, seed=0, target=target, start=start, status=Status.DONE)
            for target in targets
        )
        # One run's arrays stand in for all: only their size matters here.
        stored = pack(boxes=results[0].boxes, confidences=results[0].confidences, seconds=seconds)
        Result.objects.bulk_create(Result(run=run, hardware="one CPU", arrays=stored) for run in runs)
        Score.objects.bulk_create(
            Score(run=run, reference=reference, values=Scored(vector).to_bytes())
            for run, reference, vector in zip(runs, references, score_runs(truth, results), strict=True)
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
