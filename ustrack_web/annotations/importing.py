"""Loading a dataset's scans and references into a study."""

from itertools import zip_longest
from pathlib import Path

import numpy as np
from django.db import transaction

from trackers.errors import InputError
from trackers.formats.dataset import Entry
from trackers.scans.guarded import open_guarded
from trackers.tracks.track import Track
from ustrack_web.annotations.references import approve
from ustrack_web.home import SCRATCH
from ustrack_web.studies.files import checksum_of, frames_of
from ustrack_web.studies.models import Patient, Scan, Structure, Study, Target
from ustrack_web.studies.services import add_target, patient_named, storing_frames

SIMULATED_TAG = "simulated"


def import_entry(study: Study, entry: Entry) -> bool:
    """Load one sequence, whole or not at all. False if the study had it already."""
    check_lengths(entry)
    truth = entry.truth()
    path = entry.scan_path()
    checksum = checksum_of(path)
    scan = Scan.objects.filter(
        patient__study=study, patient__pseudonym=entry.patient, checksum=checksum
    ).first()
    target = Target.objects.filter(scan__patient__study=study, name=entry.sequence).first()
    if target and target.scan != scan:
        # The study's own export is other files with the same pixels.
        scan = target.scan
        if scan.patient.pseudonym != entry.patient or not same_frames(scan, path):
            raise InputError(
                f"{entry.sequence}: {study} has another scan or patient under this sequence name"
            )
    if target and target.structure.name.casefold() != entry.structure.casefold():
        raise InputError(f"{entry.sequence}: in {study} it is a {target.structure}, not a {entry.structure}")

    if scan:
        with transaction.atomic():
            patient_named(study, entry.patient, entry.split == "hidden")
            return add_truth(scan, target, entry, truth)

    with open_guarded(path, scratch=SCRATCH) as source, storing_frames(source) as scan, transaction.atomic():
        scan.patient = patient_named(study, entry.patient, entry.split == "hidden")
        scan.name, scan.checksum, scan.scanner = entry.sequence, checksum, entry.scanner
        scan.tags, scan.simulated = list(entry.tags), SIMULATED_TAG in entry.tags
        if entry.mm_per_px:
            scan.mm_per_px_x, scan.mm_per_px_y = entry.mm_per_px
        scan.save()
        return add_truth(scan, None, entry, truth)


def add_truth(scan: Scan, target: Target | None, entry: Entry, truth: Track) -> bool:
    entry.check_truth(truth, scan.frames, scan.width, scan.height)
    target = target or add_target(scan, entry.structure, entry.sequence)
    # Earlier references count too, so that importing again never undoes a correction made in the site.
    if any(same_track(reference.track, truth) for reference in target.references.all()):
        return False
    approve(target, truth, by=None, assisted_by=entry.assisted_by)
    return True


def same_frames(scan: Scan, path: Path) -> bool:
    with open_guarded(path, scratch=SCRATCH) as source:
        pairs = zip_longest(frames_of(scan).images(), (frame.image for frame in source.frames()))
        return all(np.array_equal(stored, given) for stored, given in pairs)


def same_track(one: Track, other: Track) -> bool:
    return (
        np.array_equal(one.boxes, other.boxes, equal_nan=True)
        and np.array_equal(one.labels, other.labels)
        and np.array_equal(one.origins, other.origins)
    )


def check_lengths(entry: Entry) -> None:
    """SQLite would take any length, and the study could then never move to PostgreSQL."""
    for text, field in [
        (entry.sequence, Target.name.field),
        (entry.patient, Patient.pseudonym.field),
        (entry.structure, Structure.name.field),
        (entry.scanner, Scan.scanner.field),
    ]:
        if field.max_length and len(text) > field.max_length:
            raise InputError(f"{entry.sequence}: '{text[:30]}...' is over {field.max_length} characters long")
