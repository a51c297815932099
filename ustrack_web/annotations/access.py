"""Whose annotation a user may see. People assigned to one target are blind to each other."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from ustrack_web.accounts.models import User
from ustrack_web.annotations.models import ExpertTrack, Reference
from ustrack_web.studies.access import visible_patients, visible_targets
from ustrack_web.studies.models import Target


def shared_assignments(user: User) -> QuerySet[ExpertTrack]:
    """The user's assignments that somebody else has too. Their reference comes from a review."""
    others = ExpertTrack.objects.filter(target=OuterRef("target"), assigned=True).exclude(annotator=user)
    return user.tracks.filter(Exists(others), assigned=True)


def is_blind(user: User, target: str) -> Exists:
    """Whether the user must not yet see anybody else's boxes on the target that this field names."""
    return Exists(shared_assignments(user).filter(target=OuterRef(target), finished_at=None))


def visible_references(user: User) -> QuerySet[Reference]:
    return Reference.objects.filter(
        ~is_blind(user, "target"), target__scan__patient__in=visible_patients(user)
    )


def reviewable_targets(user: User) -> QuerySet[Target]:
    """Annotators never review their own assignment; administrators may, once they have finished it."""
    if not user.annotates:
        return Target.objects.none()
    if user.administers:
        return visible_targets(user).filter(~is_blind(user, "pk"))
    return visible_targets(user).filter(~Exists(shared_assignments(user).filter(target=OuterRef("pk"))))


def visible_tracks(user: User) -> QuerySet[ExpertTrack]:
    """One's own, and others' where one may review: finished ones, or for administrators all."""
    others = Q(Exists(reviewable_targets(user).filter(pk=OuterRef("target"))))
    if not user.administers:
        others &= Q(finished_at__isnull=False)
    own = Q(Exists(visible_targets(user).filter(pk=OuterRef("target"))), annotator=user)
    return ExpertTrack.objects.filter(own | others)
