"""From an uploaded file to a scan."""

import shutil
import tempfile
import uuid
from pathlib import Path
from typing import Any

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile

from trackers.errors import InputError
from trackers.scans.reading import open_scan
from ustrack_web.home import SCRATCH
from ustrack_web.jobs.lease import Lease
from ustrack_web.jobs.services import send
from ustrack_web.studies.files import checksum_of, delete_folder
from ustrack_web.studies.models import Scan, Study, Upload
from ustrack_web.studies.services import add_target, patient_named, storing_frames, structure_named


def accept_upload(file: UploadedFile, structure: str, **details: Any) -> Upload:
    folder = f"uploads/{uuid.uuid4().hex}"
    try:
        default_storage.save(f"{folder}/scan", file)
        upload = Upload.objects.create(
            folder=folder, file_name=file.name or "", structure=structure_named(structure).name, **details
        )
    except BaseException:
        delete_folder(folder)
        raise
    send(Upload, [upload.pk])
    return upload


def refuse_repeat(upload: Upload, checksum: str) -> None:
    if twin := Scan.objects.filter(patient__study=upload.study, checksum=checksum).first():
        raise InputError(f"{upload.file_name} is already in this study, as {twin} of patient {twin.patient}.")


def ingest(lease: Lease[Upload]) -> None:
    upload = lease.job
    with tempfile.TemporaryDirectory(dir=SCRATCH) as scratch:
        path = Path(scratch, "scan")
        with default_storage.open(f"{upload.folder}/scan") as stored, path.open("wb") as local:
            shutil.copyfileobj(stored, local)
        checksum = checksum_of(path)
        refuse_repeat(upload, checksum)
        source = open_scan(path, upload.file_name)

        def on_frame(index: int) -> None:
            lease.report(index / source.expected_frames if source.expected_frames else 0)

        with storing_frames(source, on_frame) as scan, lease.finishing():
            # The lock makes two uploads of one file take turns, so that the second sees the first.
            study = Study.objects.select_for_update(no_key=True).get(pk=upload.study_id)
            refuse_repeat(upload, checksum)
            scan.patient = patient_named(study, upload.patient, upload.hidden)
            scan.checksum = checksum
            # The file's own name often holds the patient's.
            scan.name = f"scan-{upload.pk}"
            scan.save()
            add_target(scan, upload.structure)
            Upload.objects.filter(pk=upload.pk).update(scan=scan, file_name="")
    delete_folder(upload.folder)
