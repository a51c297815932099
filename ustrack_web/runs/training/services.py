"""Which trackers and patients may be trained with, and the job itself."""

import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from django.db import transaction
from django.db.models import Q, QuerySet

from trackers.contract import Image
from trackers.deep.training.background import fine_tune
from trackers.deep.training.footage import Example
from trackers.deep.training.record import check_trainable, is_trainable
from trackers.errors import InputError
from trackers.running.discovery import find_installed, list_trackers
from ustrack_web.accounts.models import User
from ustrack_web.annotations.models import Reference
from ustrack_web.home import SCRATCH
from ustrack_web.jobs import services as jobs
from ustrack_web.jobs.lease import Lease
from ustrack_web.runs.models import Training
from ustrack_web.studies.files import frames_of
from ustrack_web.studies.models import Patient, Scan, Study
from ustrack_web.submissions.models import TrackerVersion
from ustrack_web.submissions.services import register_plugin

NOTHING_TO_LEARN_FROM = "No open patient among these has a reference, and hidden ones are never trained on."


def trainable_trackers() -> list[str]:
    """Installed ones only: training runs a plugin's code unconfined."""
    return [spec.id for spec in list_trackers() if spec.available and is_trainable(spec)]


def visible_trainings(user: User) -> QuerySet[Training]:
    trainings = Training.objects.select_related("study", "owner", "version__submission")
    return trainings if user.administers else trainings.filter(owner=user)


@transaction.atomic
def start_training(
    owner: User, tracker: str, study: Study, patients: Sequence[Patient], held_out: int, steps: int | None
) -> Training:
    """`held_out` is the percentage of the patients to leave for testing."""
    check_trainable(find_installed(tracker))
    offered = study.patients.filter(hidden=False, scans__targets__approved=True).distinct().order_by("pk")
    if patients:
        offered = offered.filter(pk__in=[patient.pk for patient in patients])
    ids = list(offered.values_list("pk", flat=True))
    # Evenly spaced, since patients who came in together often share a scanner or an operator.
    chosen = [pk for index, pk in enumerate(ids) if (index + 1) * held_out // 100 == index * held_out // 100]
    if not chosen:
        raise InputError(NOTHING_TO_LEARN_FROM)
    training = Training.objects.create(owner=owner, tracker=tracker, study=study, steps=steps)
    training.patients.set(chosen)
    jobs.send(Training, [training.pk])
    return training


def train(lease: Lease[Training]) -> None:
    training = lease.job
    references = list(
        Reference.objects.filter(
            is_current=True, target__scan__patient__in=training.patients.filter(hidden=False)
        ).select_related("target__scan__patient")
    )
    if not references:
        raise InputError(NOTHING_TO_LEARN_FROM)
    scans = [reference.target.scan for reference in references]
    examples = [
        Example(images_of(scan), reference.track, scan.patient.pseudonym)
        for scan, reference in zip(scans, references, strict=True)
    ]
    with tempfile.TemporaryDirectory(dir=SCRATCH) as scratch:
        plugin = Path(scratch, f"{training.tracker}-tuned-{training.pk}")
        fine_tune(
            find_installed(training.tracker), examples, plugin, steps=training.steps, on_progress=lease.report
        )
        with lease.finishing():
            Training.objects.filter(pk=training.pk).update(version=register(plugin, training.owner, scans))


def images_of(scan: Scan) -> Iterator[Image]:
    yield from frames_of(scan).images()


def register(plugin: Path, owner: User, scans: list[Scan]) -> TrackerVersion:
    learnt = {scan.patient_id for scan in scans}
    # The same recording may be in another study too, under another patient.
    same_recording = Q(scans__checksum__in={scan.checksum for scan in scans if scan.checksum})
    seen = set(Patient.objects.filter(Q(pk__in=learnt) | same_recording))
    version = register_plugin(plugin, owner, trained_on=seen, trusted=True)
    if not learnt <= {patient.pk for patient in seen}:
        version.trained_on_deleted = True
        version.save()
    return version
