"""Results that were made elsewhere, by those who cannot share their code."""

import hashlib
import os
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np
from django.db import transaction

from trackers.errors import InputError
from trackers.formats.results import read_answers
from trackers.metrics.result import RunResult
from trackers.running.remote import FARTHEST_PIXEL
from trackers.running.unzip import innermost, unzip
from ustrack_web.accounts.models import User
from ustrack_web.annotations.access import visible_references
from ustrack_web.annotations.exchange.dataset import by_sequence, references_in
from ustrack_web.annotations.models import Reference
from ustrack_web.home import SCRATCH
from ustrack_web.jobs.models import Status
from ustrack_web.runs.models import Benchmark, Configuration, Entry, Result, Run
from ustrack_web.runs.scoring import score_missing
from ustrack_web.submissions.models import Kind, TrackerVersion
from ustrack_web.submissions.services import name_for

MOST_FILES = 100_000
MOST_BYTES = 1 << 30
NAMES_SHOWN = 5


def enter_results(benchmark: Benchmark, owner: User, name: str, path: Path) -> Entry:
    """`path` is a zip file or folder with a SEQUENCE.txt for each open target, or the only such file."""
    sequences = _open_sequences(benchmark, owner)
    references = list(sequences.values())
    if not references:
        raise InputError(f"{benchmark} has no open targets, and results can be uploaded only for those.")
    with tempfile.TemporaryDirectory(dir=SCRATCH) as scratch:
        if path.is_file() and path.suffix.lower() == ".zip":
            with path.open("rb") as archive:
                unzip(archive, Path(scratch), path.name, MOST_FILES, MOST_BYTES)
            path = Path(scratch)
        results = _read(innermost(path) if path.is_dir() else path.parent, sequences)
    entry = _store(benchmark, owner, name_for(name, owner), references, results)
    for reference in references:
        score_missing(reference)
    return entry


def _open_sequences(benchmark: Benchmark, user: User) -> dict[str, Reference]:
    """Named as in the datasets that this user downloads, which is what the results were made from."""
    wanted = set(benchmark.targets.filter(scan__patient__hidden=False).values_list("pk", flat=True))
    sequences: dict[str, Reference] = {}
    for study in benchmark.studies.all():
        references = references_in(study, visible_references(user)).select_related("target__scan")
        for name, reference in by_sequence(references.defer("arrays")).items():
            if reference.target_id in wanted and sequences.setdefault(name, reference) != reference:
                raise InputError(f"Two of its studies have a sequence {name}. Use a benchmark of one study.")
    return sequences


def _read(folder: Path, sequences: Mapping[str, Reference]) -> list[RunResult]:
    present = {path.name for path in folder.iterdir()}
    if missing := [f"{name}.txt" for name in sequences if f"{name}.txt" not in present]:
        raise InputError(f"Each open target needs a file. Missing: {_some(missing)}.")
    try:
        results = [read_answers(folder, name, row.target.scan.frames) for name, row in sequences.items()]
    except InputError as error:
        raise InputError(str(error).replace(f"{folder}{os.sep}", "")) from None
    for name, result in zip(sequences, results, strict=True):
        if (np.abs(result.boxes) > FARTHEST_PIXEL).any() or np.isinf(result.confidences).any():
            raise InputError(f"{name}.txt has a box far beyond any frame, or a confidence that is infinite.")
    return results


@transaction.atomic
def _store(
    benchmark: Benchmark,
    owner: User,
    name: str,
    references: Sequence[Reference],
    results: Sequence[RunResult],
) -> Entry:
    digest = hashlib.sha256()
    for reference, result in zip(references, results, strict=True):
        digest.update(f"{reference.target_id},{reference.start};".encode())
        digest.update(result.boxes.tobytes() + result.confidences.tobytes())
    version, _ = TrackerVersion.objects.get_or_create(
        tracker=name, digest=digest.hexdigest()[:16], kind=Kind.RESULTS
    )
    configuration, is_new = Configuration.objects.get_or_create(
        version=version, defaults={"parameters": {}, "name": name}
    )
    if is_new:
        finished = {"configuration": configuration, "seed": 0, "status": Status.DONE, "progress": 1}
        runs = Run.objects.bulk_create(
            Run(target=reference.target, start=reference.start, **finished) for reference in references
        )
        Result.objects.bulk_create(map(Result.of, runs, results), batch_size=100)
    return benchmark.entries.get_or_create(
        configuration=configuration, defaults={"owner": owner, "seeds": [0]}
    )[0]


def _some(names: Iterable[str]) -> str:
    ordered = sorted(names)
    more = f" and {len(ordered) - NAMES_SHOWN:,} more" if len(ordered) > NAMES_SHOWN else ""
    return ", ".join(ordered[:NAMES_SHOWN]) + more
