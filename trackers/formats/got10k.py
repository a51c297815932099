"""GOT-10k: groundtruth.txt, and files with a flag a line beside it."""

import numpy as np

from trackers.formats.annotation import Annotation, Written, unlabelled_as_absent
from trackers.formats.boxes import TRUTH
from trackers.formats.otb import format_flags, format_rows, read_flagged
from trackers.formats.reading import Reading
from trackers.tracks.track import Track

# Cover is how much can be seen, from 0 to 8.
ABSENT_WHEN = {"absence.label": 1, "cover.label": 0}
FULLY_VISIBLE = 8


def read(reading: Reading) -> Annotation:
    first = read_flagged(reading, ABSENT_WHEN)
    if len(first) > 1 or (reading.frames or 1) == 1:
        return Annotation(first)
    reading.notes.append("The file has one box, as test sequences do; the other frames are unlabelled.")
    track = Track.unlabelled(reading.frames or 1)
    track.boxes[:1], track.labels[:1], track.origins[:1] = first.boxes, first.labels, first.origins
    return Annotation(track)


def write(annotation: Annotation) -> Written:
    track, size = annotation.track, annotation.size
    corners = track.boxes[:, :2]
    cut = ((corners <= 0) | (corners + track.boxes[:, 2:] >= (size or np.inf))).any(axis=1)
    details = ["[METAINFO]", f"object_class: {' '.join(annotation.label.replace(':', ' ').split())}"]
    if size:
        details.append(f"resolution: ({size.width}, {size.height})")
    files = {
        TRUTH: format_rows(track),
        "absence.label": format_flags(~track.visible, "\n"),
        "cover.label": format_flags(track.visible * FULLY_VISIBLE, "\n"),
        "cut_by_image.label": format_flags(np.asarray(cut), "\n"),
        "meta_info.ini": "\n".join(details) + "\n",
    }
    return Written(files, unlabelled_as_absent(track.labels, "GOT-10k"))
