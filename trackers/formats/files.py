"""Text files in and out."""

import os
import re
from pathlib import Path

from trackers.errors import InputError

# 50,000 boxes at full precision take 4 MB.
MAX_TEXT_BYTES = 64 * 2**20
LITTER = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini"}
IMAGE_SUFFIXES = {".png", ".jpg", ".jpeg", ".bmp", ".tif", ".tiff", ".webp", ".pgm", ".ppm"}


def read_lines(path: Path) -> list[str]:
    """The file's lines without their endings, and without blank lines at the end."""
    try:
        if path.stat().st_size > MAX_TEXT_BYTES:
            raise InputError(f"{path} is larger than {MAX_TEXT_BYTES // 2**20} MB, the limit for a table")
        text = path.read_text(encoding="utf-8-sig").rstrip()
    except FileNotFoundError:
        raise InputError(f"{path} does not exist") from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f'{path} is not UTF-8 text; save it as UTF-8 (in Excel, "CSV UTF-8")') from None
    if not text:
        raise InputError(f"{path} is empty")
    return text.split("\n")


def write_text(path: Path, text: str) -> None:
    """Replaces the file in one step, so that a reader never finds half of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        draft.write_text(text, encoding="utf-8", errors="replace", newline="")
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def visible_children(folder: Path) -> list[Path]:
    """What people put in a folder, without the litter of operating systems, with 2 before 10."""
    children = (path for path in folder.iterdir() if path.name[0] != "." and path.name.lower() not in LITTER)
    return sorted(children, key=lambda path: (_natural_key(path.name), path.name))


def _natural_key(name: str) -> list[int | str]:
    parts = re.split(r"([0-9]+)", name.casefold())
    return [int(part) if place % 2 else part for place, part in enumerate(parts)]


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
