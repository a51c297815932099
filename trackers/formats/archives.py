"""Zips: small ones are read in memory, never onto a disk, and large ones are written as a stream."""

import io
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import PurePosixPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from trackers.errors import InputError
from trackers.formats.files import MemoryFile, check_size
from trackers.formats.zip_entries import files_in

ZIP_START = b"PK\x03\x04"
TEXT_SUFFIXES = {".txt", ".csv", ".tsv", ".json", ".xml", ".ini", ".label"}


@contextmanager
def open_zip(file: MemoryFile) -> Iterator[tuple[ZipFile, list[ZipInfo]]]:
    try:
        with ZipFile(io.BytesIO(file.data)) as archive:
            yield archive, files_in(archive, str(file))
    except (BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeDecodeError):
        raise InputError(f"{file} is a damaged zip") from None


def unpack(file: MemoryFile, archive: ZipFile, members: list[ZipInfo]) -> dict[str, bytes]:
    """Reads no more of each member than it declares, so the sum of those sizes bounds the memory."""
    check_size(f"{file}, unpacked,", sum(member.file_size for member in members))
    return {member.filename: archive.open(member).read(member.file_size + 1) for member in members}


def is_plain_zip(file: MemoryFile) -> bool:
    """A workbook is a zip too."""
    if not file.data.startswith(ZIP_START):
        return False
    with open_zip(file) as (archive, _):
        return "[Content_Types].xml" not in archive.namelist()


def text_files(file: MemoryFile) -> list[MemoryFile]:
    """What could be annotations in a zip. Each is named ZIP/PATH."""
    with open_zip(file) as (archive, files):
        members = [
            member for member in files if PurePosixPath(member.filename).suffix.lower() in TEXT_SUFFIXES
        ]
        return [MemoryFile(f"{file}/{name}", data) for name, data in unpack(file, archive, members).items()]


def zip_of(texts: Mapping[str, str]) -> bytes:
    return b"".join(stream_zip((name, text.encode(errors="replace")) for name, text in texts.items()))


def stream_zip(files: Iterable[tuple[str, bytes]]) -> Iterator[bytes]:
    """A zip of any size, in pieces, with one file in memory at a time."""
    output = _Tail()
    with ZipFile(output, "w") as archive:
        for name, data in files:
            # A bare ZipInfo has a fixed date, so the same content gives the same zip.
            member = ZipInfo(name)
            member.external_attr = 0o100644 << 16
            archive.writestr(member, data, ZIP_STORED if name.endswith(".png") else ZIP_DEFLATED)
            yield output.take()
    yield output.take()


class _Tail(io.BytesIO):
    """The part of a file that is not yet sent.

    It can seek, so zipfile puts each size before its data. Some unzippers refuse it after stored data.
    """

    sent = 0

    def tell(self) -> int:
        return self.sent + super().tell()

    def seek(self, position: int, whence: int = io.SEEK_SET, /) -> int:
        return self.sent + super().seek(position - self.sent if whence == io.SEEK_SET else position, whence)

    def take(self) -> bytes:
        data = self.getvalue()
        self.sent += len(data)
        super().seek(0)
        self.truncate()
        return data
