from typing import ClassVar

from django.db import models
from django.db.models.functions import Now


class Queue(models.TextChoices):
    INTERACTIVE = "interactive"
    INGEST = "ingest"
    RUNS = "runs"


class Status(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


UNFINISHED = (Status.QUEUED, Status.RUNNING)
DISK_FULL = "The server's disk is full. Ask an administrator; this goes on by itself once there is room."
SERVER_FAILED = "The server failed; its log has the details. Ask an administrator, then retry."


class Job(models.Model):
    """Work for a worker. The row is the truth; a message carries only its id.

    Times come from the database's clock, because workers' clocks may disagree.
    """

    queue: ClassVar[Queue]
    task: ClassVar[str]
    """The name of the Celery task that takes this kind of job's id."""
    most_messages: ClassVar[int | None] = None

    status = models.CharField(max_length=9, choices=Status, default=Status.QUEUED, db_index=True)
    progress = models.FloatField(default=0)
    error = models.TextField(blank=True)
    lease = models.UUIDField(null=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    resends = models.PositiveSmallIntegerField(default=0)
    created_at = models.DateTimeField(db_default=Now())
    sent_at = models.DateTimeField(db_default=Now())
    worked_at = models.DateTimeField(null=True, db_index=True)

    class Meta:
        abstract = True

    @property
    def unfinished(self) -> bool:
        return self.status in UNFINISHED


class Heartbeat(models.Model):
    """When a process was last seen doing a duty: serving a queue, or sweeping."""

    process = models.CharField(max_length=300)
    duty = models.CharField(max_length=20)
    seen_at = models.DateTimeField()
    free_bytes = models.PositiveBigIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["process", "duty"], name="one_heartbeat_per_duty")]

    def __str__(self) -> str:
        return f"{self.duty} at {self.process}"
