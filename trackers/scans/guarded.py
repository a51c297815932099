"""A scan decoded in a child process, where a bad file can exhaust or crash nothing but the child.

The child sends lines of JSON, and after a frame's line its pixels. It decodes the next frame while the
parent works on this one.
"""

import json
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path
from typing import IO, Any, NamedTuple, cast

import numpy as np

from trackers.errors import InputError
from trackers.scans.scan import Frame, Scan

DESCRIPTION = ("expected_frames", "mm_per_px", "scale_doubt", "pixel_aspect", "region", "scanner", "identity")
MAX_LINE_BYTES = 2**16


class Limits(NamedTuple):
    memory_bytes: int = 3 * 2**30
    opening_seconds: float = 600
    frame_seconds: float = 120
    cpu_seconds: int = 4 * 3600


LIMITS = Limits()


@contextmanager
def open_guarded(
    path: Path, name: str | None = None, scratch: Path | None = None, limits: Limits = LIMITS
) -> Iterator[Scan]:
    """As `open_scan`. The child unpacks zips under `scratch`; the end of the block removes them."""
    with tempfile.TemporaryDirectory(dir=scratch, prefix="ustrack-") as folder:
        scan = GuardedScan(path, name or str(path), folder, limits)
        try:
            scan.start()
            yield scan
        finally:
            scan.stop()


class GuardedScan(Scan):
    def __init__(self, path: Path, name: str, scratch: str, limits: Limits) -> None:
        self.path, self.name, self.scratch, self.limits = path, name, scratch, limits
        self._child: subprocess.Popen[bytes] | None = None
        self._is_fresh = False

    def start(self) -> None:
        self.stop()
        # The child gets none of the site's secrets, and its warnings, which may quote a header, go nowhere.
        self._child = subprocess.Popen(
            [sys.executable, "-P", "-m", "trackers.scans.guarded_child"],
            env={
                "PYTHONPATH": str(Path(__file__).parents[2]),
                "TMPDIR": self.scratch,
                "OPENBLAS_NUM_THREADS": "1",
                **{key: os.environ[key] for key in ("LD_LIBRARY_PATH", "HOME") if key in os.environ},
            },
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self._answers = cast(BufferedReader, self._child.stdout)
        # Not as arguments, which any user of the machine can list.
        with cast(IO[bytes], self._child.stdin) as request:
            request.write(json.dumps([str(self.path), self.name, self.limits]).encode())
        description = self._receive(0)
        for key in DESCRIPTION:
            value = description[key]
            setattr(self, key, tuple(value) if isinstance(value, list) else value)
        self._is_fresh = True

    def stop(self) -> None:
        if self._child:
            with self._child:
                self._child.kill()
            self._child = None

    def decode(self) -> Iterator[Frame]:
        if not self._is_fresh:
            self.start()
        self._is_fresh = False
        index = 0
        while "shape" in (message := self._receive(index)):
            height, width, *channels = message["shape"]
            self.check_size(width, height)
            image = np.empty((height, width, 3) if channels else (height, width), np.uint8)
            if self._answers.readinto(image.data) < image.size:
                raise self._death(index)
            yield Frame(image, message["time"])
            index += 1

    def _receive(self, index: int) -> dict[str, Any]:
        line = self._answers.readline(MAX_LINE_BYTES)
        if not line.endswith(b"\n"):
            raise self._death(index)
        message: dict[str, Any] = json.loads(line)
        if "refusal" in message:
            raise InputError(message["refusal"])
        if "errno" in message:
            raise OSError(message["errno"], os.strerror(message["errno"]))
        if "out_of_memory" in message:
            raise InputError(
                f"{self.name} needs more than {self.limits.memory_bytes // 2**20:,} MB of memory "
                f"at frame {index}; export it again, as H.264 or plain DICOM"
            )
        return message

    def _death(self, index: int) -> InputError:
        assert self._child
        self._answers.close()
        if -self._child.wait() in (signal.SIGALRM, signal.SIGXCPU):
            return InputError(f"{self.name} takes too long to decode at frame {index}; export it again")
        return self.damaged(index, "the decoder stopped on it")
