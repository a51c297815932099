"""Picks the reader for a scan, by what the file holds and never by its name."""

from pathlib import Path

from trackers.errors import InputError
from trackers.scans.scan import Scan

DICOM_PREAMBLE = 128


def open_scan(path: Path, name: str | None = None) -> Scan:
    """`name` is what messages call the file. Raises InputError, as the scan's `frames()` may."""
    name = name or str(path)
    # Each reader's library is slow to import, so only the one that is needed is.
    try:
        if path.is_dir():
            from trackers.scans.image_folder import ImageFolder

            return ImageFolder(path, name)
        if not path.is_file():
            raise InputError(f"{name} {'is not a file or folder' if path.exists() else 'does not exist'}")
        with path.open("rb") as file:
            head = file.read(DICOM_PREAMBLE + 4)
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror}") from None
    if not head:
        raise InputError(f"{name} is empty")
    if head[DICOM_PREAMBLE:] == b"DICM":
        from trackers.scans.dicom import DicomCine

        return DicomCine(path, name)
    from trackers.scans.video import Video

    return Video(path, name)
