"""What is running, waiting and failing, and how much room is left."""

import shutil
from datetime import datetime
from typing import TypedDict

from django.db.models import Count, Min, Q
from django.db.models.functions import Coalesce

from ustrack_web.home import HOME
from ustrack_web.jobs.health import living, missing_duties
from ustrack_web.jobs.models import DISK_FULL, SERVER_FAILED, Job, Status
from ustrack_web.jobs.sweeper import job_kinds
from ustrack_web.studies.models import Upload
from ustrack_web.submissions.models import Worker as RunsWorker

FAILURES_SHOWN = 20


class Worker(TypedDict):
    duty: str
    process: str
    seen_at: datetime
    free_bytes: int


class Work(TypedDict):
    kind: str
    queue: str
    queued: int
    running: int
    failed: int
    done: int
    waiting_since: datetime | None


class Failure(TypedDict):
    kind: str
    id: int
    at: datetime
    error: str


class Confinement(TypedDict):
    host: str
    problem: str


class Disk(TypedDict):
    used_bytes: int
    free_bytes: int
    total_bytes: int


class SiteStatus(TypedDict):
    missing: list[str]
    workers: list[Worker]
    confinement: list[Confinement]
    work: list[Work]
    failures: list[Failure]
    disk: Disk


def site_status() -> SiteStatus:
    disk = shutil.disk_usage(HOME)
    failures = [failure for kind in job_kinds() for failure in failures_of(kind)]
    return SiteStatus(
        missing=missing_duties(),
        workers=[
            Worker(duty=beat.duty, process=beat.process, seen_at=beat.seen_at, free_bytes=beat.free_bytes)
            for beat in living().order_by("duty", "process")
        ],
        confinement=[Confinement(host=row.host, problem=row.problem) for row in RunsWorker.objects.all()],
        work=[work_of(kind) for kind in job_kinds()],
        failures=sorted(failures, key=lambda failure: failure["at"], reverse=True)[:FAILURES_SHOWN],
        disk=Disk(used_bytes=disk.used, free_bytes=disk.free, total_bytes=disk.total),
    )


def work_of(kind: type[Job]) -> Work:
    counts = kind._default_manager.aggregate(
        **{status: Count("pk", filter=Q(status=status)) for status in Status.values},
        waiting_since=Min("created_at", filter=Q(status=Status.QUEUED)),
    )
    return Work(
        kind=str(kind._meta.verbose_name),
        queue=kind.queue.value,
        queued=counts["queued"],
        running=counts["running"],
        failed=counts["failed"],
        done=counts["done"],
        waiting_since=counts["waiting_since"],
    )


def failures_of(kind: type[Job]) -> list[Failure]:
    failed = kind._default_manager.filter(status=Status.FAILED).annotate(at=Coalesce("worked_at", "sent_at"))
    return [
        Failure(kind=str(kind._meta.verbose_name), id=pk, at=at, error=shareable(kind, error))
        for pk, at, error in failed.order_by("-at").values_list("pk", "at", "error")[:FAILURES_SHOWN]
    ]


def shareable(kind: type[Job], error: str) -> str:
    """An upload's error names its file, which may name the patient, and is for the uploader alone."""
    if kind is Upload and error not in (DISK_FULL, SERVER_FAILED):
        return "Only its uploader sees why."
    return error
