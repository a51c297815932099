"""`ustrack backup`: the database, the files and the pseudonym key, in one file."""

import argparse
from pathlib import Path

from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from trackers.errors import InputError
from ustrack_web.commands.migrate import explaining_services
from ustrack_web.home import HOME
from ustrack_web.operations.audit import record_command
from ustrack_web.operations.backup.writing import write_backup
from ustrack_web.operations.models import Action


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="the zip file to make")


@explaining_services()
def run(arguments: argparse.Namespace) -> int:
    executor = MigrationExecutor(connection)
    if not executor.loader.applied_migrations:
        raise InputError(f"there is no install in {HOME}; check USTRACK_HOME and DATABASE_URL")
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        raise InputError("the database is from an earlier release; run ustrack migrate first")
    write_backup(arguments.file)
    record_command("backup", Action.EXPORTED)
    print(f"Wrote {arguments.file}. It holds scans and the pseudonym key: keep it as safe as the site.")
    return 0
