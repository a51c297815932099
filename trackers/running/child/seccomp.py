"""A seccomp filter that refuses every system call but those that computing needs.

So there are no sockets, no new processes, no signals to others, and no shared memory, keys or file
attributes in which to leave something for a later run.
"""

import ctypes
import errno
import os
import struct
from collections.abc import Sequence
from typing import NamedTuple

from trackers.running.child import linux
from trackers.running.child.system_calls import MACHINES, NUMBERS

_AUDIT_ARCHITECTURES = (0xC000003E, 0xC00000B7)
_MODE_FILTER = 2
# Classic BPF, over the kernel's struct seccomp_data.
_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
_NUMBER_AT, _ARCHITECTURE_AT, _ARGUMENTS_AT = 0, 4, 16
_ALLOW, _FAIL_WITH, _KILL = 0x7FFF0000, 0x00050000, 0x80000000
# From this number on, calls are so new that the C library has a fallback if told that they do not exist.
_FIRST_RECENT_CALL = 424

_THREAD = 0x10000 | 0x400  # CLONE_THREAD | CLONE_FILES
_MAP_SHARED, _MAP_ANONYMOUS = 0x01, 0x20
_DESCRIPTOR_COMMANDS = (0, 1, 2, 3, 4, 1030)  # F_DUPFD to F_SETFL, and F_DUPFD_CLOEXEC
_DESCRIPTOR_IOCTLS = (0x5401, 0x5421, 0x5450, 0x5451)  # TCGETS, FIONBIO, FIONCLEX, FIOCLEX


class _Only(NamedTuple):
    """The call is allowed if the bits `mask` of this argument are one of `values`."""

    argument: int
    values: Sequence[int]
    mask: int = 0xFFFFFFFF


def restrict_system_calls() -> None:
    program = _program(MACHINES.index(os.uname().machine))
    code = ctypes.create_string_buffer(b"".join(program))
    described = struct.pack("HP", len(program), ctypes.addressof(code))
    linux.call("prctl", linux.PR_SET_SECCOMP, _MODE_FILTER, described, 0, 0)


def _conditions() -> dict[str, _Only]:
    # Before Linux 6.2, Landlock lets a file that is opened for reading be truncated.
    modes = (os.O_RDONLY, os.O_WRONLY, os.O_RDWR, os.O_WRONLY | os.O_TRUNC, os.O_RDWR | os.O_TRUNC)
    return {
        "open": _Only(1, modes, os.O_ACCMODE | os.O_TRUNC),
        "openat": _Only(2, modes, os.O_ACCMODE | os.O_TRUNC),
        "clone": _Only(0, [_THREAD], _THREAD),
        # Shared anonymous pages outlive their mapping, and so would escape the memory limit.
        "mmap": _Only(3, [0, _MAP_SHARED, _MAP_ANONYMOUS], _MAP_SHARED | _MAP_ANONYMOUS),
        "fcntl": _Only(1, _DESCRIPTOR_COMMANDS),
        "ioctl": _Only(1, _DESCRIPTOR_IOCTLS),
        "prctl": _Only(0, [linux.PR_SET_NAME, linux.PR_GET_NAME]),
        "kill": _Only(0, [os.getpid()]),
        "tgkill": _Only(0, [os.getpid()]),
        "prlimit64": _Only(0, [0]),
        "sched_setaffinity": _Only(0, [0]),
    }


def _program(machine: int) -> list[bytes]:
    program = [
        _step(_LOAD, _ARCHITECTURE_AT),
        _step(_IF_EQUAL, _AUDIT_ARCHITECTURES[machine], skip_if_so=1),
        _step(_RETURN, _KILL),
        _step(_LOAD, _NUMBER_AT),
    ]
    conditions = _conditions()
    for name, numbers in NUMBERS.items():
        if (number := numbers[machine]) is not None:
            verdict = _verdict(conditions.get(name))
            program += [_step(_IF_EQUAL, number, skip_if_not=len(verdict)), *verdict]
    return [
        *program,
        _step(_IF_AT_LEAST, _FIRST_RECENT_CALL, skip_if_so=1),
        _step(_RETURN, _FAIL_WITH | errno.EPERM),
        _step(_RETURN, _FAIL_WITH | errno.ENOSYS),
    ]


def _verdict(only: _Only | None) -> list[bytes]:
    if only is None:
        return [_step(_RETURN, _ALLOW)]
    count = len(only.values)
    return [
        _step(_LOAD, _ARGUMENTS_AT + 8 * only.argument),
        _step(_AND, only.mask),
        *(_step(_IF_EQUAL, value, skip_if_so=count - place) for place, value in enumerate(only.values)),
        _step(_RETURN, _FAIL_WITH | errno.EPERM),
        _step(_RETURN, _ALLOW),
    ]


def _step(operation: int, operand: int, skip_if_so: int = 0, skip_if_not: int = 0) -> bytes:
    return struct.pack("HBBI", operation, skip_if_so, skip_if_not, operand)
