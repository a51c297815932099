"""Small zips, which are read in memory and never unpacked onto a disk."""

import io
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import PurePosixPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from trackers.errors import InputError
from trackers.formats.files import LITTER, MemoryFile, check_size

ZIP_START = b"PK\x03\x04"
TEXT_SUFFIXES = {".txt", ".csv", ".tsv", ".json", ".xml", ".ini", ".label"}


@contextmanager
def open_zip(file: MemoryFile) -> Iterator[ZipFile]:
    try:
        with ZipFile(io.BytesIO(file.data)) as archive:
            # Python unpacks other kinds in one piece, whatever size they declare.
            if any(member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for member in archive.infolist()):
                raise InputError(f"{file} uses an unusual compression; zip it again with default settings")
            yield archive
    except (BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeDecodeError):
        raise InputError(f"{file} is a damaged or password-protected zip") from None


def unpack(file: MemoryFile, archive: ZipFile, members: list[ZipInfo]) -> dict[str, bytes]:
    """Reads no more of each member than it declares, so the sum of those sizes bounds the memory."""
    check_size(f"{file}, unpacked,", sum(member.file_size for member in members))
    return {member.filename: archive.open(member).read(member.file_size + 1) for member in members}


def is_plain_zip(file: MemoryFile) -> bool:
    """A workbook is a zip too."""
    if not file.data.startswith(ZIP_START):
        return False
    with open_zip(file) as archive:
        return "[Content_Types].xml" not in archive.namelist()


def text_files(file: MemoryFile) -> list[MemoryFile]:
    """What could be annotations in a zip. Each is named ZIP/PATH."""
    with open_zip(file) as archive:
        members = [member for member in archive.infolist() if _is_text(file, member.filename)]
        return [MemoryFile(f"{file}/{name}", data) for name, data in unpack(file, archive, members).items()]


def zip_of(texts: Mapping[str, str]) -> bytes:
    output = io.BytesIO()
    with ZipFile(output, "w") as archive:
        for name, text in texts.items():
            archive.writestr(member_named(name), text, ZIP_DEFLATED)
    return output.getvalue()


def member_named(name: str) -> ZipInfo:
    """With a fixed date, so that the same content gives the same zip."""
    member = ZipInfo(name)
    member.external_attr = 0o100644 << 16
    return member


def _is_text(file: MemoryFile, name: str) -> bool:
    path = PurePosixPath(name.replace("\\", "/"))
    if path.is_absolute() or ".." in path.parts:
        raise InputError(f"{file} has an entry that points outside its folder: {name[:80]!r}")
    is_litter = any(part[0] == "." or part.lower() in LITTER for part in path.parts)
    return path.suffix.lower() in TEXT_SUFFIXES and not is_litter
