"""Who is to annotate what, and what is left."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from trackers.errors import InputError
from ustrack_web.accounts.models import User
from ustrack_web.annotations.access import reviewable_targets, shared_targets
from ustrack_web.annotations.models import ExpertTrack, Reference
from ustrack_web.annotations.references import lock_target
from ustrack_web.studies.access import visible_targets
from ustrack_web.studies.models import Target


@transaction.atomic
def assign(target: Target, annotators: Collection[User]) -> None:
    """These people, and no others. Whoever is taken off keeps their track."""
    lock_target(target.pk)
    target.tracks.exclude(annotator__in=annotators).update(assigned=False)
    for annotator in annotators:
        if not (annotator.annotates and visible_targets(annotator).filter(pk=target.pk).exists()):
            raise InputError(f"{annotator} is not an annotator in this study.")
        target.tracks.update_or_create(annotator=annotator, defaults={"assigned": True})


def left_to_annotate(user: User) -> QuerySet[Target]:
    """Assignments first, then tracks that were begun, then targets that nobody has taken."""
    tracks = ExpertTrack.objects.filter(target=OuterRef("pk"))
    unfinished = tracks.filter(annotator=user, finished_at=None)
    targets = visible_targets(user).annotate(
        assigned=Exists(unfinished.filter(assigned=True)), begun=Exists(unfinished.filter(revision__gt=0))
    )
    untaken = Q(approved=False) & ~Exists(tracks.filter(Q(assigned=True) | Q(revision__gt=0)))
    return targets.filter(Q(assigned=True) | Q(begun=True) | untaken).order_by("-assigned", "-begun", "pk")


def left_to_review(user: User) -> QuerySet[Target]:
    """Everyone assigned has finished, and somebody did so after the reference was approved."""
    assignments = ExpertTrack.objects.filter(target=OuterRef("pk"), assigned=True)
    newer = Reference.objects.filter(target=OuterRef("target"), created_at__gte=OuterRef("finished_at"))
    return reviewable_targets(user).filter(
        ~Exists(assignments.filter(finished_at=None)),
        Exists(assignments.filter(~Exists(newer))),
        pk__in=shared_targets(),
    )
