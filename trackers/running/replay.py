"""Lets several trackers share one decoding of a scan."""

from collections.abc import Callable, Iterable, Iterator
from itertools import count, islice

from trackers.contract import Image

MEMORY_BYTES = 1 << 30


class Replay:
    """Iterable many times. Frames are decoded when first wanted, and kept up to `memory` bytes.

    A scan that does not fit is decoded again by each pass that gets beyond the frames kept.
    """

    def __init__(self, decode: Callable[[], Iterable[Image]], memory: int = MEMORY_BYTES) -> None:
        self._decode = decode
        self._room = memory
        self._kept: list[Image] = []
        self._complete = False
        # A decoding that stands just after the last frame kept, for whichever pass gets there next.
        self._source: Iterator[Image] | None = None

    def __iter__(self) -> Iterator[Image]:
        for index in count():
            if index == len(self._kept):
                if self._complete:
                    return
                # Taken away while in use: if it raises, the next pass must not mistake that for the end.
                source, self._source = self._source or islice(self._decode(), index, None), None
                image = next(source, None)
                if image is None:
                    self._complete = True
                    return
                if image.nbytes > self._room:
                    yield image
                    yield from source
                    return
                self._room -= image.nbytes
                self._kept.append(image)
                self._source = source
            yield self._kept[index]
