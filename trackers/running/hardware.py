"""Names what a run's times were measured on."""

import platform
import re
from functools import cache
from pathlib import Path


@cache
def describe_hardware(threads: int) -> str:
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"^model name\s*: (.+)$", cpuinfo.read_text() if cpuinfo.exists() else "", re.MULTILINE)
    processor = model[1] if model else platform.machine()
    return f"{processor}, {threads} {'thread' if threads == 1 else 'threads'}"
