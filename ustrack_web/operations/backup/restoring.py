"""Fills an empty install from a backup of this release or an earlier one."""

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from django.apps.registry import Apps
from django.core.exceptions import SuspiciousFileOperation
from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from tqdm import tqdm

from trackers.errors import InputError
from ustrack_web.accounts.models import User
from ustrack_web.operations.backup import FILES, FORMAT, MANIFEST, ROWS
from ustrack_web.operations.backup.tables import insert_lines
from ustrack_web.pseudonym_key import KEY_FILE, pseudonym_key
from ustrack_web.studies.models import Study


def restore_backup(path: Path) -> None:
    """Leaves the database as it was at the backup's release; migrating then brings it up to date."""
    try:
        with ZipFile(path) as archive:
            migrations = migrations_of(archive)
            check_empty()
            adopt_key(archive.read(FILES + KEY_FILE))
            apps = migrate_to(migrations)
            with files_restored(archive):
                restore_rows(archive, apps)
    except (BadZipFile, KeyError, zlib.error, SuspiciousFileOperation) as error:
        raise InputError(f"{path} is damaged, or is not a ustrack backup: {error}") from error


def migrations_of(archive: ZipFile) -> dict[str, str]:
    manifest = json.loads(archive.read(MANIFEST))
    known = MigrationExecutor(connection).loader.graph.nodes
    if manifest["format"] > FORMAT or not all(node in known for node in manifest["migrations"].items()):
        raise InputError(f"{archive.filename} is from a later ustrack ({manifest['ustrack']}); upgrade first")
    return dict(manifest["migrations"])


def check_empty() -> None:
    """An install that has only been started has one administrator, and nothing to lose."""
    if Study._meta.db_table in connection.introspection.table_names() and (
        Study.objects.exists() or User.objects.count() > 1
    ):
        raise InputError(
            "this install has data of its own, which restoring would destroy; "
            "set USTRACK_HOME, and DATABASE_URL if you use it, to empty ones"
        )


def adopt_key(key: bytes) -> None:
    if pseudonym_key() != key:
        folders, _ = default_storage.listdir("")
        if any(any(default_storage.listdir(folder)) for folder in folders if not KEY_FILE.startswith(folder)):
            raise InputError("the files of another install are here; set USTRACK_HOME to an empty folder")
        default_storage.delete(KEY_FILE)
        default_storage.save(KEY_FILE, ContentFile(key))


def migrate_to(migrations: dict[str, str]) -> Apps:
    """The models as they were then. Going through an empty database lets any release follow any other."""
    executor = MigrationExecutor(connection)
    if executor.loader.applied_migrations:
        executor.migrate([(app, None) for app in executor.loader.migrated_apps])
    return MigrationExecutor(connection).migrate(list(migrations.items())).apps


@contextmanager
def files_restored(archive: ZipFile) -> Iterator[None]:
    """Files that are here already are left alone: only the database may be moving."""
    members = [member for member in archive.infolist() if member.filename.startswith(FILES)]
    saved = []
    try:
        for member in tqdm(members, unit="file", disable=None):
            name = member.filename.removeprefix(FILES)
            if default_storage.exists(name) and default_storage.size(name) == member.file_size:
                continue
            default_storage.delete(name)
            saved.append(name)
            with archive.open(member) as content:
                default_storage.save(name, File(content))
        yield
    except BaseException:
        for name in saved:
            default_storage.delete(name)
        raise


@transaction.atomic
def restore_rows(archive: ZipFile, apps: Apps) -> None:
    """Foreign keys are checked at the end of the transaction, so the tables may come in any order."""
    models = {
        member: apps.get_model(member.removeprefix(ROWS).removesuffix(".jsonl"))
        for member in archive.namelist()
        if member.startswith(ROWS)
    }
    # Migrations add rows of their own, such as the common structures.
    for model in models.values():
        model._base_manager.all().delete()
    for member, model in models.items():
        with archive.open(member) as lines:
            insert_lines(model, lines)
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), list(models.values())):
            cursor.execute(statement)
