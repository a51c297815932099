"""Which entries of a stranger's zip are files worth reading, and which make it unsafe."""

import re
import stat
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from trackers.errors import InputError
from trackers.formats.files import LITTER


def files_in(archive: ZipFile, name: str) -> list[ZipInfo]:
    """zipfile never gives more of these than their `file_size`, so those sizes can be trusted as limits."""
    for entry in archive.infolist():
        if leads_outside(entry.filename) or stat.S_ISLNK(entry.external_attr >> 16):
            raise InputError(f"{name} has an entry that points outside its folder: {entry.filename[:200]}")
        if entry.flag_bits & 1:
            raise InputError(f"{name} has a password; zip the files again without one")
        # zipfile unpacks the other methods with no bound on memory.
        if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise InputError(f"{name} uses an unusual compression; zip the files again with Deflate")
    return [entry for entry in archive.infolist() if is_wanted(entry.filename)]


def parts_of(path: str) -> list[str]:
    """Some programs on Windows write backslashes."""
    return [part for part in re.split(r"[/\\]", path) if part not in ("", ".")]


def leads_outside(path: str) -> bool:
    return bool(re.match(r"[/\\]|[A-Za-z]:", path)) or ".." in parts_of(path)


def is_wanted(path: str) -> bool:
    """Not a folder, and not an operating system's litter."""
    parts = parts_of(path)
    is_litter = any(part.startswith(".") or part.lower() in LITTER for part in parts)
    return bool(parts) and not is_litter and not path.endswith(("/", "\\"))
