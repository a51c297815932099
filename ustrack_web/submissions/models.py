from django.db import models

from trackers.running.spec import TrackerSpec
from ustrack_web.accounts.models import User
from ustrack_web.jobs.models import Job, Queue
from ustrack_web.studies.models import Patient


class Kind(models.TextChoices):
    INSTALLED = "installed"
    SUBMITTED = "submitted"
    RESULTS = "results", "Uploaded result files"


class TrackerVersion(models.Model):
    """A tracker's code at one moment, named by its content, so that results never mix across changes."""

    tracker = models.CharField(max_length=255, help_text="Its id, followed by @owner unless it is installed.")
    digest = models.CharField(max_length=64)
    kind = models.CharField(max_length=9, choices=Kind, default=Kind.INSTALLED)
    trained_on = models.ManyToManyField(Patient, blank=True, related_name="trained_versions")
    trained_on_deleted = models.BooleanField(
        default=False, help_text="Whether its weights were trained on a patient who has since been deleted."
    )
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tracker", "digest"], name="one_row_per_version")]

    def __str__(self) -> str:
        return f"{self.tracker} {self.digest[:8]}"

    @property
    def uploaded_results(self) -> bool:
        """Its boxes were made elsewhere, so nothing vouches for them and they have no speed."""
        return self.kind == Kind.RESULTS


class Submission(Job):
    """A submitted version's files. As a job it is their check, which must pass before anything runs."""

    queue = Queue.RUNS
    # Checks are taken between runs, so that none waits for the end of a long batch.
    task = "runs.run"

    version = models.OneToOneField(TrackerVersion, models.CASCADE, related_name="submission")
    owner = models.ForeignKey(User, models.PROTECT, related_name="submissions")
    archive = models.CharField(max_length=200, help_text="The plugin's zip file in the site's storage.")
    described = models.JSONField(help_text="`TrackerSpec.as_json`, so that pages need not open the archive.")
    trusted = models.BooleanField(default=False, help_text="Whether it may run where nothing can confine it.")
    rejected = models.BooleanField(default=False, help_text="Whether the check failed by the plugin's fault.")
    findings = models.JSONField(default=list, help_text="The check's outcome on each simulated clip.")

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return str(self.version)

    @property
    def spec(self) -> TrackerSpec:
        return TrackerSpec.from_json(self.described)


class Worker(models.Model):
    """What a machine that runs trackers found when it last tested its confinement."""

    host = models.CharField(max_length=255, unique=True)
    problem = models.TextField(blank=True, help_text="Why it cannot confine a plugin; empty if it can.")
    environments = models.JSONField(default=list)
    started_at = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["host"]

    def __str__(self) -> str:
        return self.host
