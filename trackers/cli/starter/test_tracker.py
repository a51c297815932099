"""Run this with pytest."""

from pathlib import Path

from trackers.contract import Box
from trackers.metrics.score import score_run
from trackers.running.discovery import find_tracker
from trackers.running.runner import Runner
from trackers.simulation.clip import Clip


def test_it_follows_a_simulated_nerve() -> None:
    clip = Clip("median", "smooth", frames=30, size=(320, 256))
    tracker = find_tracker(str(Path(__file__).parent))
    with Runner() as runner:
        result = runner.run(tracker, clip, Box(*clip.truth.boxes[0]), start=0, frames=30, parameters={})
    assert not result.error, result.log
    assert score_run(clip.truth, result).mean_iou > 0.8
