"""A tracker in a child process, as the runner sees it. Nothing that it answers is trusted."""

import json
import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from trackers.contract import Box, Image, Prediction
from trackers.errors import InputError
from trackers.running.child import protocol
from trackers.running.confinement import Confinement, Scratch
from trackers.running.connection import ChildError, Connection, RunnerError
from trackers.running.images import to_form
from trackers.running.log import printable
from trackers.running.spec import TrackerSpec
from trackers.running.watchdog import Watchdog

# Far outside any frame, yet small enough that no score overflows.
FARTHEST_PIXEL = 1e9
# For Python and its libraries to start, which is not the tracker's time.
_START_SECONDS = 300


@dataclass(frozen=True)
class Limits:
    """Loading the plugin and `init` may each take `init_seconds`; one `update` may take `update_seconds`."""

    init_seconds: float = 120
    update_seconds: float = 30


class TrackerError(InputError):
    """A tracker failed. `reason` is one line, naming the frame and the cause; `log` is what it printed."""

    def __init__(self, tracker: str, reason: str, log: str = "") -> None:
        super().__init__(f"tracker {tracker} failed: {reason}")
        self.reason = reason
        self.log = log


@dataclass(frozen=True)
class Job:
    spec: TrackerSpec
    box: Box
    start: int
    parameters: Mapping[str, object]
    seed: int
    weights: Mapping[str, str]

    def encode(self, confinement: Mapping[str, object] | None) -> bytes:
        names = ("module", "class_name", "version", "image", "bundled", "requires")
        plugin = {name: getattr(self.spec, name) for name in names} | {"path": str(self.spec.path)}
        run = {"box": self.box, "parameters": self.parameters, "seed": self.seed, "weights": self.weights}
        return json.dumps(plugin | run | {"confinement": confinement}).encode()


def start_unconfined(connection: Connection, job: Job) -> None:
    _start(connection, job.encode(None), "cannot start the tracker's process")


def start_confined(connection: Connection, job: Job, confinement: Confinement, scratch: Scratch) -> None:
    pid = _start(connection, job.encode(confinement.for_child(scratch)), "cannot confine the tracker")
    try:
        connection.watchdog = Watchdog(pid, scratch.path, confinement.scratch_bytes)
    except OSError as error:
        raise RunnerError(f"cannot confine the tracker: watching it failed ({error.strerror})") from None
    connection.most_output = confinement.output_bytes


def _start(connection: Connection, message: bytes, failure: str) -> int:
    """Returns the process's id. No plugin code runs yet, so whatever goes wrong is our fault."""
    try:
        reply, _ = connection.ask(protocol.JOB.pack(len(message)), memoryview(message), _START_SECONDS)
        return int(_unpack(reply, protocol.DONE)[0])
    except ChildError as error:
        if connection.close().exit_code is None:
            raise RunnerError(
                f"{failure}: its Python did not start; it needs Python 3.10 or later, with NumPy"
            ) from None
        raise RunnerError(f"{failure}: {error}") from None


def converse(
    connection: Connection, job: Job, images: Iterable[Image], limits: Limits
) -> Iterator[tuple[Prediction | None, float]]:
    """An answer and its time for each image. The first is the given box, with the time of `init`."""
    step, cause = "loading the plugin", ""
    try:
        reply, _ = connection.ask(b"", memoryview(b""), limits.init_seconds)
        _unpack(reply, protocol.DONE)
        connection.gpu = _text(reply)
        for index, image in enumerate(images, job.start):
            pixels = to_form(image, job.spec.image)
            header = protocol.FRAME.pack(pixels.shape[0], pixels.shape[1], 1 if pixels.ndim == 2 else 3)
            if index == job.start:
                check_box(job.box, pixels, f"frame {index}")
                step = f"frame {index}: init"
                reply, seconds = connection.ask(header, pixels.data.cast("B"), limits.init_seconds)
                _unpack(reply, protocol.DONE)
                connection.gpu = _text(reply)
                yield Prediction(job.box, 1.0), seconds
            else:
                step = f"frame {index}: update"
                reply, seconds = connection.ask(header, pixels.data.cast("B"), limits.update_seconds)
                yield _prediction(reply), seconds
    except ChildError as error:
        cause = str(error)
    connection.close()
    if cause := (connection.watchdog and connection.watchdog.breach) or cause:
        raise TrackerError(job.spec.id, f"{step} {cause}", connection.log.text())


def check_box(box: Box, image: Image, place: str) -> None:
    """A first box may reach over the frame's edge, but not lie beyond it."""
    height, width = image.shape[:2]
    if not all(map(math.isfinite, box)) or min(box.w, box.h) <= 0:
        raise InputError(f"{place}: the box {_shown(box)} needs finite numbers and a size above zero")
    if box.x >= width or box.y >= height or box.x + box.w <= 0 or box.y + box.h <= 0:
        raise InputError(f"{place}: the box {_shown(box)} is outside the {width}x{height} frame")


def _unpack(reply: bytes, *expected: bytes) -> list[float]:
    kind, _, *numbers, _ = protocol.REPLY.unpack(reply)
    if kind == protocol.FAILED:
        raise ChildError(_text(reply))
    if kind not in expected:
        raise ChildError("wrote to the runner's pipe")
    return numbers


def _text(reply: bytes) -> str:
    return " ".join(printable(protocol.REPLY.unpack(reply)[-1]).split())


def _prediction(reply: bytes) -> Prediction | None:
    *numbers, confidence = _unpack(reply, protocol.BOX, protocol.NOT_VISIBLE)
    if reply.startswith(protocol.NOT_VISIBLE):
        return None
    box = Box(*numbers)
    advice = 'for "not visible", return None'
    if not all(map(math.isfinite, box)):
        raise ChildError(f"returned the box {_shown(box)}, which is not finite; {advice}")
    if min(box.w, box.h) <= 0:
        raise ChildError(f"returned the box {_shown(box)}, whose size is not above zero; {advice}")
    if max(map(abs, box)) > FARTHEST_PIXEL:
        raise ChildError(f"returned the box {_shown(box)}, which is far beyond any frame")
    if not math.isfinite(confidence):
        raise ChildError(f"returned the confidence {confidence}, which is not finite")
    return Prediction(box, confidence)


def _shown(box: Box) -> str:
    return ",".join(f"{value:g}" for value in box)
