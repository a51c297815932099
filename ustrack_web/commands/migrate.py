"""`ustrack migrate`: brings an install's database and broker up to date."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager

from django.core.management import call_command
from django.db import OperationalError
from kombu.exceptions import OperationalError as BrokerError

from trackers.errors import InputError
from ustrack_web.jobs.broker import create_queues
from ustrack_web.pseudonym_key import pseudonym_key


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It takes none."""


def run(arguments: argparse.Namespace) -> int:
    migrate()
    return 0


@contextmanager
def explaining_services() -> Iterator[None]:
    try:
        yield
    except OperationalError as error:
        raise InputError(f"cannot use the database; check DATABASE_URL and the disk: {error}") from error
    except BrokerError as error:
        raise InputError(f"cannot reach the broker; check BROKER_URL: {error}") from error


@explaining_services()
def migrate() -> None:
    call_command("migrate", verbosity=0, skip_checks=True)
    create_queues()
    pseudonym_key()
