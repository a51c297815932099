"""Saving, restoring and finishing one person's track."""

from django.db import transaction
from django.utils import timezone
from rest_framework.exceptions import APIException

from trackers.errors import InputError
from trackers.tracks.marks import Mark, assistants_of, check_marks
from ustrack_web.accounts.models import User
from ustrack_web.annotations.access import shared_assignments
from ustrack_web.annotations.due import refresh_due_reviews
from ustrack_web.annotations.models import DueReview, ExpertTrack, Reference
from ustrack_web.annotations.references import Source, approve, lock_target
from ustrack_web.studies.models import Target

# What reading a track costs, counted in marks: for each revision, and before a snapshot is worth taking.
REVISION_COST = 10
LEAST_WORTH_A_SNAPSHOT = 3000


class Outdated(APIException):
    status_code = 409
    default_detail = "The track has changed since you loaded it. Load it again."


def track_by(annotator: User, target: Target) -> ExpertTrack:
    """An empty, unsaved track if they have none, so that looking at a scan leaves nothing behind."""
    return target.tracks.filter(annotator=annotator).first() or ExpertTrack(
        target=target, annotator=annotator
    )


@transaction.atomic
def save_changes(annotator: User, target: Target, revision: int, changes: list[Mark]) -> ExpertTrack:
    """Make the revision after `revision`, unless somebody has made another."""
    check_marks(changes, target.scan.frames, target.scan.width, target.scan.height)
    lock_target(target.pk)
    track = track_by(annotator, target)
    if revision != track.revision:
        # A save whose answer was lost is sent again, and is no conflict.
        following = track.revisions.filter(number=revision + 1).first() if track.pk else None
        if following and following.changes == changes:
            return track
        raise Outdated
    if track.shared and track.finished_at:
        DueReview.objects.filter(target=target).delete()
    track.revision += 1
    track.replay_cost += len(changes) + REVISION_COST
    track.finished_at = None
    track.save()
    track.revisions.create(number=track.revision, changes=changes, summary=summary_of(changes))
    if track.replay_cost > max(target.scan.frames, LEAST_WORTH_A_SNAPSHOT):
        take_snapshot(track)
    return track


def take_snapshot(track: ExpertTrack) -> None:
    marks = track.marks
    track.revisions.filter(snapshot__isnull=False).update(snapshot=None)
    track.revisions.filter(number=track.revision).update(snapshot=marks)
    track.replay_cost = 0
    track.save(update_fields=["replay_cost"])


def summary_of(changes: list[Mark]) -> str:
    drawn = [mark for mark in changes if mark.get("origin") == "drawn"]
    if len(drawn) == 1:
        return f"{'Box' if 'box' in drawn[0] else 'Absence'} on frame {drawn[0]['frame']}"
    frames = [mark["frame"] for mark in drawn or changes]
    span = f"frames {min(frames)} to {max(frames)}" if len(frames) > 1 else f"frame {frames[0]}"
    if drawn:
        return f"{len(drawn)} keyframes on {span}"
    return f"Assist on {span}" if all("doubt" in mark for mark in changes) else f"Changes to {span}"


@transaction.atomic
def finish(annotator: User, target: Target, revision: int) -> ExpertTrack:
    lock_target(target.pk)
    track = track_by(annotator, target)
    if revision != track.revision:
        raise Outdated
    if not track.marks:
        raise InputError("Draw a box, or mark the target absent, before finishing.")
    track.finished_at = timezone.now()
    track.save(update_fields=["finished_at"])
    if track.shared:
        refresh_due_reviews(Target.objects.filter(pk=target.pk))
    return track


@transaction.atomic
def approve_own(annotator: User, target: Target, revision: int) -> Reference:
    if shared_assignments(annotator).filter(target=target).exists():
        raise InputError(
            "Several people annotate this target. Finish your track; a review makes the reference."
        )
    track = finish(annotator, target, revision)
    source = Source(first=0, last=target.scan.frames - 1, tracks=[track.pk], revisions=[revision])
    return approve(target, track.track, annotator, assistants_of(track.marks), [source])
