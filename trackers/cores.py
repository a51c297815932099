"""How many processor cores work may be spread over."""

import os
import sys


def usable_cores() -> int:
    """A container or a cluster's job may be given only some of the machine's."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
