"""What a run's times are measured on."""

import os
import platform
import re
import sys
from functools import cache
from pathlib import Path


@cache
def describe_hardware(threads: int) -> str:
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"^model name\s*: (.+)$", cpuinfo.read_text() if cpuinfo.exists() else "", re.MULTILINE)
    processor = model[1] if model else platform.machine()
    return f"{processor}, {threads} {'thread' if threads == 1 else 'threads'}"


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
