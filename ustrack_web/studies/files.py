"""Where uploads and frames are kept, through Django's storage API."""

import hashlib
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from django.core.files import File
from django.core.files.storage import default_storage

from trackers.scans.scan import Frame
from trackers.scans.scan import Scan as ScanFile
from trackers.scans.store import FrameStore, StoreInfo, write_store
from ustrack_web.home import SCRATCH
from ustrack_web.studies.models import Scan


def new_folder(parent: str) -> str:
    return f"{parent}/{uuid.uuid4().hex}"


def frames_in(folder: str) -> FrameStore:
    return FrameStore(lambda name: default_storage.open(f"{folder}/{name}"))


def frames_of(scan: Scan) -> FrameStore:
    return frames_in(scan.store)


def save_frames(
    frames: Iterable[Frame], source: ScanFile, folder: str, on_frame: Callable[[int], None]
) -> StoreInfo:
    """Tells `on_frame` how many frames are done."""

    def counted() -> Iterator[Frame]:
        for done, frame in enumerate(frames):
            on_frame(done)
            yield frame

    return write_store(
        counted(), source, lambda name, file: default_storage.save(f"{folder}/{name}", File(file)), SCRATCH
    )


def delete_folder(folder: str) -> None:
    # No name would mean the whole storage.
    if not folder:
        return
    with suppress(FileNotFoundError):
        folders, names = default_storage.listdir(folder)
        for name in folders:
            delete_folder(f"{folder}/{name}")
        for name in names:
            default_storage.delete(f"{folder}/{name}")
        default_storage.delete(folder)


def checksum_of(path: Path) -> str:
    """Of a file, or of the files under a folder."""
    whole = hashlib.sha256()
    for part in sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]:
        with part.open("rb") as content:
            whole.update(hashlib.file_digest(content, "sha256").digest())
    return whole.hexdigest()
