"""Text files in and out."""

import io
import os
import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from trackers.errors import InputError

# 50,000 boxes at full precision take 4 MB.
MAX_TEXT_BYTES = 64 * 2**20
MAX_LINES = 2**20
LITTER = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini"}
IMAGE_SUFFIXES = {".png", ".jpg", ".jpeg", ".bmp", ".tif", ".tiff", ".webp", ".pgm", ".ppm"}


@dataclass(frozen=True)
class MemoryFile:
    """A file that is not on disk, such as an upload. Messages call it `name`."""

    name: str
    data: bytes

    def __str__(self) -> str:
        return self.name


Source = Path | MemoryFile


def read_bytes(source: Source) -> bytes:
    if isinstance(source, MemoryFile):
        check_size(source.name, len(source.data))
        return source.data
    return load(str(source)).data


def load(path: str) -> MemoryFile:
    try:
        with io.FileIO(path) as file:
            check_size(path, os.fstat(file.fileno()).st_size)
            return MemoryFile(path, file.readall())
    except FileNotFoundError:
        raise InputError(f"{path} does not exist") from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def exists(path: str) -> bool:
    """Four times as fast as `Path.exists` on a missing file, as it raises nothing."""
    return os.access(path, os.F_OK)


def check_size(name: str, size: int) -> None:
    if size > MAX_TEXT_BYTES:
        raise InputError(
            f"{name} holds more than {MAX_TEXT_BYTES // 2**20} MB, the limit for annotations and tables"
        )


def read_text(source: Source) -> str:
    """With \\n for every kind of line ending, and without blank lines at the end."""
    try:
        text = io.TextIOWrapper(io.BytesIO(read_bytes(source)), encoding="utf-8-sig").read().rstrip()
    except UnicodeDecodeError:
        raise InputError(f'{source} is not UTF-8 text; save it as UTF-8 (in Excel, "CSV UTF-8")') from None
    if "\0" in text:
        raise InputError(f"{source} is not text: it has a zero byte. Save it as UTF-8")
    if not text:
        raise InputError(f"{source} is empty")
    return text


def read_lines(source: Source) -> list[str]:
    lines = read_text(source).split("\n", MAX_LINES)
    if len(lines) > MAX_LINES:
        raise InputError(f"{source} has more than {MAX_LINES:,} lines, the limit for a table")
    return lines


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode(errors="replace"))


def write_bytes(path: Path, data: bytes) -> None:
    """Replaces the file in one step, so that a reader never finds half of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def visible_children(folder: Path) -> list[Path]:
    """What people put in a folder, without the litter of operating systems, with 2 before 10."""
    children = (path for path in folder.iterdir() if path.name[0] != "." and path.name.lower() not in LITTER)
    return sorted(children, key=lambda path: (natural_key(path.name), path.name))


def natural_key(name: str) -> list[int | str]:
    parts = re.split(r"([0-9]{1,200})", name.casefold())
    return [int(part) if place % 2 else part for place, part in enumerate(parts)]


@lru_cache(1)
def check_sequence_name(name: str) -> None:
    """A sequence's name becomes a file's name, so it must not lead out of its folder on any system."""
    if (
        not name.strip(". ")
        or re.search(r"[/\\\x00-\x1f]|^[A-Za-z]:", name)
        or len(name.encode(errors="replace")) > 200
    ):
        raise InputError(
            f"{name!r} cannot name a sequence: use one folder's name, of at most 200 bytes, not a path"
        )


def name_of(source: Source) -> str:
    """In lower case, and without the folder or zip that it is in."""
    return re.split(r"[/\\]", source.name)[-1].lower()
