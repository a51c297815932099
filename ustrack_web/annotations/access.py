"""Whose annotation a user may see. People assigned to one target are blind to each other."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from ustrack_web.accounts.models import User
from ustrack_web.annotations.models import ExpertTrack, Reference
from ustrack_web.studies.access import visible_targets
from ustrack_web.studies.models import Target


def shared_assignments(user: User) -> QuerySet[ExpertTrack]:
    """Their targets' reference comes from a review."""
    return user.tracks.filter(shared=True)


def blind_assignments(user: User) -> QuerySet[ExpertTrack]:
    """On their targets the user must not yet see anybody else's boxes, the reference included."""
    return shared_assignments(user).filter(finished_at=None)


def barred_from_review(user: User) -> QuerySet[ExpertTrack]:
    """Annotators never review their own assignment; administrators may, once they have finished it."""
    return blind_assignments(user) if user.administers else shared_assignments(user)


def visible_references(user: User) -> QuerySet[Reference]:
    blind = Exists(blind_assignments(user).filter(target=OuterRef("target")))
    return Reference.objects.filter(~blind, target__in=visible_targets(user))


def reviewable_targets(user: User) -> QuerySet[Target]:
    if not user.annotates:
        return Target.objects.none()
    return visible_targets(user).filter(~Exists(barred_from_review(user).filter(target=OuterRef("pk"))))


def visible_tracks(user: User) -> QuerySet[ExpertTrack]:
    """One's own, and others' where one may review: finished ones, or for administrators all."""
    if not user.annotates:
        return ExpertTrack.objects.none()
    others = ~Q(target__in=barred_from_review(user).values("target"))
    if not user.administers:
        others &= Q(finished_at__isnull=False)
    return ExpertTrack.objects.filter(Q(annotator=user) | others, target__in=visible_targets(user))
