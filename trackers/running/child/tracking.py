"""One run, inside the tracker's own process: load the plugin, then answer frame by frame."""

import json
import os
import sys
import traceback
from collections.abc import Sequence
from importlib.util import find_spec
from typing import Any

import numpy as np

from trackers.running.child import protocol
from trackers.running.child.answers import NonsenseError, read_answer
from trackers.running.child.confine import ConfinementError, confine
from trackers.running.child.loading import load_class, wrap_image
from trackers.running.child.seeding import SeedTorchOnImport, seed_everything


class _Pipes:
    def __init__(self, frames_fd: int, replies_fd: int) -> None:
        self._frames = os.fdopen(frames_fd, "rb")
        self._replies = replies_fd
        self._token = b""

    def read_job(self) -> Any:
        (length,) = protocol.JOB.unpack(self._frames.read(protocol.JOB.size))
        job = json.loads(self._frames.read(length))
        self.read_token()
        return job

    def read_frame(self, form: str) -> Any:
        height, width, channels = protocol.FRAME.unpack(self._frames.read(protocol.FRAME.size))
        image = np.empty((height, width) if channels == 1 else (height, width, channels), np.uint8)
        self._frames.readinto(image.data)
        self.read_token()
        return wrap_image(image, form)

    def read_token(self) -> None:
        self._token = self._frames.read(protocol.TOKEN_BYTES)

    def reply(self, kind: bytes, numbers: Sequence[float] = (0.0,) * 5, text: str = "") -> None:
        encoded = text.encode(errors="replace")
        os.write(self._replies, protocol.REPLY.pack(kind, self._token, *numbers, encoded))


def track(frames_fd: int, replies_fd: int) -> None:
    """Runs until the tracker fails or the runner kills this process."""
    _keep_from_descendants(frames_fd, replies_fd)
    pipes = _Pipes(frames_fd, replies_fd)
    try:
        job = pipes.read_job()
        if job["confinement"]:
            confine([job["path"], *job["weights"].values()], job["confinement"])
        # The last reply that the runner can believe: no plugin code has run yet.
        pipes.reply(protocol.DONE, [os.getpid(), 0, 0, 0, 0])
        pipes.read_token()
        _answer(pipes, _make_tracker(job), job)
    except (NonsenseError, ConfinementError) as error:
        pipes.reply(protocol.FAILED, text=str(error))
    except SystemExit as error:
        pipes.reply(protocol.FAILED, text=f"exited with sys.exit({error.code!r})")
    except BaseException as error:
        report = traceback.TracebackException.from_exception(error)
        report.stack[:] = [entry for entry in report.stack if not _is_ours(entry.filename)]
        os.write(2, "".join(report.format()).encode(errors="replace"))
        name = "MemoryError" if isinstance(error, MemoryError) else type(error).__name__
        pipes.reply(protocol.FAILED, text=f"raised {name}: {error}".removesuffix(": "))


def _make_tracker(job: dict[str, Any]) -> Any:
    # A user's folder gets no __pycache__, which could also outlive a quick edit of the same length.
    sys.dont_write_bytecode = not job["bundled"]
    sys.meta_path.insert(0, SeedTorchOnImport(job["seed"]))
    for name in job["requires"]:
        if find_spec(name) is None:
            raise ModuleNotFoundError(f"No module named {name!r}")
    # Once for what the module draws as it loads, and again for libraries that came with it.
    seed_everything(job["seed"])
    tracker_class = load_class(job["path"], job["module"], job["class_name"], job["version"], job["bundled"])
    seed_everything(job["seed"])
    return tracker_class(**job["parameters"], **job["weights"])


def _answer(pipes: _Pipes, tracker: Any, job: dict[str, Any]) -> None:
    pipes.reply(protocol.DONE, text=_gpu_in_use())
    tracker.init(pipes.read_frame(job["image"]), np.array(job["box"], np.float64))
    pipes.reply(protocol.DONE, text=_gpu_in_use())
    while True:
        numbers = read_answer(tracker.update(pipes.read_frame(job["image"])))
        if numbers is None:
            pipes.reply(protocol.NOT_VISIBLE)
        else:
            pipes.reply(protocol.BOX, numbers)


def _gpu_in_use() -> str:
    """Its name, if torch has put anything on one."""
    cuda = sys.modules.get("torch.cuda")
    return cuda.get_device_name() if cuda and cuda.is_initialized() and cuda.max_memory_allocated() else ""


def _is_ours(source: str) -> bool:
    return source.startswith((__file__.removesuffix("tracking.py"), "<frozen importlib"))


def _keep_from_descendants(*pipes: int) -> None:
    """A process that the tracker starts must not hold the pipes open, which would hide a crash."""

    def disconnect() -> None:
        with open(os.devnull, "r+b") as nothing:  # noqa: PTH123
            for pipe in pipes:
                os.dup2(nothing.fileno(), pipe)

    for pipe in pipes:
        os.set_inheritable(pipe, False)
    os.register_at_fork(after_in_child=disconnect)
