"""Unpacks what a stranger sent: plain files only, within one folder, and within limits."""

import errno
import shutil
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import IO
from zipfile import BadZipFile, ZipFile

from trackers.errors import InputError
from trackers.formats.files import visible_children
from trackers.formats.zip_entries import files_in, is_wanted, leads_outside, parts_of

_DEEPEST = 32


def unzip(archive: IO[bytes], folder: Path, name: str, most_files: int, most_bytes: int) -> None:
    try:
        with ZipFile(archive) as zipped:
            members = files_in(zipped, name)
            check_size(name, [member.file_size for member in members], most_files, most_bytes)
            for member in members:
                if member.header_offset < 0:
                    raise BadZipFile
                with zipped.open(member) as content:
                    save_member(folder, member.filename, content)
    except (BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError):
        raise InputError(f"{name} is not a zip file, or is damaged; zip it again") from None


def save_member(folder: Path, name: str, content: IO[bytes]) -> None:
    """Writes `content` under its relative name, unless that is an operating system's litter."""
    parts = parts_of(name)
    if leads_outside(name) or len(parts) > _DEEPEST or "\0" in name:
        raise InputError(f"the file name {name[:200]!r} leads out of its folder, or too deep into it")
    if not is_wanted(name):
        return
    path = folder.joinpath(*parts)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as copy:
            shutil.copyfileobj(content, copy)
    except OSError as error:
        if error.errno not in (errno.EEXIST, errno.ENOTDIR, errno.ENAMETOOLONG):
            raise
        raise InputError(f"the file name {name[:200]!r} is used twice, or is too long") from None


def check_size(name: str, sizes: Sequence[int], most_files: int, most_bytes: int) -> None:
    if len(sizes) > most_files:
        raise InputError(f"{name} holds more than {most_files:,} files; leave out what is not needed")
    if sum(sizes) > most_bytes:
        raise InputError(f"{name} holds more than {most_bytes >> 20:,} MB; leave out what is not needed")


def innermost(folder: Path) -> Path:
    """People zip a folder as often as they zip its contents."""
    while len(children := visible_children(folder)) == 1 and children[0].is_dir():
        folder = children[0]
    return folder
