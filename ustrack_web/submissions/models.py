from django.db import models


class TrackerVersion(models.Model):
    """A tracker's code at one moment, named by its content, so that results never mix across changes."""

    tracker = models.CharField(max_length=100)
    digest = models.CharField(max_length=64)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tracker", "digest"], name="one_row_per_version")]

    def __str__(self) -> str:
        return f"{self.tracker} {self.digest[:8]}"
