"""Video files, decoded in order by PyAV. Seeking and header counts are unreliable, so neither is used."""

from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter

from trackers.contract import Image
from trackers.errors import InputError
from trackers.scans.scan import Frame, Scan, gray_if_colourless
from trackers.scans.truncation import is_cut_short

# Left to itself, FFmpeg also follows playlists, which can name any other file or address.
OPEN_OPTIONS = {"format_whitelist": "mov,avi,asf,gif,matroska,mpeg,mpegts", "protocol_whitelist": "file"}
PLANAR_YUV = {"yuv420p", "yuv422p", "yuv444p", "yuvj420p", "yuvj422p", "yuvj444p"}
NO_COLOUR = 128


class Video(Scan):
    def __init__(self, path: Path, name: str) -> None:
        self.path, self.name = path, name
        with self._open() as container:
            stream = self._stream(container)
            self.check_size(stream.codec_context.width, stream.codec_context.height)
            self.expected_frames = stream.frames or None

    def decode(self) -> Iterator[Frame]:
        index, first_time = 0, None
        reformatter = VideoReformatter()
        with self._open() as container:
            stream = self._stream(container)
            # One thread leaves the other cores to the tracker that is being timed.
            stream.codec_context.thread_count = 1
            # By default a decoder paints over damage and says nothing.
            stream.codec_context.options = {"err_detect": "crccheck+explode"}
            try:
                for packet in container.demux(stream):
                    if packet.is_corrupt:
                        raise self.damaged(index, "its data is incomplete")
                    for frame in packet.decode():
                        if frame.is_corrupt:
                            raise self.damaged(index, "its picture cannot be decoded")
                        if index == 0:
                            first_time = frame.time
                        time = None if frame.time is None or first_time is None else frame.time - first_time
                        yield Frame(_upright_image(frame, reformatter), time)
                        index += 1
            except av.FFmpegError as error:
                raise self.damaged(index, error.strerror) from None
        if is_cut_short(self.path):
            raise self.damaged(index, "the file is shorter than its header says")

    def _open(self) -> InputContainer:
        try:
            return av.open(f"file:{self.path}", container_options=OPEN_OPTIONS)
        except av.FFmpegError:
            if is_cut_short(self.path):
                raise self.damaged(0, "the file is shorter than its header says") from None
            raise InputError(
                f"{self.name} is not a scan that ustrack can read; "
                "use a video (MP4, MOV, AVI, WMV, MKV, WebM, GIF), DICOM or numbered images"
            ) from None

    def _stream(self, container: InputContainer) -> av.VideoStream:
        for stream in container.streams.video:
            if not stream.disposition & av.stream.Disposition.attached_pic:
                if stream.codec_context is None:
                    raise InputError(
                        f"{self.name} uses a codec that ustrack cannot decode; export it as H.264"
                    )
                return stream
        raise InputError(f"{self.name} has no video in it")


def _upright_image(frame: av.VideoFrame, reformatter: VideoReformatter) -> Image:
    form = "gray" if _is_plainly_gray(frame) else "rgb24"
    image = reformatter.reformat(frame, format=form).to_ndarray().astype(np.uint8, copy=False)
    return gray_if_colourless(np.rot90(image, round(frame.rotation / 90)))


def _is_plainly_gray(frame: av.VideoFrame) -> bool:
    """Looking at the colour planes costs far less than converting to RGB and comparing channels."""
    if frame.format.name not in PLANAR_YUV:
        return False
    planes = (
        np.frombuffer(plane, np.uint8).reshape(plane.height, -1)[:, : plane.width]
        for plane in frame.planes[1:]
    )
    return all((plane == NO_COLOUR).all() for plane in planes)
