"""What an upload keeps in its folder until it is a scan.

The file's name often holds the patient's. It is kept here and not in the row, because a database's logs and
free pages remember what was deleted.
"""

import shutil
from contextlib import suppress
from pathlib import Path

from django.core.cache import cache
from django.core.files.storage import default_storage

from ustrack_web.home import SCRATCH
from ustrack_web.studies.files import delete_folder
from ustrack_web.studies.models import Scan, Upload

ORIGINAL = "scan"
NAME = "name"
PREVIEW = "preview.png"
# Stands for the file's name in an error that is stored.
THE_FILE = "<file>"


def file_name(upload: Upload) -> str:
    if upload.scan_id or not upload.folder:
        return ""
    # The page asks every second, and the storage may be far away.
    name: str = cache.get(upload.folder, "")
    if not name:
        with suppress(FileNotFoundError), default_storage.open(f"{upload.folder}/{NAME}") as file:
            cache.set(upload.folder, name := file.read().decode())
    return name


def scratch_of(upload: Upload) -> Path:
    """Named after the upload, so that what a killed worker left can be found."""
    return SCRATCH / f"upload-{Path(upload.folder).name}"


def erase_files(upload: Upload) -> None:
    """All but the frames of its scan."""
    delete_folder(upload.folder)
    shutil.rmtree(scratch_of(upload), ignore_errors=True)
    # Asked afresh, since a worker may have made the scan after this row was read.
    if upload.store and not Scan.objects.filter(store=upload.store).exists():
        delete_folder(upload.store)
