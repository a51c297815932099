"""Finds jobs whose worker or message was lost, and sends them again a bounded number of times."""

from datetime import timedelta

from django.apps import apps
from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.db.models.functions import Now

from ustrack_web.jobs.disk import free_bytes
from ustrack_web.jobs.models import DISK_FULL, Job, Status
from ustrack_web.jobs.services import send

MOST_ATTEMPTS = 5
MOST_RESENDS = 12
ENOUGH_ROOM = 64 << 20


def job_kinds() -> list[type[Job]]:
    return [model for model in apps.get_models() if issubclass(model, Job)]


def sweep() -> None:
    lease_time = timedelta(seconds=settings.LEASE_SECONDS)
    for kind in job_kinds():
        requeue_expired(kind, lease_time)
        resend_stale(kind, lease_time / 2)
        if free_bytes() >= ENOUGH_ROOM:
            resume_after_full_disk(kind, lease_time / 4)


@transaction.atomic
def requeue_expired(kind: type[Job], lease_time: timedelta) -> None:
    expired = kind._default_manager.filter(status=Status.RUNNING, worked_at__lt=Now() - lease_time)
    expired.filter(attempts__gte=MOST_ATTEMPTS).update(
        status=Status.FAILED, lease=None, error=f"Its worker stopped {MOST_ATTEMPTS} times. Retry it."
    )
    send(kind, expired.values_list("pk", flat=True))
    expired.update(status=Status.QUEUED, lease=None, progress=0, resends=0, sent_at=Now())


@transaction.atomic
def resend_stale(kind: type[Job], patience: timedelta) -> None:
    # While workers are busy, a waiting job is only in line. Once they idle, its message is lost.
    in_same_line = [other._default_manager for other in job_kinds() if other.queue == kind.queue]
    if any(jobs.filter(worked_at__gt=Now() - patience).exists() for jobs in in_same_line):
        return
    queued = kind._default_manager.filter(status=Status.QUEUED)
    for resends in set(queued.values_list("resends", flat=True)):
        stale = queued.filter(resends=resends, sent_at__lt=Now() - patience * 2**resends)
        if resends < MOST_RESENDS:
            send(kind, stale.values_list("pk", flat=True))
            stale.update(resends=F("resends") + 1, sent_at=Now())
        else:
            stale.update(status=Status.FAILED, error="No worker took this job. Start one, then retry.")


@transaction.atomic
def resume_after_full_disk(kind: type[Job], patience: timedelta) -> None:
    """The job may itself be what fills the disk, so each wait is twice the last."""
    stopped = kind._default_manager.filter(status=Status.FAILED, error=DISK_FULL, attempts__lte=MOST_RESENDS)
    for attempts in set(stopped.values_list("attempts", flat=True)):
        due = stopped.filter(attempts=attempts, worked_at__lt=Now() - patience * 2**attempts)
        send(kind, due.values_list("pk", flat=True))
        due.update(status=Status.QUEUED, progress=0, error="", resends=0, sent_at=Now())
