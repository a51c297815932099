"""Where uploads and frames are kept, through Django's storage API."""

import hashlib
from contextlib import suppress
from pathlib import Path

from django.core.files import File
from django.core.files.storage import default_storage

from trackers.scans.store import FrameStore
from ustrack_web.studies.models import Scan


def frames_of(scan: Scan) -> FrameStore:
    return FrameStore(lambda name: default_storage.open(f"{scan.store}/{name}"))


def save_folder(local: Path, folder: str) -> None:
    for path in local.iterdir():
        with path.open("rb") as content:
            default_storage.save(f"{folder}/{path.name}", File(content))


def delete_folder(folder: str) -> None:
    with suppress(FileNotFoundError):
        folders, names = default_storage.listdir(folder)
        for name in folders:
            delete_folder(f"{folder}/{name}")
        for name in names:
            default_storage.delete(f"{folder}/{name}")
        default_storage.delete(folder)


def checksum_of(path: Path) -> str:
    """Of a file, or of the files in a folder of images."""
    whole = hashlib.sha256()
    for part in sorted(filter(Path.is_file, path.iterdir())) if path.is_dir() else [path]:
        with part.open("rb") as content:
            whole.update(hashlib.file_digest(content, "sha256").digest())
    return whole.hexdigest()
