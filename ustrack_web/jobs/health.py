"""Which workers and sweepers are alive."""

import logging
import os
import socket
import time
from collections.abc import Callable, Iterable
from datetime import timedelta

from django.db import connection
from django.db.models import QuerySet
from django.db.models.functions import Now

from ustrack_web.jobs.disk import free_bytes
from ustrack_web.jobs.models import Heartbeat, Queue

logger = logging.getLogger(__name__)

SWEEPING = "sweeper"
DUTIES = [*Queue.values, SWEEPING]
BEAT_SECONDS = 2
SILENCE = timedelta(seconds=15)


def beat(duties: Iterable[str]) -> None:
    process = f"{socket.gethostname()}:{os.getpid()}"
    Heartbeat.objects.bulk_create(
        [Heartbeat(process=process, duty=duty, seen_at=Now(), free_bytes=free_bytes()) for duty in duties],
        update_conflicts=True,
        unique_fields=["process", "duty"],
        update_fields=["seen_at", "free_bytes"],
    )


def forget_silent() -> None:
    Heartbeat.objects.filter(seen_at__lt=Now() - SILENCE).delete()


def living() -> QuerySet[Heartbeat]:
    return Heartbeat.objects.filter(seen_at__gt=Now() - SILENCE)


def missing_duties() -> list[str]:
    alive = set(living().values_list("duty", flat=True))
    return [duty for duty in DUTIES if duty not in alive]


def repeat_forever(chore: Callable[[], None]) -> None:
    """Outlives a database or broker that restarts."""
    while True:
        try:
            chore()
        except Exception as error:
            logger.warning("Will try again: %s", error)
            connection.close()
        time.sleep(BEAT_SECONDS)
