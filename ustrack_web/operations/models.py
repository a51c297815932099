from django.db import models
from django.db.models.functions import Now


class Action(models.TextChoices):
    VIEWED = "viewed"
    CHANGED = "changed"
    EXPORTED = "exported"
    DELETED = "deleted"
    REFUSED = "was refused"
    SIGNED_IN = "signed in"
    FAILED_SIGN_IN = "failed to sign in"


class Event(models.Model):
    """A line of the audit log. It names things by number, so it outlives them and holds nothing of them."""

    at = models.DateTimeField(db_default=Now())
    who = models.CharField(max_length=150, db_index=True)
    action = models.CharField(max_length=20, choices=Action)
    subject = models.CharField(max_length=100, blank=True, db_index=True, help_text='Such as "scans/12".')
    request = models.TextField(blank=True, help_text="The method and path, or the command.")

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"{self.who} {self.action} {self.subject}"
