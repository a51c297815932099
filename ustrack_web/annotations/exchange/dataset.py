"""A study as a dataset folder, which `ustrack import` and `ustrack eval` read."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace

from django.db.models import QuerySet

from trackers.errors import InputError
from trackers.formats.annotation import Annotation
from trackers.formats.boxes import write
from trackers.formats.dataset import INDEX, format_index
from trackers.scans.store import INFO, frame_name
from ustrack_web.annotations.importing import SIMULATED_TAG
from ustrack_web.annotations.models import Reference
from ustrack_web.studies.files import frames_of
from ustrack_web.studies.models import Scan, Study

Files = Iterator[tuple[str, bytes]]

FRAMES = "img"
NOT_IN_A_NAME = re.compile(r'[<>:"/\\|?*\x00-\x1f]|^[. ]|[. ]$')
WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com[0-9]|lpt[0-9])(\.|$)", re.IGNORECASE)


def references_in(study: Study, references: QuerySet[Reference]) -> QuerySet[Reference]:
    """The current ones among those that somebody may see."""
    return references.filter(target__scan__patient__study=study, is_current=True)


def dataset_files(references: QuerySet[Reference]) -> Files:
    """Each file's path and content, one at a time. Raises before the first if there is nothing to export."""
    chosen = references.defer("arrays").select_related("target__structure", "target__scan__patient")
    if not (sequences := by_sequence(chosen)):
        raise InputError("No target has a reference yet. Approve a track first.")
    return _files(sequences)


def by_sequence(references: QuerySet[Reference]) -> dict[str, Reference]:
    """Under the names of their folders in the dataset."""
    taken = {INDEX}
    return {
        _free_name(reference.target.name, taken): reference for reference in references.order_by("target")
    }


def folder_name(name: str) -> str:
    """One that Windows, macOS and Linux all take."""
    name = NOT_IN_A_NAME.sub("_", name.encode()[:180].decode(errors="ignore")) or "_"
    return f"_{name}" if WINDOWS_DEVICE.match(name) else name


def _free_name(wanted: str, taken: set[str]) -> str:
    name = base = folder_name(wanted)
    number = 1
    while (key := unicodedata.normalize("NFC", name).casefold()) in taken:
        number += 1
        name = f"{base}-{number}"
    taken.add(key)
    return name


def _files(sequences: dict[str, Reference]) -> Files:
    # Targets of one scan share the frames in the first one's folder.
    homes: dict[int, str] = {}
    for sequence, reference in sequences.items():
        home = homes.setdefault(reference.target.scan_id, sequence)
        # Loaded afresh, so that the boxes of a whole study are never in memory together.
        for name, text in write(Annotation(Reference.objects.get(pk=reference.pk).track)).files.items():
            yield f"{sequence}/{name}", text.encode()
        if home == sequence:
            yield from _frames(reference.target.scan, f"{home}/{FRAMES}")
    rows = [_row(name, reference, homes[reference.target.scan_id]) for name, reference in sequences.items()]
    yield INDEX, format_index(rows).encode()


def _frames(scan: Scan, folder: str) -> Files:
    store = frames_of(scan)
    # The scale may have been measured or corrected since the frames were stored.
    yield f"{folder}/{INFO}", replace(store.info, mm_per_px=scan.mm_per_px).to_json().encode()
    for index, png in enumerate(store.pngs()):
        yield f"{folder}/{frame_name(index)}", png


def _row(sequence: str, reference: Reference, home: str) -> dict[str, object]:
    scan = reference.target.scan
    return {
        "sequence": sequence,
        "patient": scan.patient.pseudonym,
        "structure": reference.target.structure.name,
        "scan": f"{home}/{FRAMES}",
        "split": "hidden" if scan.patient.hidden else "open",
        "scanner": scan.scanner,
        "tags": list(dict.fromkeys([*scan.tags, *[SIMULATED_TAG] * scan.simulated])),
        "mm_per_px_x": scan.mm_per_px_x,
        "mm_per_px_y": scan.mm_per_px_y,
        "assisted_by": reference.assisted_by,
    }
