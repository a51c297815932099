"""`ustrack fill`: the editor's guided fill, between the keyframes in a file."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from tqdm import tqdm

from trackers.cli.outputs import check_outputs
from trackers.cli.run_options import TRACKER_HELP, add_run_options, choose_parameters, make_runner
from trackers.contract import Image
from trackers.errors import InputError
from trackers.formats.boxes import format_boxes, format_origins
from trackers.formats.files import write_text
from trackers.running.discovery import find_tracker
from trackers.running.read_ahead import read_ahead
from trackers.scans.reading import open_scan
from trackers.tracks.fill import ASSISTANT, Filler, follow_with
from trackers.tracks.keyframes import read_keyframes
from trackers.tracks.marks import check_box, track_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("scan", metavar="SCAN", type=Path, help="a video, DICOM file or folder of images")
    add("keyframes", metavar="KEYFRAMES", type=Path, help="rows of frame,x,y,w,h; frames count from 0")
    add("--out", metavar="FILE", type=Path, required=True, help="gets x,y,w,h a frame; - if unlabelled")
    add("--origins", metavar="FILE", type=Path, help="also write each frame's origin, as in origin.txt")
    add("--tracker", metavar="ID_OR_PATH", default=ASSISTANT, help=f"{TRACKER_HELP} (default: {ASSISTANT})")
    add_run_options(parser)


class Reader:
    """Decodes a scan once, for stretches that are asked for in order."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.frames = read_ahead(open_scan(path).frames())
        self.index, self.image = 0, next(self.frames).image

    def advance(self, index: int) -> Image:
        while self.index < index:
            if (frame := next(self.frames, None)) is None:
                raise InputError(f"a keyframe lies beyond {self.path}, whose frames are 0 to {self.index}")
            self.index, self.image = self.index + 1, frame.image
        return self.image

    def images(self, start: int, stop: int) -> Iterator[Image]:
        return map(self.advance, range(start, stop))

    def count(self) -> int:
        return self.index + 1 + sum(1 for _ in self.frames)


def run(arguments: argparse.Namespace) -> int:
    keyframes = read_keyframes(arguments.keyframes)
    spec = find_tracker(arguments.tracker)
    spec.check_available()
    (parameters,) = choose_parameters([spec], arguments)
    outputs = list(filter(None, [arguments.out, arguments.origins]))
    check_outputs([arguments.scan, arguments.keyframes, spec.path], outputs)

    with make_runner(arguments) as runner:
        runner.warm_up(spec)
        scan = Reader(arguments.scan)
        height, width = scan.image.shape[:2]
        for frame, box in keyframes.items():
            if box:
                check_box(frame, box, width, height)

        follow = follow_with(runner, spec, parameters, arguments.seed)
        filled = Filler(follow, scan.images, width, height, spec.id).between(keyframes)
        total = max(keyframes) - min(keyframes) + 1
        marks = []
        for mark in tqdm(filled, total=total, unit="frame", disable=None, leave=False):
            # An absence reads no frames, and must not run on past the scan's end.
            scan.advance(mark["frame"])
            marks.append(mark)

    track = track_of(marks, scan.count())
    write_text(arguments.out, format_boxes(track))
    if arguments.origins:
        write_text(arguments.origins, format_origins(track))
    print(f"Wrote {arguments.out}: a box on {track.visible.sum()} of {len(track)} frames")
    return 0
