"""Making one reference from several people's tracks. The tracks themselves never change."""

from collections.abc import Sequence
from functools import cache

from django.db import transaction
from django.db.models import QuerySet

from trackers.errors import InputError
from trackers.tracks.consensus import mean_track, mix
from trackers.tracks.marks import assistants_of
from trackers.tracks.track import Track
from ustrack_web.accounts.models import User
from ustrack_web.annotations.access import visible_tracks
from ustrack_web.annotations.models import ExpertTrack, Reference
from ustrack_web.annotations.references import Source, approve, lock_target
from ustrack_web.annotations.tracks import Outdated
from ustrack_web.studies.models import Target


def tracks_to_review(reviewer: User, target: Target) -> QuerySet[ExpertTrack]:
    tracks = visible_tracks(reviewer).filter(target=target, revision__gt=0)
    return tracks.select_related("annotator", "target__scan")


def combine(reviewer: User, target: Target, sources: Sequence[Source]) -> tuple[Track, set[str]]:
    """The track that the sources make, later ones winning, and the trackers that assisted in it."""
    frames = target.scan.frames
    tracks = {track.pk: track for track in tracks_to_review(reviewer, target)}
    winners: list[Sequence[int]] = [()] * frames
    for source in sources:
        first, last = source["first"], source["last"]
        if not first <= last < frames:
            raise InputError(f"Frames {first} to {last} are not a range within 0 to {frames - 1}.")
        seen = [tracks[pk].revision if pk in tracks else None for pk in source["tracks"]]
        if seen != source["revisions"]:
            raise Outdated("A track has changed since you opened the review. Reload the page.")
        winners[first : last + 1] = [source["tracks"]] * (last + 1 - first)

    @cache
    def mean_of(*ids: int) -> Track:
        return mean_track([tracks[pk].track for pk in ids])

    combined = mix(frames, ((each["first"], each["last"], mean_of(*each["tracks"])) for each in sources))
    used = (mark for pk, track in tracks.items() for mark in track.marks if pk in winners[mark["frame"]])
    return combined, assistants_of(used)


@transaction.atomic
def approve_review(reviewer: User, target: Target, sources: Sequence[Source]) -> Reference:
    lock_target(target.pk)
    track, assistants = combine(reviewer, target, sources)
    return approve(target, track, reviewer, assistants, sources)
