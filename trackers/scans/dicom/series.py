"""A scan in DICOM: one file with all its frames, or a file for each."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from trackers.contract import Image
from trackers.errors import InputError
from trackers.scans.dicom import colours, header
from trackers.scans.dicom.file import DicomFile
from trackers.scans.scan import Frame, Scan

MAX_BITS = 16
# Values that leave this many of their top bits unused in every frame would be shown nearly black.
SPARE_BITS = 3


class DicomSeries(Scan):
    def __init__(self, paths: list[Path], name: str) -> None:
        self.name = name
        self.check_length(len(paths))
        self.paths = self._in_order(paths)
        with self._reading(0, "its DICOM header cannot be read"):
            first = DicomFile(self.paths[0])
            self.check_size(first.header.Columns, first.header.Rows)
            if first.header.BitsStored > MAX_BITS:
                raise InputError(
                    f"{name} has {first.header.BitsStored} bits a sample; the limit is {MAX_BITS}"
                )
            self.expected_frames = len(self.paths) if len(self.paths) > 1 else first.listed_frames
            self.check_length(self.expected_frames)
            self.identity = header.identity(first.header)
            self.scanner = header.scanner(first.header)
            if self.mm_per_px:
                self.region = header.picture_region(first.header)
            x, y = self.mm_per_px or (header.pixel_aspect(first.header), 1)
            self.pixel_aspect = x / y

    def _in_order(self, paths: list[Path]) -> list[Path]:
        """The pictures of the one series, by instance number or else by name. Also settles their scale."""
        numbers: dict[Path, int | None] = {}
        first = None
        for path in paths:
            which = "its DICOM header" if len(paths) == 1 else f"the header of {path.name}"
            with self._reading(len(numbers), f"{which} cannot be read"):
                file = DicomFile(path)
                if "Rows" not in file.header:
                    if "Image" in file.header.file_meta.MediaStorageSOPClassUID.name:
                        raise self.damaged(len(numbers), f"{which} is incomplete")
                    continue
                first = first or file
                if file is not first:
                    self._check_same_series(first, file)
                self._note_scale(file, is_first=file is first)
                numbers[path] = file.header.get("InstanceNumber")
        if not numbers:
            raise InputError(f"{self.name} is DICOM with no picture in it")
        is_numbered = len(set(numbers.values()) - {None}) == len(numbers)
        return sorted(numbers, key=lambda path: numbers[path] or 0) if is_numbered else list(numbers)

    def _check_same_series(self, one: DicomFile, other: DicomFile) -> None:
        differ = any(
            one.header.get(key) != other.header.get(key) for key in ("SeriesInstanceUID", "PatientID")
        )
        if differ or max(one.listed_frames, other.listed_frames) > 1:
            raise InputError(
                f"{self.name} holds more than one scan ({one.path.name}, {other.path.name}); "
                "give each cine loop or series by itself"
            )

    def _note_scale(self, file: DicomFile, is_first: bool) -> None:
        try:
            scale = header.scale(file.header)
            if is_first:
                self.mm_per_px = scale
            elif not self.scale_doubt and not header.same_scale(scale, self.mm_per_px):
                raise header.DoubtfulScale("its frames have different scales")
        except header.DoubtfulScale as doubt:
            self.mm_per_px, self.scale_doubt = None, str(doubt)

    def decode(self) -> Iterator[Frame]:
        first = DicomFile(self.paths[0])
        with self._reading(0, "its DICOM header cannot be read"):
            frames = len(self.paths) if len(self.paths) > 1 else first.listed_frames
            if len(self.paths) == 1 and not first.is_video:
                frames = max(frames, first.held_frames()[0])
            self.check_length(frames)
            times = header.frame_times(first.header, frames) or []
        for index, image in enumerate(self._video(first) if first.is_video else self._pictures(first)):
            yield Frame(image, times[index] if index < len(times) else None)

    def _pictures(self, first: DicomFile) -> Iterator[Image]:
        bits = self._used_bits(first)
        painted = None
        for index, (file, pixels) in enumerate(self._stored_values()):
            with self._reading(index, "its colours cannot be read"):
                if file is not painted:
                    paint, painted = colours.painter(file.header, bits), file
                image = paint(pixels)
            yield image

    def _used_bits(self, first: DicomFile) -> int:
        """Converters often declare 16 bits for 12. One bright frame shows that the header is right."""
        bits = int(first.header.BitsStored)
        is_plain = first.header.PhotometricInterpretation != colours.PALETTE
        if bits <= 8 or not is_plain or colours.has_window(first.header) or first.header.PixelRepresentation:
            return bits
        used = 8
        for _, pixels in self._stored_values():
            used = max(used, int(pixels.max()).bit_length())
            if used > bits - SPARE_BITS:
                return bits
        return used

    def _stored_values(self) -> Iterator[tuple[DicomFile, NDArray[Any]]]:
        index = 0
        for path in self.paths:
            with self._reading(index, "its pixels cannot be found"):
                file = DicomFile(path)
                if not file.is_decodable:
                    raise InputError(
                        f"{self.name} is encoded as {file.syntax.name}, which ustrack cannot decode"
                    )
                held, is_whole = file.held_frames()
                frames = file.pixels(held)
            for _ in range(held):
                with self._reading(index, "its pixels cannot be decoded"):
                    pixels = next(frames)
                yield file, pixels
                index += 1
            if not is_whole:
                raise self.damaged(index, "the file ends too soon")
            if held < file.listed_frames:
                raise self.damaged(index, f"the header lists {file.listed_frames} frames")

    def _video(self, file: DicomFile) -> Iterator[Image]:
        from trackers.scans.video import Video

        with tempfile.NamedTemporaryFile() as joined:
            file.copy_video(joined.file)
            count = 0
            for image, _ in Video(Path(joined.name), self.name, bare_streams=True).decode():
                yield image
                count += 1
        if count < file.listed_frames or not file.held_frames()[1]:
            raise self.damaged(count, f"the header lists {file.listed_frames} frames")

    @contextmanager
    def _reading(self, index: int, fault: str) -> Iterator[None]:
        """The libraries' own messages are dropped, since they may quote the header."""
        try:
            yield
        except (InputError, MemoryError):
            raise
        except Exception as error:
            raise self.damaged(index, fault) from error
