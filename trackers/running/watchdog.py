"""Stops a confined tracker at the limits that the kernel cannot keep for one process: threads and disk."""

import os
import signal
import stat
import threading
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from trackers.running.confinement import MEGABYTE

MOST_THREADS = 256
MOST_FILES = 1000
_SECONDS_BETWEEN_LOOKS = 0.05


class Watchdog:
    """`breach` says which limit was passed. Stop it before the process is reaped, while `pid` is its own."""

    def __init__(self, pid: int, scratch: Path, scratch_bytes: int) -> None:
        self.breach = ""
        self._process = Path("/proc", str(pid))
        self._handle = os.pidfd_open(pid)
        self._scratch = scratch
        self._scratch_bytes = scratch_bytes
        self._over = threading.Event()
        self._thread = threading.Thread(target=self._watch, name="watchdog", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._over.set()
        self._thread.join()
        os.close(self._handle)

    def _watch(self) -> None:
        over = False
        while not (over or self.breach):
            over = self._over.wait(_SECONDS_BETWEEN_LOOKS)
            self.breach = self._look()
        if self.breach:
            with suppress(ProcessLookupError):
                signal.pidfd_send_signal(self._handle, signal.SIGKILL)

    def _look(self) -> str:
        if int(self._figures("status").get("Threads", 0)) > MOST_THREADS:
            return f"started more than {MOST_THREADS} threads"
        try:
            files = list(islice(_contents(self._scratch), MOST_FILES + 1))
        except OSError:
            return "made a scratch folder that cannot be read"
        if len(files) > MOST_FILES:
            return f"made more than {MOST_FILES:,} scratch files"
        sizes = {file.st_ino: file.st_blocks * 512 for file in [*files, *self._deleted_but_open()]}
        # The kernel's own count also has deleted files that are only mapped, but nothing on a tmpfs.
        counts = self._figures("io")
        written = int(counts.get("write_bytes", 0)) - int(counts.get("cancelled_write_bytes", 0))
        if max(sum(sizes.values()), written) > self._scratch_bytes:
            return f"wrote more than {self._scratch_bytes // MEGABYTE} MB of scratch files"
        return ""

    def _figures(self, name: str) -> dict[str, str]:
        try:
            lines = (self._process / name).read_text(errors="replace").split("\n")
        except OSError:
            return {}
        return {key: value for key, _, value in (line.partition(":") for line in lines)}

    def _deleted_but_open(self) -> Iterator[os.stat_result]:
        with suppress(OSError):
            for descriptor in (self._process / "fd").iterdir():
                with suppress(OSError):
                    file = descriptor.stat()
                    if stat.S_ISREG(file.st_mode) and not file.st_nlink:
                        yield file


def _contents(folder: Path) -> Iterator[os.stat_result]:
    """Whatever is removed while we look is passed over."""
    waiting = [str(folder)]
    while waiting:
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(waiting.pop()) as entries:
            for entry in entries:
                with suppress(FileNotFoundError):
                    yield entry.stat()
                    if entry.is_dir():
                        waiting.append(entry.path)
