"""Importing a file into one person's track."""

from django.db import transaction

from trackers.formats.reading import Question
from trackers.tracks.marks import Mark, marks_of
from trackers.tracks.track import Track
from ustrack_web.accounts.models import User
from ustrack_web.annotations.models import ExpertTrack
from ustrack_web.annotations.references import lock_target
from ustrack_web.annotations.tracks import Outdated, save_changes, track_by
from ustrack_web.studies.models import Target

WAYS = {
    "keep": "Keep my work, and fill only unlabelled frames",
    "replace": "Replace my track; it stays in History",
}


@transaction.atomic
def import_track(
    annotator: User, target: Target, imported: Track, title: str, existing: str, revision: int | None
) -> tuple[ExpertTrack, int]:
    """Makes one revision, so the track as it was can be restored. Also gives how many frames changed."""
    lock_target(target.pk)
    own = track_by(annotator, target)
    if revision not in (None, own.revision):
        raise Outdated
    had = {mark["frame"]: mark for mark in own.marks}
    new = {mark["frame"]: mark for mark in marks_of(imported)}
    differing = [frame for frame, mark in had.items() if not _says_the_same(mark, new.get(frame))]
    if differing and not existing:
        raise Question(
            f"Your track differs from the file on {len(differing):,} of its frames", "existing", WAYS
        )

    frames = new.keys() - had.keys() | set(differing if existing == "replace" else ())
    if not frames:
        return own, 0
    changes = [
        new.get(frame) or Mark(frame=frame, label="unlabelled", origin="none") for frame in sorted(frames)
    ]
    own = save_changes(annotator, target, own.revision, changes)
    # Not the file's name, which often holds the patient's.
    own.revisions.filter(number=own.revision).update(summary=f"Import from {title}")
    return own, len(changes)


def _says_the_same(mark: Mark, other: Mark | None) -> bool:
    """Up to the rounding of formats that hold corners or percentages."""
    if not other or mark["label"] != other["label"]:
        return False
    return all(abs(a - b) < 1e-6 for a, b in zip(mark.get("box", ()), other.get("box", ()), strict=True))
