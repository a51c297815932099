"""One run, inside the tracker's own process: load the plugin, then answer frame by frame."""

import json
import os
import sys
import traceback
from collections.abc import Sequence
from io import BufferedReader
from typing import Any

import numpy as np

from trackers.running.child import protocol
from trackers.running.child.answers import NonsenseError, read_answer
from trackers.running.child.loading import load_class, wrap_image
from trackers.running.child.seeding import SeedTorchOnImport, seed_everything


def track(frames_fd: int, replies_fd: int) -> None:
    """Runs until the tracker fails or the runner kills this process."""

    def reply(kind: bytes, numbers: Sequence[float] = (0.0,) * 5, reason: str = "") -> None:
        os.write(replies_fd, protocol.REPLY.pack(kind, *numbers, reason.encode(errors="replace")))

    _keep_from_descendants(frames_fd, replies_fd)
    frames = os.fdopen(frames_fd, "rb")
    try:
        (length,) = protocol.JOB.unpack(frames.read(protocol.JOB.size))
        job = json.loads(frames.read(length))
        tracker = _make_tracker(job)
        reply(protocol.DONE)
        tracker.init(_read_frame(frames, job["image"]), np.array(job["box"], np.float64))
        reply(protocol.DONE)
        while True:
            numbers = read_answer(tracker.update(_read_frame(frames, job["image"])))
            if numbers is None:
                reply(protocol.NOT_VISIBLE)
            else:
                reply(protocol.BOX, numbers)
    except NonsenseError as error:
        reply(protocol.FAILED, reason=str(error))
    except SystemExit as error:
        reply(protocol.FAILED, reason=f"exited with sys.exit({error.code!r})")
    except BaseException as error:
        report = traceback.TracebackException.from_exception(error)
        report.stack[:] = [entry for entry in report.stack if entry.filename != __file__]
        os.write(2, "".join(report.format()).encode(errors="replace"))
        reply(protocol.FAILED, reason=f"raised {type(error).__name__}: {error}".removesuffix(": "))


def _make_tracker(job: dict[str, Any]) -> Any:
    """No plugin code has run before this call, so whatever restricts the process belongs ahead of it."""
    # A user's folder gets no __pycache__, which could also outlive a quick edit of the same length.
    sys.dont_write_bytecode = not job["bundled"]
    sys.meta_path.insert(0, SeedTorchOnImport(job["seed"]))
    # Once for what the module draws as it loads, and again for libraries that came with it.
    seed_everything(job["seed"])
    tracker_class = load_class(job["path"], job["module"], job["class_name"], job["version"])
    seed_everything(job["seed"])
    return tracker_class(**job["parameters"], **job["weights"])


def _read_frame(frames: BufferedReader, form: str) -> Any:
    height, width, channels = protocol.FRAME.unpack(frames.read(protocol.FRAME.size))
    image = np.empty((height, width) if channels == 1 else (height, width, channels), np.uint8)
    frames.readinto(image.data)
    return wrap_image(image, form)


def _keep_from_descendants(*pipes: int) -> None:
    """A process that the tracker starts must not hold the pipes open, which would hide a crash."""

    def disconnect() -> None:
        with open(os.devnull, "r+b") as nothing:  # noqa: PTH123
            for pipe in pipes:
                os.dup2(nothing.fileno(), pipe)

    for pipe in pipes:
        os.set_inheritable(pipe, False)
    os.register_at_fork(after_in_child=disconnect)
