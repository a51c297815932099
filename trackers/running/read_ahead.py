"""Decodes the next frames while a tracker works on the current one."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")

_DEPTH = 8


def read_ahead(items: Iterable[Item]) -> Iterator[Item]:
    """The same items, none of them None, and the same exception in its turn, made in another thread."""
    source = iter(items)

    def take() -> Item | None:
        return next(source, None)

    # Not a `with` block: the garbage collector may close this generator from the pool's own thread.
    pool = ThreadPoolExecutor(1, "read-ahead")
    try:
        pending = deque(pool.submit(take) for _ in range(_DEPTH))
        while (item := pending.popleft().result()) is not None:
            pending.append(pool.submit(take))
            yield item
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
