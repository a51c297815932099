"""What an uploader does with an upload."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any
from unicodedata import normalize

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models.functions import Now

from trackers.errors import InputError
from trackers.scans.mask import Mask
from trackers.scans.reading import check_file_size
from ustrack_web.jobs.models import Status
from ustrack_web.jobs.services import send
from ustrack_web.studies.files import delete_folder, new_folder
from ustrack_web.studies.geometry import settle_scale
from ustrack_web.studies.models import Upload
from ustrack_web.studies.uploads.files import NAME, ORIGINAL, file_name
from ustrack_web.studies.uploads.pseudonyms import patient_for

ABANDONED_AFTER = timedelta(days=30)


def accept(file: UploadedFile, path: str = "", **details: Any) -> Upload:
    name = path or file.name or ""
    check_file_size(file.size or 0, name)
    folder = new_folder("uploads")
    try:
        default_storage.save(f"{folder}/{NAME}", ContentFile(name.encode(errors="replace")))
        default_storage.save(f"{folder}/{ORIGINAL}", file)
        upload = Upload.objects.create(folder=folder, **tidied(details))
    except BaseException:
        delete_folder(folder)
        raise
    send(Upload, [upload.pk])
    return upload


def forget_abandoned() -> None:
    """An unconfirmed upload shows the patient's details, and nobody but its uploader can discard it."""
    Upload.objects.filter(scan=None, created_at__lt=Now() - ABANDONED_AFTER).delete()


def tidied(values: Mapping[str, Any]) -> dict[str, Any]:
    """A pasted no-break space, or an accent as macOS spells it, must not make a second patient."""
    return {
        name: " ".join(normalize("NFC", value).split()) if name in ("patient", "structure") else value
        for name, value in values.items()
    }


def label(upload: Upload) -> str:
    return file_name(upload) or f"Upload {upload.pk}"


@transaction.atomic
def adjust(upload: Upload, changes: Mapping[str, Any]) -> Upload:
    latest = Upload.objects.select_for_update().filter(pk=upload.pk).first()
    if not latest:
        raise InputError(f"{label(upload)} has been discarded.")
    if latest.scan_id or (latest.confirmed and latest.unfinished):
        raise InputError(f"{label(latest)} is confirmed already.")
    if changes.keys() & {"mask", "ruler"} and not latest.draft:
        raise InputError(f"{label(latest)} has not been read yet. Wait until its status is unconfirmed.")
    changes = tidied(changes)
    values: dict[str, Any] = {name: changes[name] for name in ("structure", "hidden") if name in changes}
    values |= settle_scale(dict(changes), latest.pixel_aspect)
    if "patient" in changes:
        values["patient"] = patient_for(latest, changes["patient"])
    if "mask" in changes:
        values["mask"] = Mask(**changes["mask"])._asdict()
    for name, value in values.items():
        setattr(latest, name, value)
    if latest.confirmed:
        # It failed after it was confirmed, and a retry must not take what nobody has checked.
        check_ready(latest)
    latest.save(update_fields=values)
    return latest


@transaction.atomic
def confirm(uploads: Sequence[Upload], changes: Mapping[str, Any]) -> list[Upload]:
    """All or none. The `changes` are made to each."""
    uploads = [adjust(upload, changes) for upload in sorted(set(uploads), key=lambda upload: upload.pk)]
    for upload in uploads:
        check_ready(upload)
    if changes.keys() & {"mask", "ruler"} and len({(upload.width, upload.height) for upload in uploads}) > 1:
        raise InputError("One mask or ruler fits only scans of one size. Confirm each size by itself.")
    ids = [upload.pk for upload in uploads]
    rows = Upload.objects.filter(pk__in=ids)
    rows.update(
        confirmed=True, status=Status.QUEUED, progress=0, error="", attempts=0, resends=0, sent_at=Now()
    )
    send(Upload, ids)
    return list(rows)


def check_ready(upload: Upload) -> None:
    if not (upload.draft and upload.width and upload.height):
        raise InputError(f"{label(upload)} has not been read, so there is no mask to confirm.")
    if not upload.patient:
        raise InputError(f"{label(upload)} does not say whose scan it is. Give the patient a pseudonym.")
    if not upload.structure:
        raise InputError(f"Say which structure {label(upload)} shows.")
    if not Mask(**upload.mask).kept(upload.width, upload.height).any():
        raise InputError(f"The mask of {label(upload)} keeps nothing. Adjust it.")
