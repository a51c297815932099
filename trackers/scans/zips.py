"""Unpacks a zip of frames, unless it would swell or write outside its folder."""

import errno
import shutil
import zlib
from pathlib import Path
from zipfile import BadZipFile, ZipFile, ZipInfo

from trackers.errors import InputError
from trackers.formats.zip_entries import files_in, parts_of
from trackers.scans.scan import MAX_FRAMES, damaged

# macOS adds a file of its own for each of the user's.
MAX_ENTRIES = 3 * MAX_FRAMES
MAX_UNPACKED_BYTES = 32 * 2**30
# Raw frames shrink about tenfold. A small zip may swell as it likes, since it can do no harm.
MAX_SWELLING = 200
HARMLESS_BYTES = 256 * 2**20


def unpack(path: Path, folder: Path, name: str) -> None:
    try:
        archive = ZipFile(path)
    except (BadZipFile, ValueError, NotImplementedError):
        raise damaged(name, 0, "the zip's list of files is missing or unreadable") from None
    with archive:
        _check_size(archive.infolist(), path.stat().st_size, name)
        wanted = files_in(archive, name)
        # In the order of their numbers, so that a message can name the frame.
        wanted.sort(key=lambda entry: (len(entry.filename), entry.filename))
        for index, entry in enumerate(wanted):
            try:
                _extract(archive, entry, folder.joinpath(*parts_of(entry.filename)))
            except FileExistsError:
                raise InputError(f"{name} has two files called {entry.filename}") from None
            except (BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError) as error:
                if isinstance(error, OSError) and error.errno == errno.ENOSPC:
                    raise
                raise damaged(name, index, f"{entry.filename} cannot be unpacked") from None


def _check_size(entries: list[ZipInfo], size: int, name: str) -> None:
    if len(entries) > MAX_ENTRIES:
        raise InputError(f"{name} holds more than {MAX_ENTRIES:,} files; a scan has {MAX_FRAMES:,} at most")
    unpacked = sum(entry.file_size for entry in entries)
    if unpacked > min(MAX_UNPACKED_BYTES, max(HARMLESS_BYTES, MAX_SWELLING * size)):
        raise InputError(
            f"{name} would swell to {unpacked // 2**20:,} MB; a zip may unpack to {MAX_SWELLING} times "
            f"its size, and {MAX_UNPACKED_BYTES // 2**30} GB at most"
        )


def _extract(archive: ZipFile, entry: ZipInfo, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with archive.open(entry) as packed, target.open("xb") as file:
        shutil.copyfileobj(packed, file)
