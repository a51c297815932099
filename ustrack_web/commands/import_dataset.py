"""`ustrack import`: a dataset's scans and references, into a study."""

import argparse
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from django.core.exceptions import ValidationError
from tqdm import tqdm

from trackers.errors import InputError
from trackers.formats.dataset import Entry, read_dataset
from ustrack_web.annotations.importing import import_entry
from ustrack_web.commands.migrate import migrate
from ustrack_web.studies.models import Study


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("dataset", type=Path, help="a dataset's folder, or a CSV file in it")
    parser.add_argument("--study", help="made if it is new (default: the folder's name)")


def run(arguments: argparse.Namespace) -> int:
    dataset = arguments.dataset.resolve()
    entries = read_dataset(arguments.dataset)
    migrate()
    name = arguments.study or (dataset if dataset.is_dir() else dataset.parent).name
    try:
        study, is_new = Study.objects.get_or_create(name=Study.name.field.clean(name.strip(), None))
    except ValidationError as error:
        raise InputError(f"--study: {error.messages[0]}") from error

    outcomes = import_entries(study, entries)
    if is_new and outcomes["refused"] == len(entries):
        study.delete()
        raise InputError("no sequence could be imported, so no study was made")
    print(f"{study}: " + ", ".join(f"{count} {outcome}" for outcome, count in outcomes.items()) + ".")
    print("Pixels are kept as they are: import only scans that show no patient's details.")
    return 1 if outcomes["refused"] else 0


def import_entries(study: Study, entries: Sequence[Entry]) -> Counter[str]:
    outcomes: Counter[str] = Counter()
    for entry in tqdm(entries, desc="Importing", unit="scan", disable=None, leave=False):
        try:
            outcomes["imported" if import_entry(study, entry) else "already there"] += 1
        except (InputError, PermissionError) as error:
            tqdm.write(f"ustrack: {error}", file=sys.stderr)
            outcomes["refused"] += 1
    return outcomes
