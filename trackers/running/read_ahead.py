"""Decodes frames some way ahead of the tracker that is timed on them."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, islice
from typing import TypeVar

Item = TypeVar("Item")

# Taking turns frame by frame, decoder and tracker push each other out of the processor's caches, which
# makes a light tracker's times a third longer.
_BATCH = 16


def in_bursts(items: Iterable[Item]) -> Iterator[Item]:
    """The same items, made a batch at a time. An exception comes in place of its whole batch."""
    return chain.from_iterable(_batches(items))


def read_ahead(items: Iterable[Item]) -> Iterator[Item]:
    """The same, with the next batch made in another thread meanwhile."""
    batches = _batches(items)
    # Not a `with` block: the garbage collector may close this generator from the pool's own thread.
    pool = ThreadPoolExecutor(1, "read-ahead")
    try:
        coming = pool.submit(next, batches, None)
        while True:
            current, coming = coming, pool.submit(next, batches, None)
            if not (batch := current.result()):
                return
            yield from batch
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    source = iter(items)
    while batch := list(islice(source, _BATCH)):
        yield batch
