"""How well the proposed mask does on real echoes, put on a drawn screen whose writing is known."""

import tempfile
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from benchmarks.clips import real_data
from benchmarks.figure import Figure, show
from tests.scans.files import InMemory, write_video
from tests.scans.screens import screen
from trackers.scans.proposal import Survey, propose_mask
from trackers.scans.reading import open_scan
from trackers.scans.scan import Scan

FRAMES = 24
SIZE = 640, 480
# Below this gray level a pixel is as good as black, masked or not.
VISIBLE = 16


def measure() -> Iterator[Figure]:
    videos = [
        video for kind in ("nerve", "carotid") for video in sorted(real_data().glob(f"{kind}/*/video.mp4"))
    ]
    whole, echoes, leaks = [], [], []
    with tempfile.TemporaryDirectory() as scratch:
        for video, probe in zip(videos, cycle(["sector", "curved", "linear"])):
            images = [frame.image for frame in islice(open_scan(video).frames(), FRAMES)]
            whole.append(kept_by_proposal(InMemory(images)).mean())
            grays = [
                image if image.ndim == 2 else cv2.cvtColor(image, cv2.COLOR_RGB2GRAY) for image in images
            ]
            shown = screen(probe, SIZE, len(grays), tissues=[cv2.resize(gray, SIZE) for gray in grays])
            options = {"crf": "23", "preset": "superfast"}
            kept = kept_by_proposal(
                open_scan(write_video(Path(scratch, "a.mp4"), shown.frames, options=options))
            )
            echoes.append(kept[shown.picture & (np.max(shown.frames, axis=0) >= VISIBLE)].mean())
            leaks.append(kept[shown.writing].mean())
    count = f"of {len(videos)}"
    yield Figure("Screens with no pixel of writing kept", leaks.count(0), count)
    yield Figure("Writing kept, worst screen", 100 * max(leaks), "%")
    yield Figure("Visible echoes kept, mean", 100 * np.mean(echoes), "%", at_least=99)
    yield Figure("Visible echoes kept, worst screen", 100 * min(echoes), "%")
    yield Figure("Clips without writing that are kept whole", whole.count(1), count)


def kept_by_proposal(scan: Scan) -> NDArray[np.bool_]:
    survey = Survey(scan)
    for _ in survey.frames():
        pass
    height, width = survey.brightest.shape
    return propose_mask(survey).kept(width, height)


if __name__ == "__main__":
    show(measure())
