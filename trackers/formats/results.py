"""One tracker's results on disk, laid out as got10k does. docs/formats.md lists the files."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from trackers.contract import Floats
from trackers.errors import InputError
from trackers.formats.box_rows import format_box, read_box_rows
from trackers.formats.files import check_sequence_name, read_bytes, read_lines, visible_children, write_text
from trackers.formats.plain_rows import plain_rows
from trackers.metrics.result import RunResult

FORMAT = 1
OVERVIEW = "run.json"
SETTINGS = ("version", "parameters", "seed")


class _Paths:
    """Each is made only when used: for short clips, making all five took a third of scoring's time."""

    def __init__(self, folder: Path, sequence: str) -> None:
        check_sequence_name(sequence)
        self._folder, self._sequence = folder, sequence

    @property
    def boxes(self) -> Path:
        return self._folder / f"{self._sequence}.txt"

    @property
    def times(self) -> Path:
        return self._folder / f"times/{self._sequence}_time.txt"

    @property
    def confidences(self) -> Path:
        return self._folder / f"confidences/{self._sequence}_confidence.txt"

    @property
    def record(self) -> Path:
        return self._folder / f"runs/{self._sequence}.json"

    @property
    def log(self) -> Path:
        return self._folder / f"runs/{self._sequence}.log"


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
        path.unlink(missing_ok=True)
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
    _write_json(paths.record, record | {"error": result.error})
    if result.log:
        write_text(paths.log, result.log)
    if not result.failed:
        write_text(paths.times, _lines(map(repr, result.seconds.tolist())))
        write_text(paths.confidences, _lines(map(repr, result.confidences.tolist())))
        write_text(paths.boxes, _lines(map(format_box, result.boxes.tolist())))
    _update_overview(folder / OVERVIEW, sequence, result, record)


def read_result(folder: Path, sequence: str, frames: int) -> RunResult:
    """Only the boxes need be there. Raises InputError if a file is missing or has not `frames` rows."""
    paths = _Paths(folder, sequence)
    record = _read_json(paths.record)
    facts = {key: record[key] for key in ("peak_memory", "model_bytes", "hardware") if key in record}
    if record.get("error") and not paths.boxes.exists():
        return replace(RunResult.failure(frames, str(record["error"])), **facts)
    return RunResult(*_read_answers(paths, frames), _read_column(paths.times, frames), **facts)


def read_answers(folder: Path, sequence: str, frames: int) -> RunResult:
    """Boxes and confidences alone, for results whose times and records nothing vouches for."""
    return RunResult(*_read_answers(_Paths(folder, sequence), frames), np.full(frames, np.nan))


def has_result(folder: Path, sequence: str) -> bool:
    """Whether there are boxes, or the record of a failed run."""
    paths = _Paths(folder, sequence)
    return paths.boxes.exists() or bool(_read_json(paths.record).get("error"))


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
    return path.is_dir() and ((path / OVERVIEW).exists() or any(path.glob("*.txt")))


def _update_overview(path: Path, sequence: str, result: RunResult, record: dict[str, Any]) -> None:
    """The latest settings, the highest memory use under them, and every sequence that stands failed."""
    earlier = _read_json(path)
    errors = {name: error for name, error in earlier.get("errors", {}).items() if name != sequence}
    if result.failed:
        errors[sequence] = result.error
    peaks = [result.peak_memory]
    if all(earlier.get(key) == record[key] for key in SETTINGS):
        peaks.append(earlier.get("peak_memory"))
    status = "failed" if errors else "succeeded"
    peak = max(filter(None, peaks), default=None)
    _write_json(path, record | {"status": status, "peak_memory": peak, "errors": errors})


def _read_answers(paths: _Paths, frames: int) -> tuple[Floats, Floats]:
    path = paths.boxes
    boxes = read_box_rows(path).boxes
    _check_length(path, len(boxes), frames)
    return boxes, _read_column(paths.confidences, frames)


def _read_column(path: Path, frames: int) -> Floats:
    if not path.exists():
        return np.full(frames, np.nan)
    if (values := plain_rows(read_bytes(path))) is None:
        try:
            values = np.loadtxt(read_lines(path), delimiter=",", comments=None, ndmin=2)
        except ValueError:
            raise InputError(f"{path} must have a number on each line") from None
    _check_length(path, len(values), frames)
    # got10k adds a column for each repetition of a run.
    return values[:, 0] if values.shape[1] == 1 else np.asarray(values.mean(axis=1))


def _check_length(path: Path, rows: int, frames: int) -> None:
    if rows != frames:
        raise InputError(f"{path} has {rows} rows, but the ground truth has {frames}")


def _lines(rows: Iterable[str]) -> str:
    return "\n".join(rows) + "\n"


def _write_json(path: Path, record: Mapping[str, object]) -> None:
    write_text(path, json.dumps(record, indent=2) + "\n")


def _read_json(path: Path) -> dict[str, Any]:
    if not path.exists():
        return {}
    try:
        record = json.loads(path.read_bytes())
    except ValueError:
        record = None
    if not isinstance(record, dict) or record.get("format") != FORMAT:
        raise InputError(f"{path} is damaged, or was written by a newer ustrack")
    return record
