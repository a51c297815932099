"""How far several experts' tracks of one target agree, and one track made from them."""

from collections.abc import Iterable, Sequence
from itertools import combinations

import numpy as np

from trackers.contract import Floats
from trackers.metrics.per_frame import overlaps
from trackers.tracks.track import Label, Origin, Track

# A mean is only as direct as the least direct mark in it.
MOST_DIRECT_FIRST = [Origin.DRAWN, Origin.IMPORTED, Origin.INTERPOLATED, Origin.ASSISTED]


def agreement(tracks: Sequence[Track]) -> Floats:
    """For each frame, the overlap of the two tracks that agree least.

    Two absences agree fully, and an absence and a box not at all. NaN where fewer than two are labelled.
    """
    least = np.full(len(tracks[0]), np.nan)
    for one, other in combinations(tracks, 2):
        pair = np.where(one.visible | other.visible, overlaps(one.boxes, other.boxes), 1.0)
        least = np.fmin(least, np.where((one.labels > 0) & (other.labels > 0), pair, np.nan))
    return least


def mean_track(tracks: Sequence[Track]) -> Track:
    """Those who labelled a frame vote on whether the target is visible; a tie leaves it unlabelled."""
    labels = np.stack([track.labels for track in tracks])
    origins = np.stack([track.origins for track in tracks])
    seen, missed = (labels == Label.VISIBLE).sum(axis=0), (labels == Label.ABSENT).sum(axis=0)
    mean = Track.unlabelled(len(tracks[0]))
    mean.labels[seen > missed] = Label.VISIBLE
    mean.labels[missed > seen] = Label.ABSENT
    total = np.nansum([track.boxes for track in tracks], axis=0)
    mean.boxes[mean.visible] = total[mean.visible] / seen[mean.visible, None]
    counted = (labels == mean.labels) & (labels != Label.UNLABELLED)
    for origin in MOST_DIRECT_FIRST:
        mean.origins[(counted & (origins == origin)).any(axis=0)] = origin
    return mean


def mix(frames: int, parts: Iterable[tuple[int, int, Track]]) -> Track:
    """Each part is a first frame, a last frame and the track to take them from. Later parts win."""
    mixed = Track.unlabelled(frames)
    for first, last, track in parts:
        span = slice(first, last + 1)
        mixed.boxes[span], mixed.labels[span] = track.boxes[span], track.labels[span]
        mixed.origins[span] = track.origins[span]
    return mixed
