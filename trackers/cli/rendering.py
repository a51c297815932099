"""Writes a video of a scan with a tracker's boxes drawn on it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import cv2
import numpy as np

from trackers.contract import Box, Image
from trackers.running.images import to_form
from trackers.scans.scan import Frame

_TICKS_PER_SECOND = 90_000
_RATE_OF_UNTIMED_SCANS = 25
_YELLOW = (255, 214, 0)
_SUBPIXEL_BITS = 4


@contextmanager
def render_to(path: Path) -> Iterator[Callable[[Frame, Box | None], None]]:
    """Gives a function to call with each frame. The MP4 file appears only if the block succeeds."""
    with TemporaryDirectory(dir=path.parent, prefix=".ustrack-") as folder:
        draft = Path(folder, "draft.mp4").absolute()
        with av.open(str(draft), "w") as container:
            options = {"crf": "18", "preset": "veryfast", "bf": "0"}
            stream = container.add_stream("libx264", rate=_RATE_OF_UNTIMED_SCANS, options=options)
            assert isinstance(stream, av.VideoStream)
            stream.codec_context.time_base = Fraction(1, _TICKS_PER_SECOND)
            index, tick = 0, -1

            def add(frame: Frame, box: Box | None) -> None:
                nonlocal index, tick
                picture = av.VideoFrame.from_ndarray(_draw(frame.image, box), format="rgb24")
                if index == 0:
                    stream.width, stream.height = picture.width, picture.height
                seconds = index / _RATE_OF_UNTIMED_SCANS if frame.time is None else frame.time
                index, tick = index + 1, max(round(seconds * _TICKS_PER_SECOND), tick + 1)
                picture.pts, picture.time_base = tick, stream.codec_context.time_base
                container.mux(stream.encode(picture))

            yield add
            container.mux(stream.encode())
        draft.replace(path)


def _draw(image: Image, box: Box | None) -> Image:
    height, width = image.shape[:2]
    # The H.264 that every player accepts needs even sides.
    picture = np.pad(to_form(image, "rgb"), ((0, height % 2), (0, width % 2), (0, 0)))
    if box is not None:
        # OpenCV counts from the centre of a pixel, and boxes from its corner.
        edges = np.clip([box.x, box.y, box.x + box.w, box.y + box.h], -8, max(width, height) + 8) - 0.5
        left, top, right, bottom = (round(edge * 2**_SUBPIXEL_BITS) for edge in edges)
        cv2.rectangle(picture, (left, top), (right, bottom), _YELLOW, 2, cv2.LINE_AA, _SUBPIXEL_BITS)
    return picture
