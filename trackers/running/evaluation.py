"""Runs trackers over a dataset on disk, decoding each scan once for all of them."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from trackers.contract import Box, Image
from trackers.errors import InputError
from trackers.formats.dataset import Entry
from trackers.metrics.result import RunResult
from trackers.running.images import to_form
from trackers.running.read_ahead import read_ahead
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
    runner: Runner,
    contenders: Sequence[Contender],
    truths: Mapping[Entry, Track],
    seed: int = 0,
    on_frame: Callable[[int], None] = lambda done: None,
) -> Iterator[Outcome]:
    """One outcome for each contender on each target, whatever goes wrong with the others."""
    gray = all(contender.spec.image == "gray" for contender in contenders)
    for entries in _by_scan(truths):
        memory = MEMORY_BYTES if len(entries) * len(contenders) > 1 else 0
        replay = Replay(partial(_decode, entries[0], gray), memory)
        for entry in entries:
            truth, problem = truths[entry], ""
            for contender in contenders:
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
                yield Outcome(entry, contender, result, bad_input=bool(problem))


def _by_scan(entries: Iterable[Entry]) -> Iterable[list[Entry]]:
    groups: dict[Path, list[Entry]] = {}
    for entry in entries:
        groups.setdefault(entry.scan or entry.folder, []).append(entry)
    return groups.values()


def _decode(entry: Entry, gray: bool) -> Iterator[Image]:
    """Dropping colour that no tracker wants lets three times as many frames be kept."""
    frames = open_scan(entry.scan_path()).frames()
    return read_ahead(to_form(image, "gray") if gray else image for image, _ in frames)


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
