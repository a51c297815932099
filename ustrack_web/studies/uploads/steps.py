"""What a worker does with an upload."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models.functions import Now

from trackers.errors import InputError
from trackers.running.read_ahead import read_ahead
from trackers.scans.guarded import open_guarded
from trackers.scans.mask import Mask, MaskedScan
from trackers.scans.png import encode_png
from trackers.scans.proposal import Survey, propose_mask
from trackers.scans.scan import Frame
from trackers.scans.scan import Scan as ScanFile
from trackers.scans.store import StoredScan
from ustrack_web.jobs.lease import Lease, LeaseLost
from ustrack_web.jobs.models import Status
from ustrack_web.studies.files import checksum_of, delete_folder, frames_in, new_folder, save_frames
from ustrack_web.studies.models import Scan, Study, Target, Upload
from ustrack_web.studies.services import add_target, patient_named, storing_frames
from ustrack_web.studies.uploads.files import ORIGINAL, PREVIEW, THE_FILE, erase_files, scratch_of
from ustrack_web.studies.uploads.pseudonyms import id_digest, patient_for, pseudonym_of

# Reading ahead holds 32 frames, which is too much of the largest.
MOST_PIXELS_TO_READ_AHEAD = 1920 * 1200


def next_step(lease: Lease[Upload]) -> None:
    upload = lease.job
    try:
        (erase if upload.scan_id else mask if upload.confirmed else read)(lease)
    finally:
        # Whoever deleted it could not erase what was written after.
        if not Upload.objects.filter(pk=upload.pk).exists():
            erase_files(upload)


def read(lease: Lease[Upload]) -> None:
    """Decodes the file into a store that only the uploader sees, and proposes a mask."""
    upload = lease.job
    row = Upload.objects.filter(pk=upload.pk)
    draft = new_folder(upload.folder)
    with local_copy(upload) as path:
        upload.checksum = checksum_of(path)
        row.update(checksum=upload.checksum)
        refuse_repeat(upload)
        try:
            with open_guarded(path, THE_FILE, path.parent) as source:
                note_patient(upload, source)
                survey = Survey(source)
                info = save_frames(survey.frames(), source, draft, reporter(lease, source))
            default_storage.save(f"{draft}/{PREVIEW}", ContentFile(encode_png(survey.brightest)))
            proposal = propose_mask(survey)._asdict()
            with lease.finishing():
                row.update(draft=draft, frames=info.frames, width=info.width, height=info.height)
                row.update(pixel_aspect=info.pixel_aspect, scanner=source.scanner[:200])
                row.update(proposal=proposal, mask=proposal, scale_doubt=source.scale_doubt)
                if info.mm_per_px:
                    row.filter(mm_per_px_x=None).update(
                        mm_per_px_x=info.mm_per_px[0], mm_per_px_y=info.mm_per_px[1]
                    )
        except BaseException:
            delete_folder(draft)
            raise
    default_storage.delete(f"{upload.folder}/{ORIGINAL}")


def mask(lease: Lease[Upload]) -> None:
    upload = lease.job
    row = Upload.objects.filter(pk=upload.pk)
    refuse_repeat(upload)
    # The row names the store before it is written, so that a killed worker leaves no frames unaccounted for.
    delete_folder(upload.store)
    upload.store = new_folder("frames")
    if not row.filter(lease=lease.token).update(store=upload.store):
        raise LeaseLost
    source = MaskedScan(ReadAhead(frames_in(upload.draft)), Mask(**upload.mask))
    with storing_frames(source, reporter(lease, source), upload.store) as scan, transaction.atomic():
        # The lock makes two uploads of one file take turns, so that the second sees the first.
        study = Study.objects.select_for_update(no_key=True).get(pk=upload.study_id)
        with lease.finishing():
            refuse_repeat(upload)
            scan.patient = patient_named(study, upload.patient, upload.hidden)
            scan.name, scan.checksum, scan.scanner = free_name(upload), upload.checksum, upload.scanner
            scan.mm_per_px_x, scan.mm_per_px_y = upload.mm_per_px_x, upload.mm_per_px_y
            scan.save()
            add_target(scan, upload.structure)
            row.update(scan=scan, id_digest="", status=Status.QUEUED, sent_at=Now())


def erase(lease: Lease[Upload]) -> None:
    erase_files(lease.job)
    with lease.finishing():
        Upload.objects.filter(pk=lease.job.pk).update(draft="")


class ReadAhead(StoredScan):
    """Decodes on one core while the other encodes."""

    def decode(self) -> Iterator[Frame]:
        is_small = self.store.info.width * self.store.info.height <= MOST_PIXELS_TO_READ_AHEAD
        return read_ahead(super().decode()) if is_small else super().decode()


@contextmanager
def local_copy(upload: Upload) -> Iterator[Path]:
    scratch = scratch_of(upload)
    scratch.mkdir(exist_ok=True)
    try:
        with tempfile.TemporaryDirectory(dir=scratch) as folder:
            path = Path(folder, ORIGINAL)
            with default_storage.open(f"{upload.folder}/{ORIGINAL}") as stored, path.open("wb") as local:
                shutil.copyfileobj(stored, local)
            yield path
    finally:
        with suppress(OSError):
            scratch.rmdir()


@transaction.atomic
def note_patient(upload: Upload, source: ScanFile) -> None:
    """Done before the frames, so that deleting the patient finds even an upload that then fails."""
    latest = Upload.objects.select_for_update().filter(pk=upload.pk).first()
    if latest and source.identity:
        latest.pseudonym, latest.id_digest = pseudonym_of(*source.identity), id_digest(source.identity[1])
        latest.patient = patient_for(latest, latest.patient)
        latest.save(update_fields=["pseudonym", "id_digest", "patient"])


def refuse_repeat(upload: Upload) -> None:
    if twin := Scan.objects.filter(patient__study=upload.study_id, checksum=upload.checksum).first():
        raise InputError(f"{THE_FILE} is already in this study, as {twin} of patient {twin.patient}.")
    twins = upload.study.uploads.filter(uploader=upload.uploader_id, checksum=upload.checksum, scan=None)
    if not upload.confirmed and twins.filter(pk__lt=upload.pk).exclude(status=Status.FAILED).exists():
        raise InputError(f"{THE_FILE} is the same as a file that you have uploaded but not yet confirmed.")


def free_name(upload: Upload) -> str:
    """An imported or restored study may have used the number already."""
    targets = Target.objects.filter(scan__patient__study=upload.study_id, name__startswith="scan-")
    taken = set(targets.values_list("name", flat=True))
    return next(name for number in count(upload.pk) if (name := f"scan-{number}") not in taken)


def reporter(lease: Lease[Upload], source: ScanFile) -> Callable[[int], None]:
    return lambda done: lease.report(done / source.expected_frames if source.expected_frames else 0)
