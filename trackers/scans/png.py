"""Frames as PNG files, which a browser shows as they are.

Through libpng, a colour frame costs more than decoding the video did. One fixed filter and the fastest
library for each direction give files of about the same size three to four times sooner.
"""

import struct
from itertools import pairwise

import deflate
import numpy as np
from isal import isal_zlib

from trackers.contract import Image

SIGNATURE = b"\x89PNG\r\n\x1a\n"
HEADER = struct.Struct(">IIBB3x")
GRAY, RGB = 0, 2
# The filter that stores each row as its difference from the row above.
UP = 2
BAND = 24
# A chunk has its length and kind before its data, and a checksum after.
BEFORE, AFTER = 8, 4
HEADER_START = len(SIGNATURE) + BEFORE
PIXELS_START = HEADER_START + HEADER.size + AFTER + BEFORE
PIXELS_END = -(AFTER + BEFORE + AFTER)


def encode_png(image: Image) -> bytes:
    height, width = image.shape[:2]
    rows = image.reshape(height, -1)
    filtered = np.empty((height, 1 + rows.shape[1]), np.uint8)
    filtered[:, 0] = UP
    filtered[0, 1:] = rows[0]
    np.subtract(rows[1:], rows[:-1], out=filtered[1:, 1:])
    header = HEADER.pack(width, height, 8, GRAY if image.ndim == 2 else RGB)
    pixels = isal_zlib.compress(filtered.data, 2)
    return b"".join([SIGNATURE, *_chunk(b"IHDR", header), *_chunk(b"IDAT", pixels), *_chunk(b"IEND", b"")])


def decode_png(data: bytes) -> Image:
    """Reads only what `encode_png` wrote."""
    width, height, _, colour = HEADER.unpack_from(data, HEADER_START)
    shape = (height, width) if colour == GRAY else (height, width, 3)
    size = height + int(np.prod(shape))
    filtered = deflate.zlib_decompress(data[PIXELS_START:PIXELS_END], size)
    return _summed_down(np.frombuffer(filtered, np.uint8).reshape(height, -1)[:, 1:]).reshape(shape)


def _summed_down(rows: Image) -> Image:
    """As cumsum, which adds a byte at a time and takes three to five times as long as these sums of rows."""
    bands = np.zeros((-(-len(rows) // BAND), BAND, rows.shape[1]), np.uint8)
    sums = bands.reshape(-1, rows.shape[1])[: len(rows)]
    sums[:] = rows
    for row in range(1, BAND):
        bands[:, row] += bands[:, row - 1]
    for above, band in pairwise(bands):
        band += above[-1]
    return sums


def _chunk(kind: bytes, data: bytes) -> list[bytes]:
    return [len(data).to_bytes(4), kind, data, isal_zlib.crc32(data, isal_zlib.crc32(kind)).to_bytes(4)]
