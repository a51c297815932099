"""Making and deleting patients, scans and targets."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import Q

from trackers.scans.scan import Scan as ScanFile
from ustrack_web.studies.files import delete_folder, new_folder, save_frames
from ustrack_web.studies.models import Patient, Scan, Structure, Study, Target
from ustrack_web.studies.signals import patient_deleting, scale_changed


def patient_named(study: Study, pseudonym: str, hidden: bool) -> Patient:
    """A new scan can hide its patient, but never reveals one."""
    patient, _ = study.patients.get_or_create(pseudonym=pseudonym, defaults={"hidden": hidden})
    if hidden and not patient.hidden:
        patient.hidden = True
        patient.save()
    return patient


@transaction.atomic
def delete_patient(patient: Patient) -> None:
    """Everything of theirs goes, with anybody's unconfirmed uploads that are known to be of them."""
    # Under the lock, no upload can be finishing as a new scan of theirs.
    study = Study.objects.select_for_update(no_key=True).get(pk=patient.study_id)
    patient_deleting.send(Patient, patient=patient)
    named = Q(patient=patient.pseudonym) | Q(patient="", pseudonym=patient.pseudonym)
    repeated = Q(checksum__in=patient.scans.exclude(checksum="").values("checksum"))
    study.uploads.filter(named | repeated, scan=None).delete()
    patient.delete()


def set_scale(scan: Scan, mm_per_px: tuple[float, float] | None) -> None:
    if mm_per_px != scan.mm_per_px:
        scan.mm_per_px_x, scan.mm_per_px_y = mm_per_px or (None, None)
        scan.save(update_fields=["mm_per_px_x", "mm_per_px_y"])
        transaction.on_commit(lambda: scale_changed.send(Scan, scan=scan))


def structure_named(name: str) -> Structure:
    """Capitals do not make another structure."""
    return Structure.objects.get_or_create(name__iexact=name, defaults={"name": name})[0]


def add_target(scan: Scan, structure: str, name: str = "") -> Target:
    target = scan.targets.create(structure=structure_named(structure), name=name)
    if not name:
        target.name = scan.name if scan.targets.count() == 1 else f"{scan.name}-{target.pk}"
        target.save()
    return target


@contextmanager
def storing_frames(
    source: ScanFile, on_frame: Callable[[int], None] = lambda done: None, store: str = ""
) -> Iterator[Scan]:
    """Store the frames, and give the unsaved scan for them. If the block raises, they are deleted."""
    store = store or new_folder("frames")
    try:
        info = save_frames(source.frames(), source, store, on_frame)
        scan = Scan(store=store, frames=info.frames, width=info.width, height=info.height, fps=info.fps)
        scan.mm_per_px_x, scan.mm_per_px_y = info.mm_per_px or (None, None)
        scan.pixel_aspect = info.pixel_aspect
        yield scan
    except BaseException:
        delete_folder(store)
        raise
