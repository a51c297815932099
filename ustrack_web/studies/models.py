from django.db import models

from ustrack_web.accounts.models import User
from ustrack_web.jobs.models import Job, Queue


class Study(models.Model):
    name = models.CharField(max_length=200, unique=True)
    description = models.TextField(blank=True, max_length=2000)
    members = models.ManyToManyField(User, blank=True, related_name="studies")

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class Structure(models.Model):
    name = models.CharField(max_length=100, unique=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class Patient(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="patients")
    pseudonym = models.CharField(max_length=100)
    hidden = models.BooleanField(default=False)

    class Meta:
        ordering = ["pseudonym", "pk"]
        constraints = [models.UniqueConstraint(fields=["study", "pseudonym"], name="one_pseudonym_per_study")]

    def __str__(self) -> str:
        return self.pseudonym


class Scan(models.Model):
    """A recording whose frames are all in the store: the row is made last."""

    patient = models.ForeignKey(Patient, models.CASCADE, related_name="scans")
    name = models.CharField(max_length=200)
    checksum = models.CharField(max_length=64, db_index=True)
    store = models.CharField(max_length=100, help_text="The frame store's folder in the site's storage.")
    frames = models.PositiveIntegerField()
    width = models.PositiveIntegerField()
    height = models.PositiveIntegerField()
    fps = models.FloatField(null=True)
    mm_per_px_x = models.FloatField(null=True)
    mm_per_px_y = models.FloatField(null=True)
    pixel_aspect = models.FloatField(default=1, help_text="A pixel's width over its height.")
    scanner = models.CharField(max_length=200, blank=True)
    tags = models.JSONField(default=list)
    simulated = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    @property
    def mm_per_px(self) -> tuple[float, float] | None:
        return (self.mm_per_px_x, self.mm_per_px_y) if self.mm_per_px_x and self.mm_per_px_y else None


class Target(models.Model):
    scan = models.ForeignKey(Scan, models.CASCADE, related_name="targets")
    structure = models.ForeignKey(Structure, models.PROTECT, related_name="targets")
    name = models.CharField(max_length=200, help_text="Its sequence name in a dataset.")
    approved = models.BooleanField(default=False, help_text="Whether it has a reference.")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name


class Upload(Job):
    """A file on its way to becoming a scan. Only its uploader sees it.

    The job runs three times: it reads the file, masks the frames once that is confirmed, and erases the rest.
    """

    queue = Queue.INGEST
    task = "studies.ingest"

    study = models.ForeignKey(Study, models.CASCADE, related_name="uploads")
    uploader = models.ForeignKey(User, models.PROTECT)
    folder = models.CharField(max_length=100, help_text="Holds all that is unmasked, and the file's name.")
    checksum = models.CharField(max_length=64, blank=True)

    # What reading found.
    draft = models.CharField(max_length=100, blank=True, help_text="The store of the unmasked frames.")
    frames = models.PositiveIntegerField(null=True)
    width = models.PositiveIntegerField(null=True)
    height = models.PositiveIntegerField(null=True)
    pixel_aspect = models.FloatField(default=1)
    scanner = models.CharField(max_length=200, blank=True)
    scale_doubt = models.TextField(blank=True, help_text="Why the file's own scale was not taken.")
    pseudonym = models.CharField(max_length=100, blank=True, help_text="Made from the DICOM patient ID.")
    id_digest = models.CharField(max_length=64, blank=True, help_text="To know that ID if it is typed.")
    proposal = models.JSONField(null=True)

    # What the uploader confirms.
    patient = models.CharField(max_length=100, blank=True, help_text="A pseudonym, never a real name or ID.")
    hidden = models.BooleanField(default=False)
    structure = models.CharField(max_length=100, blank=True)
    mask = models.JSONField(null=True)
    mm_per_px_x = models.FloatField(null=True)
    mm_per_px_y = models.FloatField(null=True)
    confirmed = models.BooleanField(default=False)

    store = models.CharField(max_length=100, blank=True, help_text="Where the masked frames are being put.")
    scan = models.OneToOneField(Scan, models.CASCADE, null=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"upload {self.pk}"
