"""Ingest as users meet it: from sending a 640x480 H.264 file, through its mask, to a finished scan."""

import os
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

import av
import cv2
import numpy as np
import psutil

from benchmarks.figure import Figure, seconds, show
from benchmarks.site import running_site
from tests.scans.files import write_video
from tests.scans.screens import screen
from trackers.scans.png import encode_png

LOOP, SHORT, LONG = 60, 600, 6000


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as scratch:
        frames = screen(size=(640, 480), frames=LOOP, noise=2).frames
        # Many scanners tint the picture faintly, which makes it colour.
        tinted = [(frame[..., None] * [0.94, 0.97, 1]).astype(np.uint8) for frame in frames]
        loops = {
            kind: write_video(Path(scratch, f"{kind}.mp4"), images, options={"preset": "veryfast"})
            for kind, images in {"gray": frames, "tinted": tinted}.items()
        }
        videos = {kind: repeated(loop, SHORT) for kind, loop in loops.items()}

        with on_cores(1), running_site() as site:
            ingest(site, loops["gray"])
            for kind, video in videos.items():
                took = seconds(partial(ingest, site, video))
                usual, own = (
                    seconds(partial(decode_and_encode, video, "gray" if kind == "gray" else "rgb24", encode))
                    for encode in (partial(cv2.imencode, ".png"), encode_png)
                )
                name = f"Ingest on one core, {kind}, over bare decoding and"
                yield Figure(f"{name} OpenCV's PNG encoding", took / usual, "x", at_most=3)
                yield Figure(f"{name} our own, faster PNG encoding", took / own, "x")

        with on_cores(2), running_site() as site:
            ingest(site, loops["gray"])
            for kind, video in videos.items():
                rate = SHORT / seconds(partial(ingest, site, video))
                yield Figure(f"Ingest on two cores, {kind}", rate, "frames/s", at_least=150)
            short, long = (
                peak_memory(site, video) for video in (videos["gray"], repeated(loops["gray"], LONG))
            )
            yield Figure(f"Memory of the ingest worker and its decoder, {SHORT} frames", short / 2**20, "MB")
            yield Figure(f"The same at {LONG:,} frames, over that", long / short, "x", at_most=1.15)


def repeated(loop: Path, frames: int) -> Path:
    """Copying packets makes a long video far sooner than encoding one."""
    path = loop.with_stem(f"{loop.stem}-{frames}")
    with av.open(str(path), "w") as output:
        for turn in range(frames // LOOP):
            with av.open(str(loop), "r") as source:
                video = source.streams.video[0]
                if not turn:
                    stream = output.add_stream_from_template(video)
                for packet in source.demux(video):
                    if packet.pts is not None and packet.dts is not None:
                        packet.pts += turn * (video.duration or 0)
                        packet.dts += turn * (video.duration or 0)
                        packet.stream = stream
                        output.mux(packet)
    return path


def decode_and_encode(video: Path, form: str, encode: Callable[[Any], object]) -> None:
    reformatter = av.video.reformatter.VideoReformatter()
    with av.open(str(video), "r") as container:
        container.streams.video[0].codec_context.thread_count = 1
        for frame in container.decode(video=0):
            encode(reformatter.reformat(frame, format=form, threads=1).to_ndarray())


def ingest(site: Any, video: Path) -> None:
    """With the proposed mask, confirmed as soon as it is there."""
    client = site.admin
    upload = client.settled(client.send(video, study=site.new_study()["id"], patient="p", structure="nerve"))
    upload = client.settled(client.post(f"/api/uploads/{upload['id']}/confirm/"))
    assert upload["status"] == "done", upload["error"]


@contextmanager
def on_cores(count: int) -> Iterator[None]:
    """Processes that start inside the block inherit the cores."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(cores)[:count])
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def peak_memory(site: Any, video: Path) -> int:
    processes = psutil.Process(site.install.server.pid).children(recursive=True)
    worker = next(process for process in processes if "ingest" in process.cmdline())
    sizes, over = [], threading.Event()

    def watch() -> None:
        while not over.wait(0.2):
            with suppress(psutil.NoSuchProcess):
                # Between its start and its own program, a child seems to be a second worker.
                decoders = [child for child in worker.children() if "ingest" not in child.cmdline()]
                sizes.append(sum(process.memory_info().rss for process in [worker, *decoders]))

    threading.Thread(target=watch, daemon=True).start()
    ingest(site, video)
    over.set()
    return int(max(sizes))


if __name__ == "__main__":
    show(measure())
