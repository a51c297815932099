"""What trackers do while a target is gone, and when it comes back."""

import numpy as np
from numpy.typing import NDArray

from trackers.contract import Floats
from trackers.tracks.track import Label

FOUND_ABOVE = 0.5


def disappearance(
    labels: NDArray[np.uint8], iou: Floats, silent: NDArray[np.bool_], failed: NDArray[np.bool_]
) -> dict[str, Floats | int]:
    """`labels` begin on a visible frame. `iou` and `silent`, which means no box, are (runs, frames)."""
    absent = labels == Label.ABSENT.value
    if not absent.any():
        return {"returns": 0}
    # Visible frames with the same number of absent ones before them belong to one stay.
    frames = np.flatnonzero(labels == Label.VISIBLE.value)
    stays = np.split(frames, np.flatnonzero(np.diff(absent.cumsum()[frames])) + 1)[1:]
    measures: dict[str, Floats | int] = {
        "absence_noticed": silent[:, absent].mean(axis=1) * ~failed,
        "returns": len(stays),
    }
    if stays:
        hits = [iou[:, stay] > FOUND_ABOVE for stay in stays]
        measures["returns_found"] = np.mean([hit.any(axis=1) for hit in hits], axis=0)
        # One that is never found counts its whole stay: leaving it out would reward the tracker for it.
        waits = [np.where(hit.any(axis=1), hit.argmax(axis=1), hit.shape[1]) for hit in hits]
        measures["frames_to_find"] = np.mean(waits, axis=0)
    return measures
