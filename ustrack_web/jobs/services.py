"""Sending, cancelling and retrying jobs."""

from collections.abc import Iterable
from itertools import islice
from typing import TypeVar

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Now

from ustrack_web.jobs.broker import app
from ustrack_web.jobs.models import UNFINISHED, Job, Status

AnyJob = TypeVar("AnyJob", bound=Job)


def send(kind: type[Job], ids: Iterable[int]) -> None:
    """Tell workers about these jobs, once the transaction that made them has committed."""
    job_ids = list(islice(ids, kind.most_messages))

    def publish() -> None:
        for job_id in job_ids:
            app.send_task(kind.task, args=[job_id], queue=kind.queue.value)

    # A broker that is down is logged and loses nothing: the sweeper sends the rows again.
    transaction.on_commit(publish, robust=True)


def cancel(jobs: QuerySet[AnyJob]) -> None:
    """A running job loses its lease, and its worker stops at the next renewal."""
    jobs.filter(status__in=UNFINISHED).update(status=Status.CANCELLED, lease=None)


@transaction.atomic
def retry(jobs: QuerySet[AnyJob]) -> None:
    stopped = jobs.filter(status__in=[Status.FAILED, Status.CANCELLED])
    send(jobs.model, stopped.values_list("pk", flat=True))
    stopped.update(status=Status.QUEUED, progress=0, error="", attempts=0, resends=0, sent_at=Now())
