"""Writes pictures as an MP4 file that every player accepts."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import IO

import av
import numpy as np

from trackers.contract import Image

_TICKS_PER_SECOND = 90_000
_RATE_OF_UNTIMED_SCANS = 25


@contextmanager
def mp4_writer(file: IO[bytes]) -> Iterator[Callable[[Image, float | None], None]]:
    """Gives a function to call with each RGB picture and its time in seconds, if that is known."""
    with av.open(file, "w", format="mp4") as container:
        options = {"crf": "18", "preset": "superfast", "bf": "0"}
        stream = container.add_stream("libx264", rate=_RATE_OF_UNTIMED_SCANS, options=options)
        assert isinstance(stream, av.VideoStream)
        codec = stream.codec_context
        codec.time_base = Fraction(1, _TICKS_PER_SECOND)
        index, tick = 0, -1

        def add(image: Image, time: float | None) -> None:
            nonlocal index, tick
            # H.264 needs even sides.
            even = np.pad(image, ((0, image.shape[0] % 2), (0, image.shape[1] % 2), (0, 0)))
            picture = av.VideoFrame.from_ndarray(even, format="rgb24")
            if index == 0:
                codec.width, codec.height = picture.width, picture.height
            seconds = index / _RATE_OF_UNTIMED_SCANS if time is None else time
            index, tick = index + 1, max(round(seconds * _TICKS_PER_SECOND), tick + 1)
            picture.pts, picture.time_base = tick, codec.time_base
            container.mux(stream.encode(picture))

        yield add
        container.mux(stream.encode())
