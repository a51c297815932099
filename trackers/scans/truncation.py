"""Finds videos that were cut short, which FFmpeg reads to their new end without complaint.

A header's count of frames is often wrong in a sound file, but its count of bytes is not.
"""

import os
from pathlib import Path
from typing import BinaryIO

MP4_BOXES = {b"ftyp", b"moov", b"mdat", b"moof", b"free", b"wide", b"skip"}
EBML_HEADER = bytes.fromhex("1a45dfa3")
ASF_HEADER = bytes.fromhex("3026b2758e66cf11a6d900aa0062ce6c")
ASF_FILE_PROPERTIES = bytes.fromhex("a1dcab8c47a9cf118ee400c00c205365")
GIF_TRAILER = b"\x00;"


def is_cut_short(path: Path) -> bool:
    size = path.stat().st_size
    with path.open("rb") as file:
        head = file.read(4096)
        if head[4:8] in MP4_BOXES:
            return _mp4_end(file, size) > size
        if head.startswith(b"RIFF"):
            return _avi_end(file) > size
        if head.startswith(EBML_HEADER):
            return _matroska_end(head) > size
        if head.startswith(ASF_HEADER):
            return _asf_end(head) > size
        if head.startswith((b"GIF87a", b"GIF89a")):
            file.seek(-min(size, 4096), os.SEEK_END)
            return not file.read().rstrip(b"\x00\r\n ").endswith(GIF_TRAILER)
    return False


def _mp4_end(file: BinaryIO, size: int) -> int:
    end = 0
    while end + 8 <= size:
        file.seek(end)
        header = file.read(16)
        length = int.from_bytes(header[:4])
        if length == 1:
            length = int.from_bytes(header[8:])
        # A length of 0 means "to the end", and some recorders append bytes that are no box.
        if length < 8 or (end + length > size and header[4:8] not in MP4_BOXES):
            break
        end += length
    return end


def _avi_end(file: BinaryIO) -> int:
    """A file above 1 GB is several RIFF chunks in a row."""
    end = 0
    while True:
        file.seek(end + end % 2)
        header = file.read(8)
        length = int.from_bytes(header[4:], "little")
        # A recorder that writes to a stream leaves the length unset.
        if header[:4] != b"RIFF" or length in (0, 0xFFFFFFFF):
            return end
        end += end % 2 + 8 + length


def _matroska_end(head: bytes) -> int:
    """The end of the segment, which is the second element; 0 where a live recording leaves it open."""
    end = 0
    for _ in range(2):
        field = head[end + 4 : end + 12]
        if not field or not field[0]:
            return 0
        width = 9 - field[0].bit_length()
        unknown = (1 << 7 * width) - 1
        length = int.from_bytes(field[:width]) & unknown
        if length == unknown:
            return 0
        end += 4 + width + length
    return end


def _asf_end(head: bytes) -> int:
    place = head.find(ASF_FILE_PROPERTIES)
    if place < 0 or int.from_bytes(head[place + 88 : place + 89]) & 1:  # a broadcast has no size
        return 0
    return int.from_bytes(head[place + 40 : place + 48], "little")
