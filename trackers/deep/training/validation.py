"""A trained tracker's score on simulated patients that no training sees."""

from collections.abc import Mapping

import numpy as np

from trackers.metrics.curves import success_curves
from trackers.metrics.per_frame import overlaps
from trackers.running.child.seeding import seed_everything
from trackers.running.local import make_tracker
from trackers.simulation.clip import Clip
from trackers.simulation.presets import PRESETS

SEEDS, FRAMES = (0, 1), 60
METHOD = f"on {len(SEEDS) * len(PRESETS)} unseen simulated `freehand` scans of {FRAMES} frames"


def validation_auc(tracker: str, parameters: Mapping[str, str]) -> float:
    clips = (Clip(preset, "freehand", FRAMES, seed) for preset in PRESETS for seed in SEEDS)
    return float(np.mean([_auc(tracker, parameters, clip) for clip in clips]))


def _auc(name: str, parameters: Mapping[str, str], clip: Clip) -> float:
    seed_everything(0)
    tracker = make_tracker(name, **parameters)
    tracker.init(clip[0], clip.truth.boxes[0])
    boxes = np.full((len(clip), 4), np.nan)
    boxes[0] = clip.truth.boxes[0]
    for frame in range(1, len(clip)):
        if (answer := tracker.update(clip[frame])) is not None:
            boxes[frame] = answer[0] if len(answer) == 2 else answer
    return float(success_curves(overlaps(boxes, clip.truth.boxes)[None, clip.truth.visible]).mean())
