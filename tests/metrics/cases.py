import numpy as np

from trackers.metrics.result import RunResult
from trackers.tracks.track import Origin, Track

BOX = (10.0, 10.0, 40.0, 20.0)
GONE = (np.nan,) * 4


def moved(right, down=0):
    return (BOX[0] + right, BOX[1] + down, *BOX[2:])


def track(*boxes):
    return Track.from_boxes(np.array(boxes, float), Origin.IMPORTED)


def run(*boxes):
    return RunResult.from_boxes(np.array(boxes, float))
