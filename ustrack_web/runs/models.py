from typing import Any

from django.db import models
from django.db.models.lookups import In

from trackers.metrics.result import RunResult
from ustrack_web.accounts.models import User
from ustrack_web.annotations.models import Reference
from ustrack_web.arrays import pack, unpack
from ustrack_web.jobs.lease import storable
from ustrack_web.jobs.models import Job, Queue
from ustrack_web.studies.models import Patient, Structure, Study, Target
from ustrack_web.submissions.models import TrackerVersion


class Benchmark(models.Model):
    """A set of targets. It grows only when asked, so an approval never unranks the trackers on it."""

    name = models.CharField(max_length=200)
    studies = models.ManyToManyField(Study, related_name="benchmarks")
    structures = models.ManyToManyField(Structure, blank=True, help_text="None means all.")
    targets = models.ManyToManyField(Target, related_name="benchmarks")
    owner = models.ForeignKey(User, models.PROTECT)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name

    def has_simulated(self) -> bool:
        return self.targets.filter(scan__simulated=True).exists()


class Configuration(models.Model):
    """A tracker version with every parameter's value. Benchmarks that enter the same one share its runs."""

    version = models.ForeignKey(TrackerVersion, models.CASCADE)
    parameters = models.JSONField()
    parameters_digest = models.CharField(max_length=64)
    name = models.TextField(help_text="The tracker, and how its parameters differ from the defaults.")
    standard = models.BooleanField(default=False, help_text="An installed tracker's defaults, or a preset.")
    random = models.BooleanField(default=False, help_text="Whether its answers depend on the seed.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["version", "parameters_digest"], name="one_row_per_configuration")
        ]

    def __str__(self) -> str:
        return self.name


class Entry(models.Model):
    """A configuration entered in a benchmark: one row of its leaderboard."""

    benchmark = models.ForeignKey(Benchmark, models.CASCADE, related_name="entries")
    configuration = models.ForeignKey(Configuration, models.CASCADE, related_name="entries")
    seeds = models.JSONField()
    owner = models.ForeignKey(User, models.PROTECT)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["benchmark", "configuration"], name="entered_once")]

    def __str__(self) -> str:
        return str(self.configuration)


class Run(Job):
    queue = Queue.RUNS
    task = "runs.run"
    # A worker goes on to the next run by itself, so a message only has to wake one.
    most_messages = 64

    configuration = models.ForeignKey(Configuration, models.CASCADE, related_name="runs")
    seed = models.PositiveBigIntegerField()
    target = models.ForeignKey(Target, models.CASCADE, related_name="runs")
    start = models.CharField(max_length=200, help_text="The reference's first frame and box: frame,x,y,w,h.")

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["configuration", "target", "seed", "start"], name="run_once")
        ]
        indexes = [models.Index(fields=["configuration", "seed", "status", "target"], name="runs_to_count")]

    def __str__(self) -> str:
        return f"{self.configuration} on {self.target}"


def runs_on(targets: models.QuerySet[Any]) -> models.QuerySet[Run]:
    """For many targets. Adding 0 keeps SQLite from seeking each one: reading an index through is faster."""
    return Run.objects.filter(In(models.F("target") + 0, targets))


def current_runs() -> models.QuerySet[Run]:
    """Runs that began where their target's current reference does."""
    return Run.objects.filter(
        target__references__is_current=True, target__references__start=models.F("start")
    )


class HiddenUse(models.Model):
    """One try of a benchmark's hidden split. It outlives its entry, so removing that gives no try back."""

    owner = models.ForeignKey(User, models.CASCADE, related_name="hidden_uses")
    benchmark = models.ForeignKey(Benchmark, models.SET_NULL, null=True, related_name="+")
    configuration = models.ForeignKey(Configuration, models.CASCADE, related_name="+")
    seeds = models.JSONField()
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.owner}'s try of {self.configuration}"


class Result(models.Model):
    """What a tracker answered, even if it then failed. A run that we failed to carry out has none."""

    run = models.OneToOneField(Run, models.CASCADE, primary_key=True)
    hardware = models.TextField()
    peak_memory = models.PositiveBigIntegerField(null=True, help_text="In bytes.")
    model_bytes = models.PositiveBigIntegerField(null=True)
    log = models.TextField(blank=True)
    arrays = models.BinaryField()

    def __str__(self) -> str:
        return f"result of {self.run}"

    @classmethod
    def of(cls, run: Run, result: RunResult) -> "Result":
        return cls(
            run=run,
            arrays=pack(boxes=result.boxes, confidences=result.confidences, seconds=result.seconds),
            log=storable(result.log),
            hardware=result.hardware,
            peak_memory=result.peak_memory,
            model_bytes=result.model_bytes,
        )

    def load(self) -> RunResult:
        arrays = unpack(self.arrays)
        return RunResult(
            arrays["boxes"],
            arrays["confidences"],
            arrays["seconds"],
            self.run.error,
            self.log,
            self.peak_memory,
            self.hardware,
            self.model_bytes,
        )


class Score(models.Model):
    """A run measured against one reference; `values` is `trackers.metrics.score.Score.to_bytes`."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="scores")
    reference = models.ForeignKey(Reference, models.CASCADE, related_name="scores")
    values = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "reference"], name="scored_once")]

    def __str__(self) -> str:
        return f"score of {self.run}"


class Training(Job):
    """The fine-tuning of an installed tracker."""

    queue = Queue.RUNS
    task = "runs.train"

    owner = models.ForeignKey(User, models.PROTECT, related_name="+")
    tracker = models.CharField(max_length=100)
    study = models.ForeignKey(Study, models.CASCADE, related_name="+")
    patients = models.ManyToManyField(Patient, related_name="+")
    steps = models.PositiveIntegerField(null=True)
    version = models.ForeignKey(TrackerVersion, models.CASCADE, null=True, related_name="+")

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"{self.tracker} on {self.study}"
