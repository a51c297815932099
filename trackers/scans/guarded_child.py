"""The child process of `guarded.py`."""

import fcntl
import json
import os
import resource
import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from trackers.errors import InputError
from trackers.scans.guarded import DESCRIPTION, Limits
from trackers.scans.reading import open_scan

PIPE_BYTES = 2**20
MAX_MESSAGE = 2000


def main() -> None:
    path, name, values = json.load(sys.stdin)
    limits = Limits(*values)
    # What a decoder prints must not get among the pixels.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    # With room for a whole frame, decoding need not wait for the parent. Only Linux has the setting.
    with suppress(AttributeError, OSError):
        fcntl.fcntl(answers, fcntl.F_SETPIPE_SZ, PIPE_BYTES)
    # A core dump would be a copy of the patient's file.
    _lower(resource.RLIMIT_CORE, 0)
    _lower(resource.RLIMIT_DATA, limits.memory_bytes)
    _lower(resource.RLIMIT_CPU, limits.cpu_seconds)
    try:
        _send_scan(Path(path), name, limits, answers)
    except InputError as error:
        _send(answers, refusal=str(error)[:MAX_MESSAGE])
    except MemoryError:
        _send(answers, out_of_memory=True)
    except OSError as error:
        _send(answers, errno=error.errno or 0)


def _lower(limit: int, value: int) -> None:
    """Fails where the limit is lower already, and for memory on macOS."""
    with suppress(ValueError):
        resource.setrlimit(limit, (value, resource.getrlimit(limit)[1]))


def _send_scan(path: Path, name: str, limits: Limits, answers: BinaryIO) -> None:
    # Nothing handles the alarm, so it ends the process even inside a decoder's own code.
    signal.setitimer(signal.ITIMER_REAL, limits.opening_seconds)
    scan = open_scan(path, name)
    _send(answers, **{key: getattr(scan, key) for key in DESCRIPTION})
    for image, time in scan.frames():
        # Waiting for the parent is not the file's fault.
        signal.setitimer(signal.ITIMER_REAL, 0)
        _send(answers, shape=image.shape, time=time)
        answers.write(image.data)
        answers.flush()
        signal.setitimer(signal.ITIMER_REAL, limits.frame_seconds)
    _send(answers)


def _send(answers: BinaryIO, **message: object) -> None:
    answers.write(json.dumps(message).encode() + b"\n")
    answers.flush()


if __name__ == "__main__":
    main()
