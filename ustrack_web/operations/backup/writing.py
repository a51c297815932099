"""Takes a backup while the site runs."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from django.apps import apps
from django.core.files.storage import default_storage
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model
from django.utils import timezone
from tqdm import tqdm

from trackers.errors import InputError
from ustrack_web.operations.backup import FILES, FORMAT, MANIFEST, ROWS
from ustrack_web.operations.backup.tables import lines_of
from ustrack_web.pseudonym_key import KEY_FILE
from ustrack_web.studies.models import Scan
from ustrack_web.submissions.models import Submission

# Uploads still show patients' names, and must not outlive their masking. The rest is good only for minutes.
LEFT_OUT = {
    "studies.upload",
    "accounts.signinlink",
    "accounts.signinattempt",
    "jobs.heartbeat",
    "submissions.worker",
}
MOST_TRIES = 3


def write_backup(path: Path) -> None:
    """The file appears only once it is whole, and only its owner may read it."""
    if path.exists():
        raise InputError(f"{path} exists already; name a new file")
    for _ in range(MOST_TRIES):
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".unfinished-") as folder:
            draft = Path(folder, "backup.zip")
            draft.touch(mode=0o600)
            with ZipFile(draft, "w", ZIP_DEFLATED) as archive:
                whole = fill(archive)
            if whole:
                draft.rename(path)
                return
    raise InputError("scans kept being deleted while they were copied; try again")


def fill(archive: ZipFile) -> bool:
    """False if a scan was deleted meanwhile: its rows would come back without its frames."""
    with one_moment():
        archive.writestr(MANIFEST, json.dumps(manifest(), indent=2))
        for model in kept_models():
            with archive.open(f"{ROWS}{model._meta.label_lower}.jsonl", "w", force_zip64=True) as table:
                table.writelines(lines_of(model))
        stores = set(Scan.objects.values_list("store", flat=True))
        plugins = set(Submission.objects.values_list("archive", flat=True))

    # Files are written before their row and never change, so they can be copied without holding the database.
    archive.compression = ZIP_STORED
    try:
        for name in [KEY_FILE, *plugins]:
            copy_file(archive, name)
        for store in tqdm(sorted(stores), unit="scan", disable=None):
            for name in default_storage.listdir(store)[1]:
                copy_file(archive, f"{store}/{name}")
    except FileNotFoundError:
        if still_there(stores):
            raise
    return still_there(stores)


def still_there(stores: set[str]) -> bool:
    return stores <= set(Scan.objects.values_list("store", flat=True))


def copy_file(archive: ZipFile, name: str) -> None:
    with default_storage.open(name) as file, archive.open(FILES + name, "w", force_zip64=True) as copy:
        shutil.copyfileobj(file, copy)


@contextmanager
def one_moment() -> Iterator[None]:
    """Every query inside sees the same state of the database, and holds up no writer."""
    sqlite = connection.vendor == "sqlite"
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED" if sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def manifest() -> dict[str, object]:
    return {
        "format": FORMAT,
        "ustrack": version("ustrack"),
        "taken": timezone.now().isoformat(),
        "migrations": dict(MigrationLoader(None).graph.leaf_nodes()),
    }


def kept_models() -> list[type[Model]]:
    return [
        model
        for model in apps.get_models(include_auto_created=True)
        if apps.get_app_config(model._meta.app_label).name.startswith("ustrack_web.")
        and model._meta.label_lower not in LEFT_OUT
    ]
