"""got10k's side of benchmarks.evaluation: PACKAGES DATASET TRACKER OUT. It tracks, stores and scores."""

import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Any


def main(packages: str, dataset: str, tracker_id: str, out: str) -> None:
    # One thread, as the tracker has in `ustrack eval`. The libraries read these as they load.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", OPENCV_FOR_THREADS_NUM="1")
    sys.path.append(packages)
    import numpy as np

    from trackers.running.local import make_tracker

    def gray(image: Any) -> Any:
        return np.asarray(image.convert("L"))

    def box_of(answer: Any) -> Any:
        return np.nan if answer is None else answer[0] if len(answer) == 2 else answer

    toolkit, metrics = import_module("got10k.trackers"), import_module("got10k.utils.metrics")
    Path(out).mkdir(parents=True, exist_ok=True)
    for sequence in sorted(Path(dataset).iterdir()):
        truth = np.loadtxt(sequence / "groundtruth.txt", delimiter=",")
        ours, tracker = make_tracker(tracker_id).tracker, toolkit.Tracker(tracker_id)
        tracker.init = lambda image, box, ours=ours: ours.init(gray(image), box)
        tracker.update = lambda image, ours=ours: box_of(ours.update(gray(image)))
        boxes, times = tracker.track(sorted(sequence.glob("img/*")), truth[0].copy())
        np.savetxt(Path(out, f"{sequence.name}.txt"), boxes, delimiter=",")
        np.savetxt(Path(out, f"{sequence.name}_time.txt"), times)
        print(sequence.name, np.nanmean(metrics.rect_iou(boxes, truth)))


if __name__ == "__main__":
    main(*sys.argv[1:])
