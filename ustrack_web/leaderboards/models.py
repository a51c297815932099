import secrets

from django.db import models

from ustrack_web.accounts.models import User
from ustrack_web.runs.models import Benchmark
from ustrack_web.studies.models import Patient, Study, Target


class Agreement(models.Model):
    """How well the experts of one target agree; `values` is `trackers.metrics.score.Score.to_bytes`."""

    target = models.OneToOneField(Target, models.CASCADE, primary_key=True, related_name="+")
    tracks = models.TextField(help_text="The tracks and revisions that it was worked out from.")
    values = models.BinaryField(null=True, help_text="None if they labelled no frames in common.")

    def __str__(self) -> str:
        return f"agreement on {self.target}"


def new_key() -> str:
    return secrets.token_hex(10)


class Snapshot(models.Model):
    """A leaderboard's tables and figures as they were. It outlives its benchmark, to be cited."""

    key = models.CharField(max_length=20, unique=True, default=new_key, editable=False)
    title = models.CharField(max_length=200)
    benchmark = models.ForeignKey(Benchmark, models.SET_NULL, null=True, related_name="snapshots")
    studies = models.ManyToManyField(Study, related_name="+")
    patients = models.ManyToManyField(Patient, related_name="snapshots")
    aggregates = models.JSONField(null=True, help_text="Means over five or more patients, where it has any.")
    details = models.JSONField(null=True, help_text="Everything, until one of its patients is deleted.")
    publishable = models.BooleanField(help_text="Whether it has aggregates.")
    published = models.BooleanField(
        default=False, help_text="Whether anyone with the link sees the aggregates."
    )
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.title
