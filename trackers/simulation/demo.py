"""The demo study."""

from pathlib import Path

from trackers.simulation.dataset import Recording, write_recordings

FRAMES = 100
RECORDINGS = (
    Recording("sim-01", "median", "freehand", FRAMES, 1),
    Recording("sim-01", "carotid", "freehand", FRAMES, 2),
    Recording("sim-02", "sciatic", "freehand", FRAMES, 3),
    Recording("sim-02", "median", "freehand", FRAMES, 4),
    Recording("sim-03", "carotid", "freehand", FRAMES, 5),
    Recording("sim-03", "sciatic", "sweep", FRAMES, 6),
    Recording("sim-04", "median", "fade", FRAMES, 7),
    Recording("sim-05", "sciatic", "freehand", FRAMES, 8),
    Recording("sim-06", "carotid", "freehand", FRAMES, 9),
)


def write_demo_dataset(root: Path) -> None:
    write_recordings(root, RECORDINGS)
