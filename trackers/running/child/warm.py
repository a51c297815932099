"""The warm process: it imports heavy libraries once, and forks a fresh child for each run.

It is told nothing about a run but which libraries to import, so no child inherits a frame, a box, a
parameter or another plugin's code.
"""

import faulthandler
import gc
import os
import signal
import socket
import sys
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

from trackers.allocator import keep_freed_memory
from trackers.running.child import linux, protocol
from trackers.running.child.tracking import track


def serve(control_fd: int) -> NoReturn:
    """Obeys the runner until its end of the socket closes, as it does however the runner dies."""
    control = socket.socket(fileno=control_fd)
    children: dict[int, int] = {}
    # NumPy would import these on first use, in every child.
    import_module("numpy.fft")
    import_module("numpy.random")
    keep_freed_memory()
    try:
        while True:
            message, pipes, _, _ = socket.recv_fds(control, protocol.COMMAND.size, 3)
            if not message:
                break
            command, run, libraries = protocol.COMMAND.unpack(message)
            if command == protocol.START:
                _import_libraries(libraries)
                children[run] = _fork(control, *pipes)
            else:
                control.sendall(protocol.ENDING.pack(*_stop(children.pop(run))))
    except ConnectionError:
        pass
    finally:
        for pid in children.values():
            _stop(pid)
    os._exit(0)


def _import_libraries(bits: int) -> None:
    for index, name in enumerate(protocol.LIBRARIES):
        if bits >> index & 1:
            # The plugin's own import will fail in the same way, where it can be reported.
            with suppress(Exception):
                import_module(name)


def _fork(control: socket.socket, frames: int, replies: int, log: int) -> int:
    # Otherwise a child's first collection would touch, and so copy, every page of the libraries' objects.
    gc.freeze()
    parent = os.getpid()
    pid = os.fork()
    if pid == 0:
        try:
            control.close()
            _detach(parent, log)
            track(frames, replies)
        finally:
            os._exit(0)
    for pipe in (frames, replies, log):
        os.close(pipe)
    return pid


def _detach(parent: int, log: int) -> None:
    """Gives the child a process group to be killed by, death with its parent, and the log for all output."""
    os.setpgid(0, 0)
    if sys.platform == "linux":
        linux.call("prctl", linux.PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() != parent:
        os._exit(1)
    os.dup2(log, 1)
    os.dup2(log, 2)
    os.close(log)
    faulthandler.enable()


def _stop(pid: int) -> tuple[int, int]:
    os.kill(pid, signal.SIGKILL)
    # Until the child is reaped, its number can name no group but its own.
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(pid, signal.SIGKILL)
    _, status, usage = os.wait4(pid, 0)
    return os.waitstatus_to_exitcode(status), usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
