"""`ustrack restore`: fills an empty install from a backup."""

import argparse
from pathlib import Path

from ustrack_web.commands.migrate import explaining_services, migrate
from ustrack_web.operations.audit import record_command
from ustrack_web.operations.backup.restoring import restore_backup
from ustrack_web.operations.models import Action


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="a file made by ustrack backup")


@explaining_services()
def run(arguments: argparse.Namespace) -> int:
    restore_backup(arguments.file)
    migrate()
    record_command("restore", Action.CHANGED)
    print(f"Restored {arguments.file}. People sign in with the passwords that they had then.")
    return 0
