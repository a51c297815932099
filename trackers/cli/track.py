"""`ustrack track`: follow one box through a scan."""

import argparse
import re
import sys
from contextlib import ExitStack, closing
from itertools import chain, islice, tee
from pathlib import Path

import numpy as np
from tqdm import tqdm

from trackers.cli.outputs import check_outputs
from trackers.cli.run_options import TRACKER_HELP, add_run_options, choose_parameters, make_runner
from trackers.contract import Box
from trackers.errors import InputError
from trackers.formats.boxes import format_boxes
from trackers.formats.files import write_text
from trackers.running.discovery import find_tracker
from trackers.running.read_ahead import read_ahead
from trackers.running.remote import TrackerError, check_box
from trackers.scans.reading import open_scan
from trackers.scans.scan import Frame
from trackers.tracks.track import Label, Origin, Track


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("scan", metavar="SCAN", type=Path, help="a video, DICOM file or folder of images")
    add("--tracker", metavar="ID_OR_PATH", required=True, help=TRACKER_HELP)
    add("--box", metavar="X,Y,W,H", required=True, help="in pixels; if X is negative, write --box=-5,...")
    add("--start", metavar="FRAME", type=int, default=0, help="the frame that the box is on (default: 0)")
    add("--out", metavar="FILE", type=Path, required=True, help="gets x,y,w,h a frame; nan if not visible")
    add("--render", metavar="FILE.mp4", type=Path, help="also write a video with the boxes drawn")
    add_run_options(parser)


def run(arguments: argparse.Namespace) -> int:
    box, start = _parse_box(arguments.box), arguments.start
    if start < 0:
        raise InputError(f"--start {start}: frames count from 0")
    spec = find_tracker(arguments.tracker)
    spec.check_available()
    (parameters,) = choose_parameters([spec], arguments)
    check_outputs([arguments.scan, spec.path], list(filter(None, [arguments.out, arguments.render])))

    boxes: list[Box | None] = []
    with ExitStack() as stack:
        runner = stack.enter_context(make_runner(arguments, arguments.scan))
        runner.warm_up(spec)
        scan = open_scan(arguments.scan)
        frames = read_ahead(scan.frames())
        bar = stack.enter_context(tqdm(total=scan.expected_frames, unit="frame", disable=None, leave=False))
        draw = None
        if arguments.render:
            from trackers.cli.rendering import render_to  # It brings OpenCV, which is slow to import.

            draw = stack.enter_context(render_to(arguments.render))

        def record(frame: Frame, found: Box | None) -> None:
            boxes.append(found)
            bar.update()
            if draw:
                draw(frame, found)

        for frame in islice(frames, start):
            record(frame, None)
        first = next(frames, None)
        if first is None:
            raise InputError(f"--start {start}: the frames of {scan.name} are 0 to {len(boxes) - 1}")
        check_box(box, first.image, f"{scan.name}, frame {start}")
        shown, tracked = tee(chain([first], frames))
        images = (frame.image for frame in tracked)
        answers = runner.follow(spec, images, box, parameters=parameters, seed=arguments.seed, start=start)
        try:
            for frame, (prediction, _) in zip(shown, stack.enter_context(closing(answers)), strict=True):
                record(frame, prediction.box if prediction else None)
        except TrackerError as error:
            bar.close()
            print(error.log, end="", file=sys.stderr)
            raise InputError(f"{spec.id} failed on {scan.name}: {error.reason}") from None

    track = Track.from_boxes(np.array([found or [np.nan] * 4 for found in boxes]), Origin.ASSISTED)
    track.labels[:start] = Label.UNLABELLED
    write_text(arguments.out, format_boxes(track))
    print(f"Wrote {arguments.out}: a box on {track.visible.sum()} of {len(track)} frames")
    return 0


def _parse_box(text: str) -> Box:
    try:
        x, y, w, h = map(float, re.split(r"\s*[,\s]\s*", text.strip(" ()[]\r\n")))
    except ValueError:
        raise InputError(f"--box {text}: write four numbers, x,y,w,h, such as 120,80,60.5,40") from None
    return Box(x, y, w, h)
