"""Video files, decoded in order by PyAV. Seeking and header counts are unreliable, so neither is used."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter

from trackers.contract import Image
from trackers.errors import InputError
from trackers.scans.containers import first_break, is_container
from trackers.scans.scan import Frame, Scan, gray_if_colourless

# Left to itself, FFmpeg also follows playlists, which can name any other file or address.
CONTAINERS = "mov,avi,asf,gif,matroska,mpeg,mpegts"
BARE_STREAMS = "h264,hevc,mpegvideo"
PLAYLISTS = (b"ffconcat", b"#EXTM3U")
PLANAR_YUV = {"yuv420p", "yuv422p", "yuv444p", "yuvj420p", "yuvj422p", "yuvj444p"}
NO_COLOUR = 128


class Turn(NamedTuple):
    """What a display matrix asks for: any quarter turn or mirroring is these three, in this order."""

    transpose: bool = False
    row_step: int = 1
    column_step: int = 1

    @classmethod
    def of(cls, frame: av.VideoFrame) -> "Turn":
        matrix = frame.side_data.get("DISPLAYMATRIX")
        if matrix is None:
            return cls()
        (a, b), (c, d) = np.frombuffer(bytes(matrix), np.int32).reshape(3, 3)[:2, :2].tolist()
        transpose = abs(b) > abs(a)
        down, across = (b, c) if transpose else (d, a)
        return cls(transpose, -1 if down < 0 else 1, -1 if across < 0 else 1)

    def apply(self, image: Image) -> Image:
        return (image.swapaxes(0, 1) if self.transpose else image)[:: self.row_step, :: self.column_step]


class Video(Scan):
    def __init__(self, path: Path, name: str, bare_streams: bool = False) -> None:
        self.path, self.name = path, name
        self._formats = f"{CONTAINERS},{BARE_STREAMS}" if bare_streams else CONTAINERS
        self._break = first_break(path)
        with self._open() as container:
            stream = self._stream(container)
            self.check_size(stream.codec_context.width, stream.codec_context.height)
            aspect = float(stream.sample_aspect_ratio or 1)
            self.expected_frames = self._count_packets(container, stream)
        first = next(self._pictures(), None)
        self._turn = Turn.of(first) if first else Turn()
        self.pixel_aspect = 1 / aspect if self._turn.transpose else aspect

    def _count_packets(self, container: InputContainer, stream: av.VideoStream) -> int:
        """Costs a hundredth of decoding, and refuses a scan that is too long before any work is done."""
        count = 0
        # Decoding meets the same damage, and knows the frame.
        with suppress(av.FFmpegError):
            for packet in container.demux(stream):
                count += _is_shown(packet)
                self.check_length(count)
        return count

    def decode(self) -> Iterator[Frame]:
        reformatter = VideoReformatter()
        first_time = None
        for index, frame in enumerate(self._pictures()):
            if index == 0:
                first_time = frame.time
            form = "gray" if _is_plainly_gray(frame) else "rgb24"
            image = reformatter.reformat(frame, format=form, threads=1).to_ndarray()
            time = None if frame.time is None or first_time is None else frame.time - first_time
            yield Frame(gray_if_colourless(self._turn.apply(np.asarray(image, np.uint8))), time)

    def _pictures(self) -> Iterator[av.VideoFrame]:
        index = 0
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
                    if self._break is not None and (packet.pos or 0) >= self._break:
                        break
                    for frame in packet.decode():
                        if frame.is_corrupt:
                            raise self.damaged(index, "its picture cannot be decoded")
                        yield frame
                    # Packets are counted, since the decoder holds some frames back.
                    index += _is_shown(packet)
            except av.FFmpegError as error:
                raise self.damaged(index, error.strerror) from None
        if self._break is not None:
            raise self.damaged(index, "part of the file is missing or unreadable")

    def _open(self) -> InputContainer:
        options = {"format_whitelist": self._formats, "protocol_whitelist": "file"}
        try:
            return av.open(f"file:{self.path}", "r", container_options=options)
        except av.FFmpegError:
            if is_container(self.path):
                raise self.damaged(0, "its list of frames is missing or unreadable") from None
            with self.path.open("rb") as file:
                is_playlist = file.read(8).startswith(PLAYLISTS)
            what = "a playlist, not a video" if is_playlist else "not a scan that ustrack can read"
            raise InputError(
                f"{self.name} is {what}; "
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
        if self._break is not None or (is_container(self.path) and not container.streams):
            raise self.damaged(0, "its list of frames is missing or unreadable")
        raise InputError(f"{self.name} has no video in it")


def _is_shown(packet: "av.Packet[av.VideoStream]") -> bool:
    """An edit list hides some, and an empty one ends the stream."""
    return bool(packet.size and not packet.is_discard)


def _is_plainly_gray(frame: av.VideoFrame) -> bool:
    """Looking at the colour planes costs far less than converting to RGB and comparing channels."""
    if frame.format.name not in PLANAR_YUV:
        return False
    planes = (
        np.frombuffer(memoryview(plane), np.uint8).reshape(plane.height, -1)[:, : plane.width]
        for plane in frame.planes[1:]
    )
    return all((plane == NO_COLOUR).all() for plane in planes)
