"""Landlock rules: the files that a confined tracker may read and write."""

import os
import stat
import struct
from collections.abc import Iterable
from pathlib import Path

from trackers.running.child import linux

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION = _PATH_BENEATH = 1

_WRITE_FILE, _READ_FILE, _READ_FOLDER = 1 << 1, 1 << 2, 1 << 3
_REMOVE_FOLDER, _REMOVE_FILE, _MAKE_FOLDER, _MAKE_FILE = 1 << 4, 1 << 5, 1 << 7, 1 << 8
_MOVE, _TRUNCATE = 1 << 13, 1 << 14
_READING = _READ_FILE | _READ_FOLDER
_WRITING = _WRITE_FILE | _TRUNCATE | _MAKE_FILE | _MAKE_FOLDER | _REMOVE_FILE | _REMOVE_FOLDER | _MOVE
# How many rights each version of Landlock knows. What the early ones lack, the seccomp filter covers.
_RIGHTS_KNOWN = {1: 13, 2: 14, 3: 15}


def restrict_files(readable: Iterable[Path], writable: Iterable[Path]) -> None:
    """Each path is a file, or a folder with all beneath it."""
    version = linux.call("syscall", _CREATE_RULESET, None, 0, _ASK_VERSION)
    handled = (1 << _RIGHTS_KNOWN[min(version, max(_RIGHTS_KNOWN))]) - 1
    ruleset = linux.call("syscall", _CREATE_RULESET, struct.pack("Q", handled), 8, 0)
    for path in readable:
        _allow(ruleset, path, _READING)
    for path in writable:
        _allow(ruleset, path, (_READING | _WRITING) & handled)
    linux.call("syscall", _RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def _allow(ruleset: int, path: Path, rights: int) -> None:
    try:
        place = os.open(path, os.O_PATH)
    except (FileNotFoundError, PermissionError):
        return
    if not stat.S_ISDIR(os.fstat(place).st_mode):
        rights &= _READ_FILE | _WRITE_FILE | _TRUNCATE
    linux.call("syscall", _ADD_RULE, ruleset, _PATH_BENEATH, struct.pack("=Qi", rights, place), 0)
    os.close(place)
