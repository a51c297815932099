"""The lossless store that editor, trackers and exports all read. docs/scans.md has the layout."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from functools import cached_property
from io import BytesIO
from itertools import groupby
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO
from zipfile import BadZipFile, ZipFile, ZipInfo

from trackers.allocator import keep_freed_memory
from trackers.contract import Image
from trackers.errors import InputError
from trackers.scans.png import decode_png, encode_png
from trackers.scans.scan import Frame, Scan

FORMAT = 1
CHUNK_FRAMES = 32
CHUNK_BYTES_IN_MEMORY = 32 * 2**20
INFO = "info.json"
# Each chunk names the format too, so that one frame can be served without reading the info.
CHUNK_COMMENT = f"ustrack frames {FORMAT}".encode()


@dataclass(frozen=True)
class StoreInfo:
    """`times` is in seconds from frame 0. `fps` is their average rate, for playback only."""

    frames: int
    width: int
    height: int
    fps: float | None
    times: list[float] | None
    mm_per_px: tuple[float, float] | None
    pixel_aspect: float = 1.0

    @classmethod
    def of(cls, scan: Scan, image: Image, times: list[float | None]) -> "StoreInfo":
        """Describes a scan from any one of its images and the times of all."""
        known = [time for time in times if time is not None]
        usable = len(known) == len(times) and known == sorted(known) and known[-1] > 0
        fps = round((len(known) - 1) / known[-1], 6) if usable else None
        height, width = image.shape[:2]
        return cls(
            len(times), width, height, fps, known if usable else None, scan.mm_per_px, scan.pixel_aspect
        )

    @classmethod
    def from_json(cls, text: bytes) -> "StoreInfo":
        values = json.loads(text)
        _check_format(values.pop("format") == FORMAT)
        scale = values.pop("mm_per_px")
        return cls(**values, mm_per_px=(scale[0], scale[1]) if scale else None)

    def to_json(self) -> str:
        return json.dumps({"format": FORMAT, **asdict(self)}) + "\n"


def frame_name(index: int) -> str:
    return f"{index:06d}.png"


def chunk_name(chunk: int) -> str:
    return f"{chunk:06d}.zip"


def write_store(
    frames: Iterable[Frame], scan: Scan, save: Callable[[str, IO[bytes]], object], scratch: Path | None = None
) -> StoreInfo:
    """Hands `save` each file of the store by name. The `frames` are those of `scan`, or made from them."""
    times: list[float | None] = []
    for chunk, members in groupby(enumerate(frames), key=lambda item: item[0] // CHUNK_FRAMES):
        # The file has no name, so not even a killed process leaves frames behind.
        with SpooledTemporaryFile(CHUNK_BYTES_IN_MEMORY, dir=str(scratch) if scratch else None) as file:
            with ZipFile(file, "w") as archive:
                archive.comment = CHUNK_COMMENT
                for index, (image, time) in members:
                    # A bare ZipInfo has a fixed date, so the store does not record when it was made.
                    archive.writestr(ZipInfo(frame_name(index)), encode_png(image))
                    times.append(time)
            file.seek(0)
            save(chunk_name(chunk), file)
    info = StoreInfo.of(scan, image, times)
    save(INFO, BytesIO(info.to_json().encode()))
    return info


class FrameStore:
    """`open_file` opens one of the store's files by name, wherever they are kept."""

    def __init__(self, open_file: Callable[[str], IO[bytes]]) -> None:
        self.open_file = open_file

    @cached_property
    def info(self) -> StoreInfo:
        with self.open_file(INFO) as file:
            return StoreInfo.from_json(file.read())

    def png(self, index: int) -> bytes:
        """Raises IndexError if the scan has no such frame."""
        try:
            with self._chunk(index // CHUNK_FRAMES) as archive:
                return archive.read(frame_name(index))
        except (FileNotFoundError, KeyError):
            if 0 <= index < self.info.frames:
                raise
            raise IndexError(f"there is no frame {index}") from None

    def images(self, start: int = 0, stop: int | None = None) -> Iterator[Image]:
        keep_freed_memory()
        for png in self.pngs(start, stop):
            yield decode_png(png)

    def pngs(self, start: int = 0, stop: int | None = None) -> Iterator[bytes]:
        indices = range(self.info.frames)[start:stop]
        for chunk, chunk_indices in groupby(indices, key=lambda index: index // CHUNK_FRAMES):
            with self._chunk(chunk) as archive:
                for index in chunk_indices:
                    yield archive.read(frame_name(index))

    @contextmanager
    def _chunk(self, chunk: int) -> Iterator[ZipFile]:
        try:
            with self.open_file(chunk_name(chunk)) as file, ZipFile(file) as archive:
                _check_format(archive.comment == CHUNK_COMMENT)
                yield archive
        except BadZipFile:
            first = chunk * CHUNK_FRAMES
            raise InputError(
                f"the stored frames from {first} on are damaged; restore them from a backup"
            ) from None


class StoredScan(Scan):
    """A store, read as any other scan is."""

    name = "the stored scan"

    def __init__(self, store: FrameStore) -> None:
        self.store = store
        info = store.info
        self.expected_frames, self.mm_per_px, self.pixel_aspect = (
            info.frames,
            info.mm_per_px,
            info.pixel_aspect,
        )

    def decode(self) -> Iterator[Frame]:
        times = self.store.info.times
        for index, image in enumerate(self.store.images()):
            yield Frame(image, times[index] if times else None)


def _check_format(is_known: bool) -> None:
    if not is_known:
        raise InputError("these frames were stored by a newer ustrack; upgrade to read them")
