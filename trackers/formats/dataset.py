"""Datasets on disk: scans.csv, and a folder for each sequence. docs/formats.md has the layout."""

import math
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from trackers.errors import InputError
from trackers.formats import boxes, got10k, lasot, otb
from trackers.formats.annotation import Size, check_inside
from trackers.formats.boxes import ORIGINS, TRUTH, format_boxes, format_origins
from trackers.formats.bundles import companions_of
from trackers.formats.detection import by_names
from trackers.formats.files import IMAGE_SUFFIXES, check_sequence_name, exists, visible_children, write_text
from trackers.formats.reading import Reading
from trackers.formats.tables import Record, format_sheet, read_sheet
from trackers.tracks.track import Track

INDEX = "scans.csv"
REQUIRED_COLUMNS = ("sequence", "patient", "structure")
SCALE_COLUMNS = ("mm_per_px_x", "mm_per_px_y")
UNNAMED_STRUCTURE = "unspecified"
READERS = {None: boxes.read, "otb": otb.read, "got10k": got10k.read, "lasot": lasot.read}
NOT_SCANS = {".txt", ".csv", ".json", ".xml", ".md", ".ini", ".label", ".xlsx", ".pdf", ".log", ".bak"}


@dataclass(frozen=True)
class Entry:
    """One target. Its files are read only when asked for, so one bad sequence never stops the others."""

    folder: Path
    sequence: str
    patient: str
    structure: str
    split: str = "open"
    scanner: str = ""
    tags: tuple[str, ...] = ()
    mm_per_px: tuple[float, float] | None = None
    scan: Path | None = None
    assisted_by: tuple[str, ...] = ()

    def scan_path(self) -> Path:
        if self.scan:
            if not self.scan.exists():
                raise InputError(f"{self.scan}, the scan of {self.sequence}, does not exist")
            return self.scan
        if not self.folder.is_dir():
            raise InputError(f"the folder {self.folder} does not exist")
        children = [path for path in visible_children(self.folder) if path.suffix.lower() not in NOT_SCANS]
        others = [path for path in children if path.suffix.lower() not in IMAGE_SUFFIXES]
        found = (
            [path for path in others if path.stem.lower() == "video"]
            or [path for path in others if path.name.lower() == "img"]
            or [path for path in others if path.is_file()]
            or ([self.folder] if len(others) < len(children) else others)
        )
        if not found:
            raise InputError(f"{self.folder} has no scan; add video.mp4, a DICOM file or an img folder")
        if len(found) > 1:
            raise InputError(
                f"{self.folder} has both {found[0].name} and {found[1].name}; "
                f"name the scan in the scan column of {INDEX}"
            )
        return found[0]

    @property
    def truth_path(self) -> Path:
        names = (name for name in (TRUTH, otb.TRUTH) if exists(f"{self.folder}/{name}"))
        return self.folder / next(names, TRUTH)

    def truth(self) -> Track:
        path = self.truth_path
        reading = Reading(path, companions_of(path))
        track = READERS[by_names(reading)](reading).track
        if not track.visible.any():
            raise InputError(f"{path}: no frame has a box")
        return track

    def check_truth(self, truth: Track, frames: int, width: int, height: int) -> None:
        if len(truth) != frames:
            raise InputError(f"{self.truth_path} has {len(truth)} rows, but the scan has {frames} frames")
        check_inside(self.truth_path, truth, Size(width, height))


def read_dataset(path: Path) -> list[Entry]:
    """`path` is a dataset's folder, or a CSV file in it that lists some of its sequences."""
    if not path.exists():
        raise InputError(f"{path} does not exist")
    if path.suffix.lower() == ".zip" and path.is_file():
        raise InputError(f"{path} is a zip; unpack it, and give the folder")
    root, listing = (path, path / INDEX) if path.is_dir() else (path.parent, path)
    if not listing.exists():
        return _entries_of_subfolders(root)
    records = _by_sequence(listing)
    index = _by_sequence(root / INDEX) if listing.name != INDEX and (root / INDEX).exists() else {}
    entries = [
        _entry(root, Record(place, (index[sequence].cells if sequence in index else {}) | cells))
        for sequence, (place, cells) in records.items()
    ]
    # Being hidden belongs to the patient: one hidden row hides all of theirs, in any subset.
    hidden = {entry.patient for entry in entries if entry.split == "hidden"}
    hidden |= {
        cells.get("patient", "") for _, cells in index.values() if cells.get("split", "").lower() == "hidden"
    }
    return [replace(entry, split="hidden") if entry.patient in hidden else entry for entry in entries]


def write_truth(folder: Path, track: Track) -> None:
    write_text(folder / TRUTH, format_boxes(track))
    write_text(folder / ORIGINS, format_origins(track))


def write_index(root: Path, rows: Sequence[Mapping[str, object]]) -> None:
    write_text(root / INDEX, format_index(rows))


def format_index(rows: Sequence[Mapping[str, object]]) -> str:
    """Each row maps columns to values; `tags` may be a list, and None is an empty cell."""
    columns = list(dict.fromkeys([*REQUIRED_COLUMNS, *(column for row in rows for column in row)]))
    cells = [[_cell(row.get(column)) for column in columns] for row in rows]
    return format_sheet([columns, *cells])


def _cell(value: object) -> object:
    return ";".join(value) if isinstance(value, list | tuple) else value


def _entries_of_subfolders(root: Path) -> list[Entry]:
    folders = [path for path in visible_children(root) if path.is_dir()]
    entries = [Entry(folder, folder.name, folder.name, UNNAMED_STRUCTURE) for folder in folders]
    if not any(entry.truth_path.exists() for entry in entries):
        raise InputError(f"{root} is not a dataset: it has no {INDEX}, and no subfolder has a {TRUTH}")
    return entries


def _by_sequence(path: Path) -> dict[str, Record]:
    records: dict[str, Record] = {}
    # Names that differ only in case are one file on Windows and macOS.
    seen = set()
    for record in read_sheet(path, "sequence"):
        sequence = record.cells.get("sequence")
        if not sequence:
            raise InputError(f"{record.place}: the sequence is missing")
        if sequence.casefold() in seen:
            raise InputError(f"{record.place}: the sequence {sequence!r} is listed twice")
        seen.add(sequence.casefold())
        # Names that look the same are the same, or a hidden patient would have an open twin.
        for column in record.cells.keys() & {"patient", "structure"}:
            name = record.cells[column].replace("\N{NO-BREAK SPACE}", " ")
            record.cells[column] = unicodedata.normalize("NFC", name)
        records[sequence] = record
    if not records:
        raise InputError(f"{path} lists no sequences")
    return records


def _entry(root: Path, record: Record) -> Entry:
    cells = record.cells
    try:
        for column in REQUIRED_COLUMNS:
            if column not in cells:
                raise InputError(f"the {column} is missing; every row needs {', '.join(REQUIRED_COLUMNS)}")
        check_sequence_name(cells["sequence"])
        split = cells.get("split", "open").lower()
        if split not in ("open", "hidden"):
            raise InputError(f"the split is {cells['split']!r}; write open or hidden")
        return Entry(
            folder=root / cells["sequence"],
            sequence=cells["sequence"],
            patient=cells["patient"],
            structure=cells["structure"],
            split=split,
            scanner=cells.get("scanner", ""),
            tags=_listed(cells.get("tags", "")),
            mm_per_px=_scale(cells),
            scan=root / cells["scan"].replace("\\", "/") if "scan" in cells else None,
            assisted_by=_listed(cells.get("assisted_by", "")),
        )
    except InputError as error:
        raise InputError(f"{record.place}: {error}") from None


def _listed(cell: str) -> tuple[str, ...]:
    words = (word.strip() for word in cell.replace(",", ";").split(";"))
    return tuple(dict.fromkeys(filter(None, words)))


def _scale(cells: Mapping[str, str]) -> tuple[float, float] | None:
    if not any(column in cells for column in SCALE_COLUMNS):
        return None
    x, y = (_millimetres(column, cells.get(column, "")) for column in SCALE_COLUMNS)
    return x, y


def _millimetres(column: str, text: str) -> float:
    try:
        value = float(text.replace(",", "."))
    except ValueError:
        value = math.nan
    if not 0 < value < math.inf:
        raise InputError(f"{column} is {text!r}; give both scales as numbers above 0, or neither")
    return value
