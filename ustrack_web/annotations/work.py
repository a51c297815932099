"""Who is to annotate what, and what is left."""

from collections.abc import Collection
from datetime import UTC, datetime

from django.db import transaction
from django.db.models import Count, Exists, F, Max, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from trackers.errors import InputError
from ustrack_web.accounts.models import User
from ustrack_web.annotations.access import reviewable_targets
from ustrack_web.annotations.models import ExpertTrack, Reference
from ustrack_web.studies.access import visible_targets
from ustrack_web.studies.models import Target

LONG_AGO = datetime(1970, 1, 1, tzinfo=UTC)


@transaction.atomic
def assign(targets: QuerySet[Target], annotators: Collection[User]) -> None:
    """To these people, and no others. Whoever is taken off keeps their track."""
    for annotator in annotators:
        if not annotator.annotates or targets.exclude(pk__in=visible_targets(annotator)).exists():
            raise InputError(f"{annotator} is not an annotator in this study.")
    # In one order, so that two requests cannot each hold a lock that the other waits for.
    locked = Target.objects.filter(pk__in=targets).select_for_update(no_key=True).order_by("pk")
    ids = list(locked.values_list("pk", flat=True))
    ExpertTrack.objects.filter(target__in=targets).exclude(annotator__in=annotators).update(assigned=False)
    ExpertTrack.objects.bulk_create(
        (
            ExpertTrack(target_id=pk, annotator=person, assigned=True)
            for pk in ids
            for person in set(annotators)
        ),
        batch_size=1000,
        update_conflicts=True,
        unique_fields=["target", "annotator"],
        update_fields=["assigned"],
    )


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
    """Several were assigned and all have finished, one of them after the reference was approved."""
    newest = Reference.objects.filter(target=OuterRef("target"), is_current=True).values("created_at")
    finished = (
        ExpertTrack.objects.filter(assigned=True)
        .values("target")
        .annotate(people=Count("pk"), finished=Count("finished_at"), last=Max("finished_at"))
        .filter(people__gt=1, finished=F("people"), last__gt=Coalesce(Subquery(newest), LONG_AGO))
    )
    return reviewable_targets(user).filter(pk__in=finished.values("target"))
