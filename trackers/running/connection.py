"""The runner's end of the pipes to one tracker's process. No call here waits beyond its limit."""

import math
import os
import select
import signal
import sys
from collections.abc import Callable, Collection
from contextlib import suppress
from time import perf_counter

from trackers.running.child import protocol
from trackers.running.confinement import MEGABYTE
from trackers.running.log import CappedLog
from trackers.running.warm_process import Ending, WarmProcess
from trackers.running.watchdog import Watchdog

_PIPE_BYTES = 1 << 20


class ChildError(Exception):
    """The message completes a sentence that starts with the method's name: "update ..."."""


class RunnerError(OSError):
    """This machine could not carry out a run, through no fault of the tracker's."""


class Connection:
    def __init__(self, warm: WarmProcess, libraries: Collection[str], on_wait: Callable[[], None]) -> None:
        self.log = CappedLog()
        self.watchdog: Watchdog | None = None
        self.most_output = math.inf
        self.gpu = ""
        self._warm = warm
        self._on_wait = on_wait
        self._ending: Ending | None = None
        their_frames, self._frames = os.pipe()
        self._replies, their_replies = os.pipe()
        self._output, their_output = os.pipe()
        theirs = (their_frames, their_replies, their_output)
        try:
            self._run = warm.start_child(libraries, theirs)
        except BaseException:
            self._close_pipes()
            raise
        finally:
            for pipe in theirs:
                os.close(pipe)
        os.set_blocking(self._frames, False)
        os.set_blocking(self._output, False)
        if sys.platform == "linux":
            import fcntl  # Windows has none.

            # A whole frame then goes in one write. The system may refuse, which only costs time.
            with suppress(OSError):
                fcntl.fcntl(self._frames, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
        self._poll = select.poll()
        self._poll.register(self._replies, select.POLLIN)
        self._poll.register(self._output, select.POLLIN)

    def ask(self, header: bytes, body: memoryview, limit: float) -> tuple[bytes, float]:
        """Sends one message. Returns the reply, and the seconds from the first byte sent to the last read."""
        token = os.urandom(protocol.TOKEN_BYTES)
        started = perf_counter()
        next_notice = started + 1
        unsent = self._send([memoryview(header), body, memoryview(token)])
        while True:
            wait = min(started + limit, next_notice) - perf_counter()
            ready = dict(self._poll.poll(max(wait, 0) * 1000))
            if self._replies in ready:
                return self._read_reply(token), perf_counter() - started
            if self._frames in ready:
                unsent = self._send(unsent)
            if self._output in ready:
                self._read_output()
                if len(self.log) > self.most_output:
                    raise ChildError(f"printed more than {self.most_output / MEGABYTE:g} MB")
            if perf_counter() >= started + limit:
                raise ChildError(f"gave no answer within {limit:g} s")
            if perf_counter() >= next_notice:
                self._on_wait()
                next_notice = perf_counter() + 1

    def close(self) -> Ending:
        """Ends the process and completes the log."""
        if self._ending is None:
            self._ending = Ending(None, None)
            try:
                if self.watchdog:
                    self.watchdog.stop()
                self._ending = self._warm.stop_child(self._run)
                self._read_output()
            finally:
                self._close_pipes()
        return self._ending

    def _send(self, parts: list[memoryview]) -> list[memoryview]:
        """Writes as much as the pipe takes, and returns the rest, for which it then watches the pipe."""
        try:
            sent = os.writev(self._frames, parts)
        except BlockingIOError:
            sent = 0
        except BrokenPipeError:
            # The child has gone; the reply pipe will tell how.
            sent = sum(map(len, parts))
        rest = []
        for part in parts:
            if sent < len(part):
                rest.append(part[sent:])
            sent = max(sent - len(part), 0)
        self._poll.register(self._frames, select.POLLOUT)
        if not rest:
            self._poll.unregister(self._frames)
        return rest

    def _read_reply(self, token: bytes) -> bytes:
        reply = os.read(self._replies, protocol.REPLY.size + 1)
        if not reply:
            raise ChildError(_cause_of_death(self.close()))
        if len(reply) != protocol.REPLY.size or not (
            reply[1:].startswith(token) or reply[:1] == protocol.FAILED
        ):
            raise ChildError("wrote to the runner's pipe")
        return reply

    def _read_output(self) -> None:
        with suppress(BlockingIOError):
            output = os.read(self._output, _PIPE_BYTES)
            self.log.add(output)
            if not output:
                with suppress(KeyError):
                    self._poll.unregister(self._output)

    def _close_pipes(self) -> None:
        for pipe in (self._frames, self._replies, self._output):
            os.close(pipe)


def _cause_of_death(ending: Ending) -> str:
    if ending.exit_code is None:
        return "ended when the process that started it was lost"
    if ending.exit_code >= 0:
        return f"exited with status {ending.exit_code}"
    if ending.exit_code == -signal.SIGKILL:
        return "was killed, perhaps for lack of memory"
    return f"crashed ({signal.strsignal(-ending.exit_code)})"
