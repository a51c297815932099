"""Finds the byte at which a video file breaks.

FFmpeg reads a cut file to its new end, and steps over a damaged stretch, without complaint. A header's count
of frames is often wrong in a sound file, so it cannot tell. But each part of a container gives its length,
and in a sound file each leads to the next.
"""

import re
from collections.abc import Callable
from pathlib import Path

Read = Callable[[int, int], bytes]

MP4_BOXES = {b"ftyp", b"moov", b"mdat", b"moof", b"free", b"wide", b"skip"}
TAG = re.compile(rb"[\x20-\x7e]{4}")
EBML_HEADER, SEGMENT, CLUSTER = (bytes.fromhex(name) for name in ("1a45dfa3", "18538067", "1f43b675"))
# What a segment or a cluster may hold (RFC 9559).
MATROSKA_PARTS = {
    *(EBML_HEADER, SEGMENT, CLUSTER),
    *map(bytes.fromhex, ["114d9b74", "1549a966", "1654ae6b", "1c53bb6b", "1941a469", "1043a770", "1254c367"]),
    *map(bytes.fromhex, ["5854", "e7", "a7", "ab", "a3", "a0", "af", "ec", "bf"]),
}
ASF_HEADER = bytes.fromhex("3026b2758e66cf11a6d900aa0062ce6c")
ASF_FILE_PROPERTIES = bytes.fromhex("a1dcab8c47a9cf118ee400c00c205365")
MAX_ASF_PACKET = 2**20
ASF_PACKET_START = b"\x82\x00\x00"


def is_container(path: Path) -> bool:
    """Whether the file starts as a video does."""
    with path.open("rb") as file:
        return _walker(file.read(16)) is not None


def first_break(path: Path) -> int | None:
    """Where the first part that is missing, cut or unreadable starts."""
    with path.open("rb") as file:

        def read(place: int, length: int) -> bytes:
            file.seek(place)
            return file.read(length)

        walk = _walker(read(0, 16))
        return walk(read, path.stat().st_size) if walk else None


def _walker(head: bytes) -> Callable[[Read, int], int | None] | None:
    if head[4:8] in MP4_BOXES:
        return _mp4
    if head.startswith(b"RIFF") and head[8:11] == b"AVI":
        return _avi
    if head.startswith(EBML_HEADER):
        return _matroska
    if head.startswith(ASF_HEADER):
        return _asf
    return _gif if head.startswith((b"GIF87a", b"GIF89a")) else None


def _mp4(read: Read, size: int) -> int | None:
    place, seen = 0, set()
    while place < size:
        header = read(place, 16)
        length, kind = int.from_bytes(header[:4]), header[4:8]
        if length == 1:
            length = int.from_bytes(header[8:])
        elif length == 0 and kind == b"mdat":
            return None
        if length < 8 or place + length > size or not TAG.fullmatch(kind):
            # Some recorders append bytes that are no box, but only to a file that is complete.
            is_open = b"moof" in seen and b"mfra" not in seen
            return size if kind in MP4_BOXES else place if is_open else None
        seen.add(kind)
        place += length
    return None


def _avi(read: Read, size: int) -> int | None:
    """A file above 1 GB is several RIFF chunks in a row."""
    place = end = 0
    while place < end or read(place, 4) == b"RIFF":
        header = read(place, 12)
        kind, length = header[:4], int.from_bytes(header[4:8], "little")
        if kind == b"RIFF":
            # A recorder that writes to a stream leaves the length unset.
            end = size if length in (0, 0xFFFFFFFF) else place + 8 + length
        if kind == b"RIFF" or (kind == b"LIST" and header[8:] in (b"movi", b"rec ")):
            place += 12
        elif TAG.fullmatch(kind) and place + 8 + length <= size:
            place += 8 + length + length % 2
            # The index comes last, and recorders are careless about what follows it.
            place = max(place, end) if kind == b"idx1" else place
        else:
            return place
    return None


def _matroska(read: Read, size: int) -> int | None:
    place, end = 0, size
    while place < end:
        header = read(place, 12).ljust(12, b"\0")
        kind = header[: 9 - header[0].bit_length()]
        if kind not in MATROSKA_PARTS or not header[len(kind)]:
            return place
        width = 9 - header[len(kind)].bit_length()
        unknown = (1 << 7 * width) - 1
        length = int.from_bytes(header[len(kind) : len(kind) + width]) & unknown
        start = place + len(kind) + width
        # A live recording leaves the lengths of these two open.
        if kind in (SEGMENT, CLUSTER):
            end = start + length if kind == SEGMENT and length != unknown else end
        elif (start := start + length) > size:
            return place
        place = min(start, size)
    return None


def _asf(read: Read, size: int) -> int | None:
    """After the header, and 50 bytes of the data object's own, come packets of one length."""
    header_length = int.from_bytes(read(16, 8), "little")
    header = read(0, min(header_length, 2**20))
    if header_length + 50 > size or (properties := header.find(ASF_FILE_PROPERTIES)) < 0:
        return 0
    packets, flags, length = (
        int.from_bytes(header[properties + start : properties + stop], "little")
        for start, stop in ((56, 64), (88, 92), (92, 96))
    )
    first = header_length + 50
    # A broadcast does not know its length.
    if flags & 1 or not 0 < length <= MAX_ASF_PACKET:
        return None
    is_marked = read(first, 3) == ASF_PACKET_START
    for place in range(first, first + packets * length, length):
        if place + length > size or (is_marked and not _is_asf_packet(read(place, length))):
            return place
    return None


def _is_asf_packet(packet: bytes) -> bool:
    """Its payloads each belong to a stream, and fit. Two bits give the width of each field that varies."""

    def width(flags: int, shift: int) -> int:
        return (0, 1, 2, 4)[flags >> shift & 3]

    def number(place: int, length: int) -> int:
        return int.from_bytes(packet[place : place + length], "little")

    if not packet.startswith(ASF_PACKET_START):
        return False
    layout, fields = number(3, 1), number(4, 1)
    place = 11 + sum(width(layout, shift) for shift in (1, 3, 5))
    payloads = number(place, 1) if layout & 1 else 0
    place += 1
    for _ in range(payloads & 63):
        if not number(place, 1) & 127:
            return False
        place += 1 + width(fields, 4) + width(fields, 2)
        for length in width(fields, 0), width(payloads, 6):
            place += length + number(place, length)
    return place <= len(packet)


def _gif(read: Read, size: int) -> int | None:
    def palette_length(place: int) -> int:
        flags = int.from_bytes(read(place, 1))
        return 6 << (flags & 7) if flags & 0x80 else 0

    place = 13 + palette_length(10)
    while (kind := read(place, 1)) != b";":
        if kind not in (b"!", b","):
            return place
        place += 2 if kind == b"!" else 11 + palette_length(place + 9)
        while length := int.from_bytes(read(place, 1)):
            place += 1 + length
        place += 1
    return None
