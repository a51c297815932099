"""One tracker's results on disk, laid out as got10k does. docs/formats.md lists the files."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from trackers.contract import Floats
from trackers.errors import InputError
from trackers.formats.box_rows import format_box, read_box_rows
from trackers.formats.files import (
    MemoryFile,
    check_sequence_name,
    exists,
    load,
    read_lines,
    visible_children,
    write_text,
)
from trackers.formats.number_rows import parse_rows, split_titles
from trackers.formats.plain_rows import plain_rows
from trackers.metrics.result import RunResult

FORMAT = 1
OVERVIEW = "run.json"
SETTINGS = ("version", "parameters", "seed")


class _Paths:
    """Plain strings: with `Path`, finding a short run's files took longer than scoring it."""

    def __init__(self, folder: Path, sequence: str) -> None:
        check_sequence_name(sequence)
        root = str(folder)
        self.boxes = f"{root}/{sequence}.txt"
        self.times = f"{root}/times/{sequence}_time.txt"
        self.confidences = f"{root}/confidences/{sequence}_confidence.txt"
        self.record = f"{root}/runs/{sequence}.json"
        self.log = f"{root}/runs/{sequence}.log"


def write_result(
    folder: Path,
    sequence: str,
    result: RunResult,
    *,
    version: str = "",
    parameters: Mapping[str, object] | None = None,
    seed: int = 0,
) -> None:
    """`folder` is DIR/<tracker>. A failed run leaves its record and log, but no boxes."""
    paths = _Paths(folder, sequence)
    # The boxes go first and come back last, so an interruption cannot pair them with another run's files.
    for path in (paths.boxes, paths.times, paths.confidences, paths.record, paths.log):
        Path(path).unlink(missing_ok=True)
    record = {
        "format": FORMAT,
        "status": "failed" if result.failed else "succeeded",
        "version": version,
        "parameters": dict(parameters or {}),
        "seed": seed,
        "hardware": result.hardware,
        "peak_memory": result.peak_memory,
        "model_bytes": result.model_bytes,
    }
    _write_json(Path(paths.record), record | {"error": result.error})
    if result.log:
        write_text(Path(paths.log), result.log)
    if not result.failed:
        write_text(Path(paths.times), _lines(map(repr, result.seconds.tolist())))
        write_text(Path(paths.confidences), _lines(map(repr, result.confidences.tolist())))
        write_text(Path(paths.boxes), _lines(map(format_box, result.boxes.tolist())))
    _update_overview(folder / OVERVIEW, sequence, result, record)


def read_result(folder: Path, sequence: str, frames: int) -> RunResult:
    """All that is scored, which leaves out the confidences.

    Only the boxes need be there. Raises InputError if they are missing, or a file has not `frames` rows.
    """
    paths = _Paths(folder, sequence)
    record = _read_json(paths.record)
    facts = {key: record[key] for key in ("peak_memory", "model_bytes", "hardware") if key in record}
    if record.get("error") and not exists(paths.boxes):
        return replace(RunResult.failure(frames, str(record["error"])), **facts)
    boxes, seconds = _read_boxes(paths.boxes, frames), _read_column(paths.times, frames)
    return RunResult(boxes, _unknown(frames), seconds, **facts)


def read_answers(folder: Path, sequence: str, frames: int) -> RunResult:
    """Boxes and confidences alone, for results whose times and records nothing vouches for."""
    paths = _Paths(folder, sequence)
    return RunResult(
        _read_boxes(paths.boxes, frames), _read_column(paths.confidences, frames), _unknown(frames)
    )


def has_result(folder: Path, sequence: str) -> bool:
    """Whether there are boxes, or the record of a failed run."""
    paths = _Paths(folder, sequence)
    return exists(paths.boxes) or bool(_read_json(paths.record).get("error"))


def read_settings(folder: Path, sequence: str) -> dict[str, Any]:
    """The version, parameters and seed of a stored run; empty for results that another program wrote."""
    record = _read_json(_Paths(folder, sequence).record)
    return {key: record[key] for key in SETTINGS if key in record}


def differing_settings(folder: Path, sequences: Iterable[str]) -> list[str]:
    """Which of version, parameters and seed are not the same in all of these stored runs."""
    if not (folder / "runs").exists():
        return []
    records = [record for name in sequences if (record := _read_json(_Paths(folder, name).record))]
    return [key for key in SETTINGS if any(record.get(key) != records[0].get(key) for record in records)]


def tracker_folders(root: Path) -> list[Path]:
    """The folders in DIR that hold results; or DIR itself, where that is one tracker's folder."""
    if not root.is_dir():
        raise InputError(f"{root} is not a folder")
    if (root / OVERVIEW).exists():
        return [root]
    folders = [path for path in visible_children(root) if _holds_results(path)]
    if any(path.name not in ("times", "confidences") for path in folders):
        return folders
    if _holds_results(root):
        return [root]
    raise InputError(f"{root} has no results; expected files such as {root / 'TRACKER' / 'SEQUENCE.txt'}")


def _holds_results(path: Path) -> bool:
    return path.is_dir() and any(file.name == OVERVIEW or file.suffix == ".txt" for file in path.iterdir())


def _update_overview(path: Path, sequence: str, result: RunResult, record: dict[str, Any]) -> None:
    """The latest settings, the highest memory use under them, and every sequence that stands failed."""
    earlier = _read_json(str(path))
    errors = {name: error for name, error in earlier.get("errors", {}).items() if name != sequence}
    if result.failed:
        errors[sequence] = result.error
    peaks = [result.peak_memory]
    if all(earlier.get(key) == record[key] for key in SETTINGS):
        peaks.append(earlier.get("peak_memory"))
    status = "failed" if errors else "succeeded"
    peak = max(filter(None, peaks), default=None)
    _write_json(path, record | {"status": status, "peak_memory": peak, "errors": errors})


def _read_boxes(path: str, frames: int) -> Floats:
    boxes = read_box_rows(load(path)).boxes
    _check_length(path, len(boxes), frames)
    return boxes


def _read_column(path: str, frames: int) -> Floats:
    if not exists(path):
        return _unknown(frames)
    file = load(path)
    if (values := plain_rows(file.data)) is None:
        values = _typed_rows(file)
    if values.shape[1] == 2 and b"." not in file.data:
        raise InputError(f"{path} seems to have decimal commas; write its numbers with points")
    _check_length(path, len(values), frames)
    # got10k adds a column for each repetition of a run.
    return values[:, 0] if values.shape[1] == 1 else np.asarray(values.mean(axis=1))


def _typed_rows(file: MemoryFile) -> Floats:
    titles, lines = split_titles(read_lines(file))
    rows = [row for row in parse_rows(file, lines, len(titles) + 1) if not row.is_blank]
    for row in rows:
        if not 0 < len(row.values) == len(rows[0].values):
            raise InputError(f"{file} must have a number on each line; line {row.line} is {row.text[:60]!r}")
    return np.array([row.values for row in rows], ndmin=2)


@lru_cache(1)
def _unknown(frames: int) -> Floats:
    return np.broadcast_to(np.nan, frames)


def _check_length(path: str, rows: int, frames: int) -> None:
    if rows != frames:
        raise InputError(f"{path} has {rows} rows, but the ground truth has {frames}")


def _lines(rows: Iterable[str]) -> str:
    return "\n".join(rows) + "\n"


def _write_json(path: Path, record: Mapping[str, object]) -> None:
    write_text(path, json.dumps(record, indent=2) + "\n")


def _read_json(path: str) -> dict[str, Any]:
    if not exists(path):
        return {}
    data = load(path).data
    try:
        record = json.loads(data)
    except ValueError:
        record = None
    if not isinstance(record, dict) or record.get("format") != FORMAT:
        raise InputError(f"{path} is damaged, or was written by a newer ustrack")
    return record
