"""Runs trackers, each run in a fresh process, so that no failure of theirs can harm the caller."""

import errno
import os
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from typing import Self

import numpy as np

from trackers.contract import Box, Image, Prediction
from trackers.errors import InputError
from trackers.metrics.result import RunResult
from trackers.running.child.protocol import LIBRARIES
from trackers.running.confinement import Confinement, Scratch
from trackers.running.connection import Connection, RunnerError
from trackers.running.environments import python_of
from trackers.running.hardware import describe_hardware
from trackers.running.model_size import model_bytes
from trackers.running.remote import Job, Limits, TrackerError, converse, start_confined, start_unconfined
from trackers.running.spec import TrackerSpec
from trackers.running.warm_process import WarmProcess
from trackers.running.weights import WeightsError, fetch_weights

__all__ = ["MAX_SEED", "Limits", "Runner", "RunnerError", "TrackerError", "uses_torch"]

MAX_SEED = 2**32 - 1


class Runner:
    """A context manager. Keep one for a whole batch, and use it from one thread at a time."""

    def __init__(
        self,
        threads: int = 1,
        limits: Limits = Limits(),  # noqa: B008 (it is frozen)
        confinement: Confinement | None = None,
    ) -> None:
        self.threads = threads
        self.limits = limits
        self.confinement = confinement
        # For each environment, one with torch and one without, so that torch never weighs on a light
        # tracker's memory figure.
        self._warm: dict[tuple[str, bool], WarmProcess] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        while self._warm:
            self._warm.popitem()[1].close()

    def warm_up(self, spec: TrackerSpec) -> None:
        """Starts the process that `spec` will be forked from, and returns without waiting for it."""
        if spec.available:
            self._warm_process(spec)

    def run(
        self,
        spec: TrackerSpec,
        images: Iterable[Image],
        box: Box,
        *,
        start: int,
        frames: int,
        parameters: Mapping[str, object],
        seed: int = 0,
        on_frame: Callable[[int], None] = lambda done: None,
    ) -> RunResult:
        """Tracks `images`, which begin at frame `start` of a scan of `frames` frames.

        A tracker's failure comes back in the result's `error`; bad images, boxes or parameters raise
        InputError, and a fault of this machine's OSError. `on_frame` gets the number of the scan's frames
        that are done, those before `start` included, after each frame and every second of a wait. What it
        raises ends the run and propagates.
        """
        boxes = np.full((frames, 4), np.nan)
        confidences, seconds = np.full(frames, np.nan), np.full(frames, np.nan)
        hardware = describe_hardware(self.threads)
        if not spec.available:
            return RunResult(boxes, confidences, seconds, f"unavailable: {spec.problem}", hardware=hardware)
        try:
            job = _job(spec, box, start, parameters, seed)
        except WeightsError as problem:
            return RunResult(boxes, confidences, seconds, f"unavailable: {problem}", hardware=hardware)
        done, error = start, ""
        try:
            with self._connect(job, lambda: on_frame(done)) as connection:
                for prediction, duration in converse(connection, job, images, self.limits):
                    if done >= frames:
                        raise InputError(f"the scan has more than the {frames} frames expected")
                    seconds[done] = duration
                    if prediction is not None:
                        boxes[done], confidences[done] = prediction
                    done += 1
                    on_frame(done)
            if done < frames:
                raise InputError(f"the scan has {done} frames, not the {frames} expected")
        except TrackerError as failure:
            error = failure.reason
        peak_memory = connection.close().peak_memory
        # A confined tracker has no GPU, and whatever it claimed could carry a hidden scan's pixels out.
        if connection.gpu and self.confinement is None:
            hardware = f"{hardware}, {connection.gpu}"
        log, size = connection.log.text(), model_bytes(spec, job.weights.values())
        return RunResult(boxes, confidences, seconds, error, log, peak_memory, hardware, size)

    def follow(
        self,
        spec: TrackerSpec,
        images: Iterable[Image],
        box: Box,
        *,
        parameters: Mapping[str, object],
        seed: int = 0,
        start: int = 0,
        on_wait: Callable[[], None] = lambda: None,
    ) -> Generator[tuple[Prediction | None, float], None, None]:
        """An answer and its seconds for each image as it comes, the first being `box` and the time of `init`.

        A tracker's failure raises TrackerError, in which frames count from `start`. Closing the generator
        ends the tracker's process.
        """
        spec.check_available()
        job = _job(spec, box, start, parameters, seed)
        with self._connect(job, on_wait) as connection:
            yield from converse(connection, job, images, self.limits)

    @contextmanager
    def _connect(self, job: Job, on_wait: Callable[[], None]) -> Iterator[Connection]:
        warm, libraries = self._warm_process(job.spec), _libraries(job.spec)
        if self.confinement is None:
            with closing(Connection(warm, libraries, on_wait)) as connection:
                start_unconfined(connection, job)
                yield connection
            return
        with (
            closing(Scratch(self.confinement.scratch_root)) as scratch,
            closing(Connection(warm, libraries, on_wait)) as connection,
        ):
            start_confined(connection, job, self.confinement, scratch)
            try:
                yield connection
            except TrackerError:
                # A confined tracker can cause neither of these, so it is not to blame for what followed.
                if connection.close().exit_code is None:
                    raise RunnerError("the process that starts trackers was lost") from None
                if scratch.disk_is_full():
                    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC)) from None
                raise

    def _warm_process(self, spec: TrackerSpec) -> WarmProcess:
        if not hasattr(os, "fork"):
            raise RunnerError(
                "cannot start a tracker's process: that needs Linux or macOS; on Windows, use WSL"
            )
        kind = spec.environment, uses_torch(spec)
        if kind in self._warm and not self._warm[kind].alive:
            self._warm.pop(kind).close()
        if kind not in self._warm:
            self._warm[kind] = WarmProcess(python_of(spec.environment), self.threads, bool(self.confinement))
        return self._warm[kind]


def uses_torch(spec: TrackerSpec) -> bool:
    return "torch" in _libraries(spec)


def _job(spec: TrackerSpec, box: Box, start: int, parameters: Mapping[str, object], seed: int) -> Job:
    if not 0 <= seed <= MAX_SEED:
        raise InputError(f"the seed must be from 0 to {MAX_SEED}, not {seed}")
    values = spec.resolve_parameters(parameters)
    return Job(spec, Box(*map(float, box)), start, values, int(seed), fetch_weights(spec.weights, values))


def _libraries(spec: TrackerSpec) -> set[str]:
    used = [*spec.imports, *spec.requires, *(["PIL.Image"] if spec.image == "pil" else [])]
    return {library for library in LIBRARIES if any(f"{name}.".startswith(f"{library}.") for name in used)}
