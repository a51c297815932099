"""Picks the reader for a scan, by what a file holds and never by its name.

Each reader's library is slow to import, so only the one that is needed is.
"""

import shutil
import tempfile
import weakref
from pathlib import Path

from trackers.errors import InputError
from trackers.formats.files import IMAGE_SUFFIXES, visible_children
from trackers.scans.scan import MAX_FILE_BYTES, Scan
from trackers.scans.zips import unpack

DICOM_PREAMBLE = 128
DICOM_INDEX = "DICOMDIR"
VIDEO_SUFFIXES = {".mp4", ".m4v", ".mov", ".avi", ".wmv", ".mkv", ".webm", ".gif", ".mpg", ".mpeg"}
MAX_DEPTH = 16


def open_scan(path: Path, name: str | None = None) -> Scan:
    """`name` is what messages call the file. Raises InputError, as the scan's `frames()` may."""
    name = name or str(path)
    try:
        if path.is_dir():
            return _open_folder(path, name)
        if not path.is_file():
            raise InputError(f"{name} {'is not a file or folder' if path.exists() else 'does not exist'}")
        check_file_size(path.stat().st_size, name)
        head = _head(path)
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror}") from None
    if _is_dicom(head):
        return _open_dicom([path], name)
    return _open_zip(path, name) if head.startswith(b"PK") else _open_video(path, name)


def check_file_size(size: int, name: str) -> None:
    if not size:
        raise InputError(f"{name} is empty")
    if size > MAX_FILE_BYTES:
        raise InputError(f"{name} is larger than {MAX_FILE_BYTES // 2**30} GB; cut it into shorter scans")


def _open_zip(path: Path, name: str) -> Scan:
    folder = Path(tempfile.mkdtemp(prefix="ustrack-"))
    try:
        unpack(path, folder, name)
        scan = _open_folder(folder, name)
    except BaseException:
        shutil.rmtree(folder)
        raise
    weakref.finalize(scan, shutil.rmtree, folder, ignore_errors=True)
    return scan


def _open_folder(folder: Path, name: str) -> Scan:
    """One scan, however deep in folders an export has put it."""
    files = _files_under(folder, MAX_DEPTH)
    images = [path for path in files if path.suffix.lower() in IMAGE_SUFFIXES]
    videos = [path for path in files if path.suffix.lower() in VIDEO_SUFFIXES]
    others = [path for path in files if path.suffix.lower() not in IMAGE_SUFFIXES | VIDEO_SUFFIXES]
    # Exports from an archive put previews and a viewer beside the DICOM files.
    if dicoms := [path for path in others if path.stem.upper() != DICOM_INDEX and _looks_dicom(path)]:
        return _open_dicom(dicoms, name)
    if len(videos) == 1 and len(images) <= 1:
        return _open_video(videos[0], name)
    places = list(dict.fromkeys(path.parent for path in images))
    if folder in places:
        places = [folder]
    if len(places) == 1:
        from trackers.scans.image_folder import ImageFolder

        return ImageFolder([path for path in images if path.parent == places[0]], name)
    if found := [str(path.relative_to(folder)) for path in places + videos]:
        raise InputError(f"{name} holds more than one scan ({found[0]}, {found[1]}); give each by itself")
    raise InputError(f"{name} has no images, DICOM files or video in it")


def _files_under(folder: Path, depth: int) -> list[Path]:
    files = []
    for path in visible_children(folder):
        if path.is_file():
            files.append(path)
        elif depth and path.is_dir() and not path.is_symlink():
            files += _files_under(path, depth - 1)
    return files


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(DICOM_PREAMBLE + 4)


def _is_dicom(head: bytes) -> bool:
    return head[DICOM_PREAMBLE:] == b"DICM"


def _looks_dicom(path: Path) -> bool:
    """The name counts here, so that a frame whose file was emptied is refused and not passed over."""
    return path.suffix.lower() == ".dcm" or _is_dicom(_head(path))


def _open_dicom(paths: list[Path], name: str) -> Scan:
    from trackers.scans.dicom.series import DicomSeries

    return DicomSeries(paths, name)


def _open_video(path: Path, name: str) -> Scan:
    from trackers.scans.video import Video

    return Video(path, name)
