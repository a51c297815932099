"""Keeps freed memory in the process, for code that makes and drops large arrays all the time."""

from functools import cache

import numpy as np

# glibc learns from blocks of up to 32 MB.
BLOCK_BYTES = 30 * 2**20


@cache
def keep_freed_memory() -> None:
    """By default glibc hands each freed frame back to the system, which must then clear it for the next.

    It stops doing so for blocks smaller than one that it has seen freed (mallopt(3), M_MMAP_THRESHOLD).
    """
    np.empty(BLOCK_BYTES, np.uint8)
