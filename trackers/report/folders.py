"""A board from a dataset and folders of results."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

from trackers.contract import Floats
from trackers.errors import InputError
from trackers.formats.dataset import Entry, read_dataset
from trackers.formats.results import (
    differing_settings,
    has_result,
    read_result,
    read_settings,
    tracker_folders,
)
from trackers.metrics.result import RunResult
from trackers.metrics.score import WIDTH, score_runs
from trackers.report.board import Board, Contender
from trackers.report.selection import HIDDEN, Case, Filters, select
from trackers.scans.reading import open_scan
from trackers.tracks.track import Track

FRAMES_FOR_RATE = 6


class Results:
    """A tracker that is in several `roots` has a seed in each. `tell` hears of unreadable files."""

    def __init__(self, dataset: Path, roots: Sequence[Path], tell: Callable[[str], None]) -> None:
        self.tell = tell
        self.entries: list[Entry] = []
        self.truths: list[Track] = []
        for entry in read_dataset(dataset):
            try:
                self.truths.append(entry.truth())
                self.entries.append(entry)
            except InputError as error:
                tell(f"{error}. {entry.sequence} is left out for every tracker.")
        if not self.entries:
            raise InputError(f"{dataset} has no ground truth that can be read")
        self.patients = {
            name: number for number, name in enumerate(sorted({each.patient for each in self.entries}))
        }
        self.folders: dict[str, list[Path]] = {}
        for folder in dict.fromkeys(found.resolve() for root in roots for found in tracker_folders(root)):
            self.folders.setdefault(folder.name, []).append(folder)

    def board(self, filters: Filters, sees_hidden: bool) -> Board:
        selection = select([self._case(place) for place in range(len(self.entries))], filters, sees_hidden)
        cases = [case._replace(fps=_frame_rate(self.entries[case.target])) for case in selection.cases]
        folders = [folder for seeds in self.folders.values() for folder in seeds]
        scores = np.full((len(folders), len(cases), WIDTH), np.nan)
        hardware: dict[Path, set[str]] = {folder: set() for folder in folders}
        for place, case in enumerate(cases):
            entry = self.entries[case.target]
            present = [index for index, folder in enumerate(folders) if has_result(folder, entry.sequence)]
            if results := [self.result(folders[index], case) for index in present]:
                scores[present, place] = score_runs(self.truths[case.target], results, entry.mm_per_px)
            for index, result in zip(present, results, strict=True):
                hardware[folders[index]].add(result.hardware)
        contenders = [
            self._contender(
                name,
                cases,
                scores[[folders.index(folder) for folder in seeds]],
                sorted({kind for folder in seeds for kind in hardware[folder]} - {""}),
            )
            for name, seeds in self.folders.items()
        ]
        return Board(replace(selection, cases=cases), contenders)

    def result(self, folder: Path, case: Case) -> RunResult:
        frames = len(self.truths[case.target])
        try:
            return read_result(folder, case.name, frames)
        except InputError as error:
            self.tell(f"{error}. It counts as a failed run.")
            return RunResult.failure(frames, str(error))

    def _case(self, place: int) -> Case:
        entry, truth = self.entries[place], self.truths[place]
        return Case(
            target=place,
            name=entry.sequence,
            structure=entry.structure,
            patient=self.patients[entry.patient],
            pseudonym=entry.patient,
            hidden=entry.split == HIDDEN,
            simulated="simulated" in entry.tags,
            scanner=entry.scanner,
            tags=entry.tags,
            reference=hashlib.sha256(
                truth.boxes[truth.visible].tobytes() + truth.labels.tobytes()
            ).hexdigest()[:12],
        )

    def _contender(self, name: str, cases: Sequence[Case], scores: Floats, hardware: list[str]) -> Contender:
        records = []
        for folder in self.folders[name]:
            if differing := differing_settings(folder, (case.name for case in cases)):
                raise InputError(f"the runs in {folder} differ in {' and '.join(differing)}; run them again")
            records.append(next(filter(None, (read_settings(folder, case.name) for case in cases)), {}))
        known = [record for record in records if record]
        settings = [(record.get("version", ""), record.get("parameters", {})) for record in known] or [
            ("", {})
        ]
        if any(each != settings[0] for each in settings) or len(
            {record.get("seed") for record in known}
        ) < len(known):
            places = " and ".join(map(str, self.folders[name]))
            raise InputError(
                f"{places} must differ in their seed alone to be averaged; rename one to compare them"
            )
        seeds = [record.get("seed", place) for place, record in enumerate(records)]
        version, parameters = settings[0]
        return Contender(name, scores, name, None, version, parameters, seeds, hardware)


def _frame_rate(entry: Entry) -> float | None:
    """A report needs no video; where there is one, it says whether trackers keep up."""
    with suppress(InputError):
        times = [frame.time for frame in islice(open_scan(entry.scan_path()).frames(), FRAMES_FOR_RATE)]
        return (len(times) - 1) / times[-1] if times[-1] else None
    return None
