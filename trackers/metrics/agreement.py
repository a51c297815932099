"""How well experts agree, on the scale that trackers are scored on."""

from collections.abc import Sequence
from itertools import permutations

import numpy as np

from trackers.metrics.result import RunResult
from trackers.metrics.score import Score, score_run
from trackers.metrics.summary import mean_of_known
from trackers.tracks.track import Label, Track


def score_agreement(tracks: Sequence[Track], mm_per_px: tuple[float, float] | None = None) -> Score | None:
    """Each expert scored as a tracker against each other one, on the frames that both labelled."""
    vectors = []
    for reference, other in permutations(tracks, 2):
        labels = np.where(other.labels == Label.UNLABELLED, other.labels, reference.labels)
        shared = Track(reference.boxes, labels, reference.origins)
        # The start frame counts as exact, so alone it would show a perfect agreement.
        if shared.visible.sum() > 1:
            vectors.append(score_run(shared, RunResult.from_boxes(other.boxes), mm_per_px).vector)
    return Score(mean_of_known(np.array(vectors))) if vectors else None
