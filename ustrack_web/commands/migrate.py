"""`ustrack migrate`: brings an install's database and broker up to date."""

import argparse

from django.core.management import call_command
from django.db import OperationalError
from kombu.exceptions import OperationalError as BrokerError

from trackers.errors import InputError
from ustrack_web.jobs.broker import create_queues


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It takes none."""


def run(arguments: argparse.Namespace) -> int:
    migrate()
    return 0


def migrate() -> None:
    try:
        call_command("migrate", verbosity=0, skip_checks=True)
        create_queues()
    except OperationalError as error:
        raise InputError(f"cannot open the database; check DATABASE_URL: {error}") from error
    except BrokerError as error:
        raise InputError(f"cannot reach the broker; check BROKER_URL: {error}") from error
