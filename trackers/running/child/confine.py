"""Confines this process for good, before any of a plugin's code runs in it."""

import os
import resource
import site
import struct
import sys
import tempfile
from pathlib import Path
from typing import Any

from trackers.running.child import linux
from trackers.running.child.landlock import restrict_files
from trackers.running.child.seccomp import restrict_system_calls
from trackers.running.child.system_calls import MACHINES

_SYSTEM_FILES = (
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache", "/dev/urandom"),
    # Without these, torch falls back to its slowest kernels.
    *("/proc/cpuinfo", "/sys/devices/system/cpu"),
    *("/proc/meminfo", "/proc/self/maps", "/proc/self/stat", "/proc/self/statm", "/proc/self/status"),
)
_CAPABILITIES_VERSION = 0x20080522


class ConfinementError(Exception):
    """This machine cannot confine a tracker. The message says why."""


def confine(plugin_files: list[str], settings: dict[str, Any]) -> None:
    if sys.platform != "linux" or os.uname().machine not in MACHINES or sys.maxsize < 2**32:
        raise ConfinementError(f"that needs Linux on {' or '.join(MACHINES)}")
    if len(list(Path("/proc/self/task").iterdir())) > 1:
        raise ConfinementError("a library has started a thread, which would stay unconfined")
    readable = [*map(Path, [*plugin_files, *_SYSTEM_FILES]), *_python_folders()]
    _check_apart(settings["keep_out"], readable)
    scratch = settings["scratch"]
    os.chdir(scratch)
    os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = scratch
    _limit_resources(settings["memory_bytes"], settings["scratch_bytes"])
    linux.call("prctl", linux.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    try:
        restrict_files(readable, [Path(scratch), Path(os.devnull)])
    except OSError as error:
        raise ConfinementError(
            f"Landlock is not available ({error.strerror}); it needs Linux 5.13 or later, and to be enabled"
        ) from None
    # Root could otherwise raise its own limits.
    linux.call("capset", struct.pack("Ii", _CAPABILITIES_VERSION, 0), bytes(24))
    try:
        restrict_system_calls()
    except OSError as error:
        raise ConfinementError(f"seccomp is not available ({error.strerror})") from None


def _python_folders() -> list[Path]:
    """Not all of sys.path: an editable install puts a whole checkout there, with whatever lies in it."""
    prefixes = [Path(prefix, name) for prefix in (sys.prefix, sys.base_prefix) for name in ("lib", "lib64")]
    packages = {*site.getsitepackages(), site.getusersitepackages()} & set(sys.path)
    libraries = filter(None, os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep))
    return [*prefixes, *map(Path, [*packages, *libraries]), Path(__file__).parents[2]]


def _check_apart(keep_out: list[str], readable: list[Path]) -> None:
    for private in keep_out:
        for folder in readable:
            if Path(private).is_relative_to(folder.resolve()):
                raise ConfinementError(f"{private} lies within {folder}, which the plugin may read; move it")


def _limit_resources(memory_bytes: int, scratch_bytes: int) -> None:
    # The libraries loaded so far reserve much that they never use, so the allowance comes on top.
    reserved = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    limits = {
        resource.RLIMIT_AS: reserved + memory_bytes,
        resource.RLIMIT_FSIZE: scratch_bytes,
        resource.RLIMIT_NOFILE: 256,
        # It counts all of this user's threads. The watchdog's limit for one tracker is far lower.
        resource.RLIMIT_NPROC: 8192,
        # A core dump would hold frames. Unlike 0, 1 also stops those that are piped to a program.
        resource.RLIMIT_CORE: 1,
    }
    for kind, wanted in limits.items():
        hard = resource.getrlimit(kind)[1]
        limit = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        resource.setrlimit(kind, (limit, limit))
