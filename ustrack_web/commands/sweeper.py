"""`ustrack sweeper`: resends lost jobs and clears what is no longer needed."""

import argparse

from django.contrib.sessions.models import Session
from django.utils import timezone

from ustrack_web.commands.supervisor import exit_with_supervisor
from ustrack_web.jobs import health
from ustrack_web.jobs.broker import purge_delivered
from ustrack_web.jobs.sweeper import sweep
from ustrack_web.studies.uploads.services import forget_abandoned


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It takes none."""


def run(arguments: argparse.Namespace) -> int:
    exit_with_supervisor()
    health.repeat_forever(do_round)
    return 0


def do_round() -> None:
    health.beat([health.SWEEPING])
    health.forget_silent()
    sweep()
    purge_delivered()
    forget_abandoned()
    Session.objects.filter(expire_date__lt=timezone.now()).delete()
