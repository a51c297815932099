"""Runs trackers over a dataset on disk, decoding each scan once for all of them."""

from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from trackers.contract import Box, Image
from trackers.errors import InputError
from trackers.formats.dataset import Entry
from trackers.metrics.result import RunResult
from trackers.running.images import to_form
from trackers.running.parallel import spread
from trackers.running.read_ahead import in_bursts, read_ahead
from trackers.running.replay import MEMORY_BYTES, Replay
from trackers.running.runner import Runner
from trackers.running.spec import TrackerSpec
from trackers.scans.reading import open_scan
from trackers.tracks.track import Track


class Contender(NamedTuple):
    spec: TrackerSpec
    parameters: Mapping[str, object]


class Outcome(NamedTuple):
    """With `bad_input`, the run failed because of the scan or its truth, and not of the tracker."""

    entry: Entry
    contender: Contender
    result: RunResult
    bad_input: bool = False


def evaluate(
    runners: Sequence[Runner],
    contenders: Sequence[Contender],
    truths: Mapping[Entry, Track],
    seed: int = 0,
    on_frames: Callable[[int], object] = lambda more: None,
) -> Generator[Outcome, None, None]:
    """One outcome for each contender on each target, whatever goes wrong with the others.

    Each runner takes a scan at a time, so outcomes come in no fixed order. `on_frames` is told, from any
    thread, how many more frames are done.
    """
    gray = all(contender.spec.image == "gray" for contender in contenders)

    def run_scan(runner: Runner, entries: list[Entry], check_stop: Callable[[], None]) -> Iterator[Outcome]:
        memory = MEMORY_BYTES if len(entries) * len(contenders) > 1 else 0
        # Several runners keep the cores busy by themselves, and a decoder beside each would spoil the times.
        replay = Replay(partial(_decode, entries[0], gray, ahead=len(runners) == 1), memory)
        told = 0

        def on_frame(done: int) -> None:
            nonlocal told
            check_stop()
            on_frames(done - told)
            told = done

        for entry in entries:
            truth, problem = truths[entry], ""
            for contender in contenders:
                told = 0
                if not problem:
                    try:
                        result = runner.run(
                            contender.spec,
                            _checked(replay, entry, truth),
                            Box(*truth.boxes[truth.start]),
                            start=truth.start,
                            frames=len(truth),
                            parameters=contender.parameters,
                            seed=seed,
                            on_frame=on_frame,
                        )
                    except InputError as error:
                        problem = str(error)
                        result = RunResult.failure(len(truth), problem)
                on_frame(len(truth))
                yield Outcome(entry, contender, result, bad_input=bool(problem))

    scans = _by_scan(truths)
    runners = runners[: len(scans)]
    if len(runners) > 1:
        # The longest first, so that no runner is left alone with one at the end.
        scans.sort(key=lambda entries: -sum(len(truths[entry]) for entry in entries))
    return spread(runners, scans, run_scan)


def _by_scan(entries: Iterable[Entry]) -> list[list[Entry]]:
    groups: dict[Path, list[Entry]] = {}
    for entry in entries:
        groups.setdefault(entry.scan or entry.folder, []).append(entry)
    return list(groups.values())


def _decode(entry: Entry, gray: bool, ahead: bool) -> Iterator[Image]:
    """Dropping colour that no tracker wants lets three times as many frames be kept."""
    images = (to_form(image, "gray") if gray else image for image, _ in open_scan(entry.scan_path()).frames())
    return read_ahead(images) if ahead else in_bursts(images)


def _checked(images: Iterable[Image], entry: Entry, truth: Track) -> Iterator[Image]:
    """The frames from the target's first on. A scan's length is known, and so checked, only at its end."""
    start, frames, height, width = truth.start, 0, 0, 0
    for image in images:
        if not frames:
            height, width = image.shape[:2]
            entry.check_truth(truth, len(truth), width, height)
        if start <= frames < len(truth):
            yield image
        frames += 1
    entry.check_truth(truth, frames, width, height)
