"""The runner's handle on a warm process."""

import os
import socket
import subprocess
from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from trackers.running.child import protocol

_BOOT = Path(__file__).resolve().parent / "child" / "boot.py"
_PATIENCE_SECONDS = 3

# All that a tracker sees of our environment. Some builds of Python cannot start without the first.
_PASSED_ON = ("LD_LIBRARY_PATH",)
_PASSED_ON_UNCONFINED = (*_PASSED_ON, "PATH", "HOME", "TMPDIR", "PYTHONPATH", "CUDA_VISIBLE_DEVICES")
_THREAD_LIMITS = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "NUMBA_NUM_THREADS",
    "OPENCV_FOR_THREADS_NUM",
)


class Ending(NamedTuple):
    """`exit_code` is negative for a signal. Both are None where the warm process itself was lost."""

    exit_code: int | None
    peak_memory: int | None


class WarmProcess:
    def __init__(self, python: Path, threads: int, confined: bool) -> None:
        passed_on = _PASSED_ON if confined else _PASSED_ON_UNCONFINED
        environment = {name: os.environ[name] for name in passed_on if name in os.environ}
        environment |= dict.fromkeys(_THREAD_LIMITS, str(threads))
        environment |= {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "PYTHONUNBUFFERED": "1"}
        self._runs = count()
        self._control, theirs = socket.socketpair()
        self._control.settimeout(_PATIENCE_SECONDS)
        with theirs:
            self._process = subprocess.Popen(
                [python, _BOOT, str(theirs.fileno())],
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                # Ctrl-C is for the runner to act on. Only a session keeps a stranger's code from the
                # terminal, but Linux ignores the runner's niceness across sessions.
                start_new_session=confined,
                process_group=None if confined else 0,
            )

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def start_child(self, libraries: Collection[str], pipes: Sequence[int]) -> int:
        """Returns the run's number at once; the child speaks on its pipes when it is up."""
        run = next(self._runs)
        bits = sum(1 << protocol.LIBRARIES.index(name) for name in libraries)
        # If the warm process has gone, the pipes will say so.
        with suppress(ConnectionError):
            socket.send_fds(self._control, [protocol.COMMAND.pack(protocol.START, run, bits)], pipes)
        return run

    def stop_child(self, run: int) -> Ending:
        """Kills the child and all that it started, unless it has ended already."""
        reply = b""
        try:
            with suppress(OSError):
                self._control.sendall(protocol.COMMAND.pack(protocol.STOP, run, 0))
                reply = self._control.recv(protocol.ENDING.size)
        finally:
            # A late answer would be taken for the next run's.
            if not reply:
                self._process.kill()
                self.close()
        return Ending(*protocol.ENDING.unpack(reply)) if reply else Ending(None, None)

    def close(self) -> None:
        self._control.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_PATIENCE_SECONDS)
        self._process.kill()
        self._process.wait()
