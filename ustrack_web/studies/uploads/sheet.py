"""A sheet that gives the patient and structure of each file in a batch."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from pathlib import PurePosixPath

from django.db import transaction

from trackers.errors import InputError
from trackers.formats.files import MemoryFile
from trackers.formats.tables import Record, read_sheet
from ustrack_web.studies.models import Upload
from ustrack_web.studies.uploads.files import file_name
from ustrack_web.studies.uploads.services import adjust

COLUMNS = ("patient", "structure")
LONGEST_CELL = 100
ALIASES = {
    **dict.fromkeys(["file_name", "filename", "path", "video", "folder"], "file"),
    **dict.fromkeys(["patient_id", "patientid", "pseudonym"], "patient"),
    "nerve": "structure",
}


@transaction.atomic
def apply_sheet(sheet: MemoryFile, uploads: Iterable[Upload]) -> tuple[list[Upload], list[Upload]]:
    """The uploads that it filled in, and those that it does not name. It may name other files too."""
    records = read_sheet(sheet, "file", ALIASES)
    if not any(column in record.cells for record in records for column in COLUMNS):
        raise InputError(f"{sheet} needs a filled column called 'patient' or 'structure'")
    by_name = defaultdict(list)
    for record in records:
        if parts := _parts(record.cells.get("file", "")):
            by_name[parts[-1]].append((parts[:-1], record))

    filled, left = [], []
    taken: dict[str, str] = {}
    for upload in uploads:
        name = file_name(upload)
        *folders, last = _parts(name) or [""]
        # People often leave the suffix off.
        rows = by_name[last] or by_name[PurePosixPath(last).stem]
        if not (found := [record for place, record in rows if _end_alike(place, folders)]):
            left.append(upload)
            continue
        if taken.setdefault(found[0].place, name) != name:
            raise InputError(
                f"{found[0].place} fits both {taken[found[0].place]} and {name}; give each its whole path"
            )
        filled.append(adjust(upload, _agreed(found, name)))
    return filled, left


def _parts(path: str) -> list[str]:
    """macOS spells accents in file names another way."""
    parts = re.split(r"[/\\]", unicodedata.normalize("NFC", path).casefold())
    return [part for part in parts if part not in ("", ".")]


def _end_alike(one: list[str], other: list[str]) -> bool:
    return all(a == b for a, b in zip(reversed(one), reversed(other), strict=False))


def _agreed(records: list[Record], name: str) -> dict[str, str]:
    values: dict[str, str] = {}
    for record in records:
        for column in record.cells.keys() & COLUMNS:
            cell = record.cells[column]
            if len(cell) > LONGEST_CELL or "\0" in cell:
                raise InputError(
                    f"{record.place}: the {column} must be text of {LONGEST_CELL} letters at most"
                )
            if values.setdefault(column, cell) != cell:
                raise InputError(f"{record.place} gives {name} another {column} than {records[0].place} does")
    return values
