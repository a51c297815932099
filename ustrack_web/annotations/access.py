"""Whose annotation a user may see. People assigned to one target are blind to each other."""

from django.db.models import Count, Q, QuerySet

from ustrack_web.accounts.models import User
from ustrack_web.annotations.models import ExpertTrack, Reference
from ustrack_web.studies.access import visible_targets
from ustrack_web.studies.models import Target


def shared_targets() -> QuerySet[Target]:
    """Those assigned to several people. Their reference comes from a review."""
    assignments = ExpertTrack.objects.filter(assigned=True).values("target").annotate(people=Count("pk"))
    return Target.objects.filter(pk__in=assignments.filter(people__gt=1).values("target"))


def shared_assignments(user: User) -> QuerySet[ExpertTrack]:
    return user.tracks.filter(assigned=True, target__in=shared_targets())


def blind_targets(user: User) -> QuerySet[Target]:
    """Where the user must not yet see anybody else's boxes, the reference included."""
    return Target.objects.filter(pk__in=shared_assignments(user).filter(finished_at=None).values("target"))


def visible_references(user: User) -> QuerySet[Reference]:
    return Reference.objects.filter(target__in=visible_targets(user)).exclude(target__in=blind_targets(user))


def reviewable_targets(user: User) -> QuerySet[Target]:
    """Annotators never review their own assignment; administrators may, once they have finished it."""
    if not user.annotates:
        return Target.objects.none()
    if user.administers:
        return visible_targets(user).exclude(pk__in=blind_targets(user))
    return visible_targets(user).exclude(pk__in=shared_assignments(user).values("target"))


def visible_tracks(user: User) -> QuerySet[ExpertTrack]:
    """One's own, and others' where one may review: finished ones, or for administrators all."""
    others = Q(target__in=reviewable_targets(user))
    if not user.administers:
        others &= Q(finished_at__isnull=False)
    return ExpertTrack.objects.filter(Q(annotator=user, target__in=visible_targets(user)) | others)
