"""Annotations as short lists: a box, ABSENT or UNLABELLED for each frame."""

import numpy as np
import PIL.Image

from trackers.formats.annotation import Size
from trackers.formats.bundles import bundle_of
from trackers.formats.files import MemoryFile
from trackers.formats.reading import Reading
from trackers.formats.registry import read_annotation
from trackers.tracks.track import Label, Origin, Track

ABSENT, UNLABELLED = "absent", "unlabelled"
SIZE = Size(640, 480)


def track_of(frames):
    track = Track.unlabelled(len(frames))
    for index, frame in enumerate(frames):
        if frame != UNLABELLED:
            track.labels[index] = Label.ABSENT if frame == ABSENT else Label.VISIBLE
            track.origins[index] = Origin.IMPORTED
            track.boxes[index] = np.nan if frame == ABSENT else frame
    return track


def frames_of(track):
    assert np.isnan(track.boxes[~track.visible]).all()
    pairs = zip(track.boxes.tolist(), track.labels, strict=True)
    return [box if label == Label.VISIBLE else Label(label).name.lower() for box, label in pairs]


class Read:
    """Reads a text, or texts by file name, as an upload."""

    def __init__(self, content, format="", **known):
        texts = content if isinstance(content, dict) else {"file": content}
        files = [
            MemoryFile(name, text.encode() if isinstance(text, str) else text) for name, text in texts.items()
        ]
        reading = Reading(*bundle_of(files), **known)
        self.annotation, self.format = read_annotation(reading, format)
        self.track, self.notes = self.annotation.track, " ".join(reading.notes)
        self.frames = frames_of(self.track)


def write_images(folder, frames, size=(64, 48), seed=0):
    folder.mkdir(parents=True)
    random = np.random.default_rng(seed)
    for index in range(frames):
        PIL.Image.fromarray(random.integers(0, 256, size[::-1], np.uint8)).save(folder / f"{index + 1}.png")
    return folder
