"""Runs in the peers' environment: NAME FRAMES.npy ROWS.npy X Y W H. A row is box, found, seconds."""

import sys
import time
from importlib import import_module

import numpy as np


def main(name: str, frames_path: str, rows_path: str, *first_box: str) -> None:
    # Imported by name, as the OpenCV that the type checker sees has no trackers.
    cv2 = import_module("cv2")
    cv2.setNumThreads(1)
    tracker = getattr(cv2.legacy if name == "MedianFlow" else cv2, f"Tracker{name}_create")()
    box = tuple(round(float(side)) for side in first_box)
    rows: list[list[float]] = []
    for frame in np.load(frames_path, mmap_mode="r"):
        image = cv2.cvtColor(frame, cv2.COLOR_GRAY2BGR)
        started = time.perf_counter()
        if rows:
            found, answer = tracker.update(image)
        else:
            tracker.init(image, box)
            found, answer = True, box
        seconds = time.perf_counter() - started
        box = answer if found else box
        rows.append([*box, found, seconds])
    np.save(rows_path, np.array(rows, np.float64))


if __name__ == "__main__":
    main(*sys.argv[1:])
