"""LaSOT: groundtruth.txt, and files with one line of flags beside it."""

from trackers.formats.annotation import Annotation, Written, unlabelled_as_absent
from trackers.formats.boxes import TRUTH
from trackers.formats.otb import format_flags, format_rows, read_flagged
from trackers.formats.reading import Reading

# The last is the evaluation toolkit's.
ABSENT_WHEN = {"out_of_view.txt": 1, "full_occlusion.txt": 1, "absent.txt": 1}


def read(reading: Reading) -> Annotation:
    return Annotation(read_flagged(reading, ABSENT_WHEN))


def write(annotation: Annotation) -> Written:
    track = annotation.track
    files = {
        TRUTH: format_rows(track),
        "out_of_view.txt": format_flags(~track.visible, ","),
        "full_occlusion.txt": format_flags([0] * len(track), ","),
    }
    return Written(files, unlabelled_as_absent(track.labels, "LaSOT"))
