"""Approving ground truth."""

from collections.abc import Iterable
from typing import TypedDict

from django.db import transaction
from django.dispatch import Signal

from trackers.contract import Box
from trackers.errors import InputError
from trackers.tracks.track import Track
from ustrack_web.accounts.models import User
from ustrack_web.annotations.models import DueReview, Reference, format_start
from ustrack_web.arrays import pack
from ustrack_web.studies.models import Target

reference_approved = Signal()
"""Sent on commit, with `reference`."""


class Source(TypedDict):
    """Frames `first` to `last` came from these tracks, as of these revisions; from several, as their mean."""

    first: int
    last: int
    tracks: list[int]
    revisions: list[int]


def lock_target(target_id: int) -> None:
    """Holds the target's current reference still until the transaction ends."""
    list(Target.objects.select_for_update(no_key=True).filter(pk=target_id).values_list("pk"))


@transaction.atomic
def approve(
    target: Target,
    track: Track,
    by: User | None,
    assisted_by: Iterable[str] = (),
    sources: Iterable[Source] = (),
) -> Reference:
    if not track.visible.any():
        raise InputError("Draw a box on at least one frame before approving.")
    # The update also locks the target, so that approvals take turns.
    Target.objects.filter(pk=target.pk).update(approved=True)
    DueReview.objects.filter(target=target).delete()
    earlier = target.references.update(is_current=False)
    reference = target.references.create(
        number=earlier + 1,
        arrays=pack(boxes=track.boxes, labels=track.labels, origins=track.origins),
        start=format_start(track.start, Box(*track.boxes[track.start])),
        assisted_by=sorted(set(assisted_by)),
        sources=list(sources),
        approved_by=by,
    )
    transaction.on_commit(lambda: reference_approved.send(Reference, reference=reference))
    return reference
