"""Frames read once, and played backward."""

import math
from collections.abc import Iterable, Iterator
from tempfile import SpooledTemporaryFile

import numpy as np

from trackers.contract import Image

MEMORY_BYTES = 256 * 2**20


class Spool:
    """Holds frames in memory, or in a nameless temporary file once they are too many."""

    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(MEMORY_BYTES)  # noqa: SIM115 (closed by `close`)
        self._places: list[tuple[int, tuple[int, ...]]] = []

    def recording(self, images: Iterable[Image]) -> Iterator[Image]:
        for image in images:
            self._places.append((self._file.tell(), image.shape))
            self._file.write(np.ascontiguousarray(image).data)
            yield image

    def backward(self) -> Iterator[Image]:
        for offset, shape in reversed(self._places):
            self._file.seek(offset)
            yield np.frombuffer(self._file.read(math.prod(shape)), np.uint8).reshape(shape)

    def close(self) -> None:
        self._file.close()
