"""Decodes the next frames while a tracker works on the current ones."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")

# Handing over frame by frame would wake the decoder just as each one is being timed.
_BATCH = 16


def read_ahead(items: Iterable[Item]) -> Iterator[Item]:
    """The same items, made in another thread. An exception there comes in place of its whole batch."""
    source = iter(items)

    def take() -> list[Item]:
        return list(islice(source, _BATCH))

    # Not a `with` block: the garbage collector may close this generator from the pool's own thread.
    pool = ThreadPoolExecutor(1, "read-ahead")
    try:
        coming = pool.submit(take)
        while True:
            current, coming = coming, pool.submit(take)
            if not (batch := current.result()):
                return
            yield from batch
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
