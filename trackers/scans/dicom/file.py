"""One DICOM file: its header, the frames that it really holds, and their stored values."""

from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any, BinaryIO, NamedTuple

import pydicom
from numpy.typing import NDArray
from pydicom import uid
from pydicom.pixels.decoders.base import get_decoder
from pydicom.pixels.utils import iter_pixels, pixel_array

ITEM = b"\xfe\xff\x00\xe0"
END_OF_ITEMS = b"\xfe\xff\xdd\xe0"
# How a JPEG, a JPEG-LS or a JPEG 2000 picture starts.
PICTURE_STARTS = (b"\xff\xd8\xff", b"\xff\x4f\xff\x51", b"\x00\x00\x00\x0cjP")
BLOCK_BYTES = 2**20
# pydicom would try GDCM first, which paints over damage that these report.
DECODERS = {
    uid.JPEGBaseline8Bit: "pillow",
    uid.JPEG2000: "pillow",
    uid.JPEG2000Lossless: "pillow",
    uid.JPEGLSLossless: "pyjpegls",
    uid.JPEGLSNearLossless: "pyjpegls",
    uid.RLELossless: "pydicom",
}


class Fragment(NamedTuple):
    start: int
    length: int
    starts_picture: bool


class DicomFile:
    """On a damaged file, pydicom and its decoders raise errors of almost every kind."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with path.open("rb") as file:
            self.header = pydicom.dcmread(file, stop_before_pixels=True)
            self._pixels_start = file.tell()
        self.syntax = uid.UID(self.header.file_meta.TransferSyntaxUID)
        self.is_video = self.syntax in uid.MPEGTransferSyntaxes
        self.listed_frames = int(self.header.get("NumberOfFrames") or 1)

    @property
    def is_decodable(self) -> bool:
        try:
            return get_decoder(self.syntax).is_available
        except NotImplementedError:
            return False

    def held_frames(self) -> tuple[int, bool]:
        """How many whole frames there are, whatever the header says, and whether the file is complete."""
        if self.syntax.is_deflated:
            return self.listed_frames, True
        with self.path.open("rb") as file:
            length = self._enter_pixels(file)
            if not self.syntax.is_encapsulated:
                present = min(length, self.path.stat().st_size - file.tell())
                # An odd length is padded by a byte.
                return present * 8 // self._frame_bits(), present >= length - 1
            fragments, is_whole = self._fragments(file)
        starts = sum(fragment.starts_picture for fragment in fragments)
        return starts or len(fragments), is_whole

    def pixels(self, frames: int) -> Iterator[NDArray[Any]]:
        source = pydicom.dcmread(self.path) if self.syntax.is_deflated else self.path
        if self.header.PhotometricInterpretation == "YBR_FULL_422" and not self.syntax.is_encapsulated:
            # After the first frame, iter_pixels forgets the subsampling and reads from the wrong place.
            return (pixel_array(source, index=index, number_of_frames=frames) for index in range(frames))
        return iter_pixels(source, number_of_frames=frames, decoding_plugin=DECODERS.get(self.syntax, ""))

    def copy_video(self, target: IO[bytes]) -> None:
        """The fragments, joined, are an ordinary video."""
        with self.path.open("rb") as file:
            self._enter_pixels(file)
            for start, length, _ in self._fragments(file, with_partial=True)[0]:
                file.seek(start)
                for done in range(0, length, BLOCK_BYTES):
                    target.write(file.read(min(BLOCK_BYTES, length - done)))
        target.flush()

    def _frame_bits(self) -> int:
        header = self.header
        samples = 2 if header.PhotometricInterpretation == "YBR_FULL_422" else header.SamplesPerPixel
        return int(header.Rows * header.Columns * samples * header.BitsAllocated)

    def _enter_pixels(self, file: BinaryIO) -> int:
        """Moves to the start of the pixels, and gives their declared length."""
        file.seek(self._pixels_start + (4 if self.syntax.is_implicit_VR else 8))
        return int.from_bytes(file.read(4), "little" if self.syntax.is_little_endian else "big")

    def _fragments(self, file: BinaryIO, with_partial: bool = False) -> tuple[list[Fragment], bool]:
        """The items after the offset table, and whether the mark that ends them was reached."""
        fragments = []
        size = self.path.stat().st_size
        while (tag := file.read(4)) == ITEM:
            length = int.from_bytes(file.read(4), "little")
            start = file.tell()
            if with_partial or start + length <= size:
                fragments.append(Fragment(start, length, file.read(8).startswith(PICTURE_STARTS)))
            file.seek(start + length)
        return fragments[1:], tag == END_OF_ITEMS
