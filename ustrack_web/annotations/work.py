"""Who is to annotate what, and what is left."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import Q, QuerySet

from trackers.errors import InputError
from ustrack_web.accounts.models import User
from ustrack_web.annotations.access import reviewable_targets
from ustrack_web.annotations.due import refresh_due_reviews
from ustrack_web.annotations.models import ExpertTrack
from ustrack_web.studies.access import visible_targets
from ustrack_web.studies.models import Target


@transaction.atomic
def assign(targets: QuerySet[Target], annotators: Collection[User]) -> None:
    """To these people, and no others. Whoever is taken off keeps their track."""
    people = set(annotators)
    for person in people:
        if not person.annotates or targets.exclude(pk__in=visible_targets(person)).exists():
            raise InputError(f"{person} is not an annotator in this study.")
    # In one order, so that two requests cannot each hold a lock that the other waits for.
    locked = Target.objects.filter(pk__in=targets).select_for_update(no_key=True).order_by("pk")
    tracks = [
        ExpertTrack(target_id=pk, annotator=person, assigned=True, shared=len(people) > 1)
        for pk in locked.values_list("pk", flat=True)
        for person in people
    ]
    ExpertTrack.objects.filter(target__in=targets).update(assigned=False, shared=False)
    ExpertTrack.objects.bulk_create(
        tracks,
        batch_size=1000,
        update_conflicts=True,
        unique_fields=["target", "annotator"],
        update_fields=["assigned", "shared"],
    )
    refresh_due_reviews(targets)


def left_to_annotate(user: User) -> QuerySet[Target]:
    """Assignments first, then tracks that were begun, then targets that nobody has taken."""
    taken = ExpertTrack.objects.filter(Q(assigned=True) | Q(revision__gt=0)).values("target")
    mine = taken.filter(annotator=user, finished_at=None)
    return (
        visible_targets(user)
        .filter(Q(pk__in=mine) | (Q(approved=False) & ~Q(pk__in=taken)))
        .annotate(assigned=Q(pk__in=mine.filter(assigned=True)), begun=Q(pk__in=mine.filter(revision__gt=0)))
        .order_by("-assigned", "-begun", "pk")
    )


def left_to_review(user: User) -> QuerySet[Target]:
    return reviewable_targets(user).filter(due_review__isnull=False)
