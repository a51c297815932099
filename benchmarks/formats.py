"""Annotations in and out: each format in the library, the command, the API, and a study's export."""

import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from benchmarks.figure import Figure, median_seconds, seconds, show
from benchmarks.site import running_site
from tests.site.install import USTRACK
from trackers.formats.annotation import Annotation, Size
from trackers.formats.boxes import TRUTH, format_boxes
from trackers.formats.bundles import bundle_of
from trackers.formats.files import MemoryFile
from trackers.formats.reading import Reading
from trackers.formats.registry import FORMATS, read_annotation, write_annotation
from trackers.scans.scan import MAX_FRAMES
from trackers.tracks.track import Origin, Track

SIZE = Size(640, 480)
CLIP_FRAMES = 600


def wandering(frames: int) -> Track:
    """Boxes at full precision, with a tenth of the frames absent."""
    random = np.random.default_rng(0)
    boxes = random.uniform(50, 200, (frames, 4))
    boxes[random.random(frames) < 0.1] = np.nan
    return Track.from_boxes(boxes, Origin.IMPORTED)


def read(files: list[MemoryFile]) -> None:
    read_annotation(Reading(*bundle_of(files)))


def in_library() -> Iterator[Figure]:
    annotation = Annotation(wandering(MAX_FRAMES), "nerve", SIZE)
    for name, form in FORMATS.items():
        writing = seconds(partial(write_annotation, annotation, name))
        texts = write_annotation(annotation, name).files
        reading = seconds(partial(read, [MemoryFile(file, text.encode()) for file, text in texts.items()]))
        yield Figure(f"Write {MAX_FRAMES:,} frames as {form.title}", 1000 * writing, "ms")
        yield Figure(f"Detect and read {MAX_FRAMES:,} frames of {form.title}", 1000 * reading, "ms")


def write_sequence(folder: Path) -> None:
    folder.mkdir(parents=True)
    (folder / TRUTH).write_text(format_boxes(wandering(CLIP_FRAMES)))
    speckle = np.random.default_rng(0).integers(0, 64, SIZE[::-1], np.uint8)
    for index in range(CLIP_FRAMES):
        cv2.imwrite(str(folder / f"{index}.png"), np.roll(speckle, index, axis=1))


def in_site(site: Any, dataset: Path, cvat: Path) -> Iterator[Figure]:
    study = site.imported(dataset)["id"]
    url = f"/api/my-tracks/{site.admin.get('/api/targets/', study=study)['results'][0]['id']}"
    importing = seconds(lambda: site.admin.call("POST", f"{url}/import/", files={"file": cvat.read_bytes()}))
    yield Figure(f"API: import {CLIP_FRAMES} frames of CVAT", 1000 * importing, "ms")
    exporting = median_seconds(lambda: site.admin.get(f"{url}/export/", to="coco"))
    yield Figure(f"API: export {CLIP_FRAMES} frames as COCO", 1000 * exporting, "ms")

    def download() -> None:
        response = site.admin.request("GET", f"/api/studies/{study}/export/", stream=True)
        response.raise_for_status()
        for _ in response.iter_content(2**20):
            pass

    yield Figure(
        f"API: export a study of {SIZE} frames", CLIP_FRAMES / median_seconds(download, 3), "frames/s"
    )


def measure() -> Iterator[Figure]:
    yield from in_library()
    with tempfile.TemporaryDirectory() as scratch:
        dataset, cvat = Path(scratch, "dataset"), Path(scratch, "cvat.xml")
        write_sequence(dataset / "clip")
        command = [USTRACK, "convert", dataset / "clip" / TRUTH, "--to", "cvat", "--out", cvat]
        converting = median_seconds(lambda: subprocess.run(command, check=True, capture_output=True), 3)
        yield Figure(f"`ustrack convert` of {CLIP_FRAMES} frames, with start-up", 1000 * converting, "ms")
        with running_site() as site:
            yield from in_site(site, dataset, cvat)


if __name__ == "__main__":
    show(measure())
