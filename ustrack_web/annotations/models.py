from functools import cached_property
from itertools import chain

from django.db import models

from trackers.contract import Box
from trackers.tracks.marks import FORMAT, Mark, marks_of, track_of, with_changes
from trackers.tracks.track import Track
from ustrack_web.accounts.models import User
from ustrack_web.arrays import unpack
from ustrack_web.jobs.models import Job, Queue
from ustrack_web.studies.models import Target


class Reference(models.Model):
    """An approved version of a target's ground truth. Only `is_current` ever changes."""

    target = models.ForeignKey(Target, models.CASCADE, related_name="references")
    number = models.PositiveIntegerField()
    is_current = models.BooleanField(default=True)
    arrays = models.BinaryField()
    start = models.CharField(max_length=200, help_text="The first visible frame and its box: frame,x,y,w,h.")
    assisted_by = models.JSONField(default=list, help_text="The trackers that helped to make it.")
    sources = models.JSONField(default=list, help_text="Which tracks gave which frames.")
    approved_by = models.ForeignKey(User, models.PROTECT, null=True, help_text="Nobody, if it was imported.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["target", "number"], name="references_are_numbered"),
            models.UniqueConstraint(
                fields=["target"], condition=models.Q(is_current=True), name="one_current_reference"
            ),
        ]

    def __str__(self) -> str:
        return f"reference {self.number} of {self.target}"

    @property
    def track(self) -> Track:
        return Track(**unpack(self.arrays))

    @property
    def marks(self) -> list[Mark]:
        return marks_of(self.track, self.assisted_by)


class ExpertTrack(models.Model):
    """One person's annotation of one target. Its marks are in its revisions."""

    target = models.ForeignKey(Target, models.CASCADE, related_name="tracks")
    annotator = models.ForeignKey(User, models.PROTECT, related_name="tracks")
    assigned = models.BooleanField(default=False)
    shared = models.BooleanField(default=False, help_text="Assigned together with others, and blind to them.")
    format = models.PositiveSmallIntegerField(default=FORMAT, help_text="The version of the marks' format.")
    revision = models.PositiveIntegerField(default=0, help_text="0 until the first save.")
    replay_cost = models.PositiveIntegerField(default=0, help_text="Of the revisions since the snapshot.")
    finished_at = models.DateTimeField(null=True, help_text="Cleared by the next edit.")

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["target", "annotator"], name="one_track_per_person")]

    def __str__(self) -> str:
        return f"{self.annotator}'s track of {self.target}"

    @cached_property
    def marks(self) -> list[Mark]:
        return self.marks_at(self.revision)

    @property
    def track(self) -> Track:
        return track_of(self.marks, self.target.scan.frames)

    def marks_at(self, revision: int) -> list[Mark]:
        if not revision:
            return []
        earlier = self.revisions.filter(number__lte=revision)
        snapshots = earlier.filter(snapshot__isnull=False).values_list("number", "snapshot")
        number, marks = snapshots.first() or (0, None)
        saves = earlier.filter(number__gt=number).order_by("number").values_list("changes", flat=True)
        return with_changes(marks or [], chain.from_iterable(saves.iterator(chunk_size=200)))


class Revision(models.Model):
    """One save. It holds only the marks that changed, so its cost does not grow with the track."""

    track = models.ForeignKey(ExpertTrack, models.CASCADE, related_name="revisions")
    number = models.PositiveIntegerField()
    format = models.PositiveSmallIntegerField(default=FORMAT)
    changes = models.JSONField()
    snapshot = models.JSONField(
        null=True, help_text="All marks. One recent revision has them, for quick reading."
    )
    summary = models.CharField(max_length=100)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["track", "number"], name="revisions_are_numbered")]

    def __str__(self) -> str:
        return f"revision {self.number} of {self.track}"


class DueReview(models.Model):
    target = models.OneToOneField(Target, models.CASCADE, primary_key=True, related_name="due_review")

    def __str__(self) -> str:
        return f"review of {self.target}"


class Assist(Job):
    """A tracker's boxes for a stretch of frames. It changes no track: the editor decides what to keep."""

    queue = Queue.INTERACTIVE
    task = "annotations.assist"

    target = models.ForeignKey(Target, models.CASCADE, related_name="+")
    annotator = models.ForeignKey(User, models.CASCADE, related_name="+")
    first = models.PositiveIntegerField()
    last = models.PositiveIntegerField()
    first_box = models.JSONField(null=True)
    last_box = models.JSONField(null=True)
    marks = models.JSONField(default=list, help_text="Grows while a box is being carried forward.")

    def __str__(self) -> str:
        return f"assist for frames {self.first} to {self.last} of {self.target}"


def format_start(frame: int, box: Box) -> str:
    """Exact text, so that the database can tell whether a run began where a reference does."""
    return ",".join([str(frame), *(repr(float(side)) for side in box)])


def parse_start(start: str) -> tuple[int, Box]:
    frame, *box = start.split(",")
    return int(frame), Box(*map(float, box))
