"""DICOM cine loops and single frames, decoded one frame at a time by pydicom."""

import math
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
import pydicom
from numpy.typing import NDArray
from pydicom.pixels import apply_color_lut, iter_pixels

from trackers.contract import Image
from trackers.errors import InputError
from trackers.scans.scan import Frame, Scan, gray_if_colourless

# Codes of the standard's US Region Calibration Module (PS3.3 C.8.5.5).
TWO_DIMENSIONAL = 1
CENTIMETRES = 3


class DicomCine(Scan):
    def __init__(self, path: Path, name: str) -> None:
        self.path, self.name = path, name
        # On a damaged file, pydicom and its decoders raise errors of almost every kind.
        try:
            self.header = pydicom.dcmread(path, stop_before_pixels=True)
            if "Rows" not in self.header:
                raise InputError(f"{name} is a DICOM file with no picture in it")
            self.length = int(self.header.get("NumberOfFrames") or 1)
            self.check_size(self.header.Columns, self.header.Rows)
            self.check_length(self.length)
            self.times = _frame_times(self.header, self.length)
            self.mm_per_px = _scale(self.header)
        except InputError:
            raise
        except Exception as error:
            raise InputError(f"{name} has a damaged DICOM header") from error
        self.expected_frames = self.length

    def decode(self) -> Iterator[Frame]:
        index = 0
        try:
            for pixels in iter_pixels(self.path):
                time = self.times[index] if self.times and index < self.length else None
                yield Frame(_as_displayed(pixels, self.header), time)
                index += 1
        except NotImplementedError:
            encoding = self.header.file_meta.TransferSyntaxUID.name
            raise InputError(f"{self.name} is encoded as {encoding}, which ustrack cannot decode") from None
        except Exception as error:
            raise self.damaged(index, "its pixels cannot be decoded") from error
        if index < self.length:
            raise self.damaged(index, f"the header lists {self.length} frames")


def _as_displayed(pixels: NDArray[Any], header: pydicom.Dataset) -> Image:
    """Eight bits, with black at 0. pydicom has already turned YBR into RGB."""
    bits = header.BitsStored
    if header.PhotometricInterpretation == "PALETTE COLOR":
        pixels = apply_color_lut(pixels, header)[..., :3]
        bits = 8 * pixels.itemsize
    elif header.get("PixelRepresentation") == 1:
        pixels = pixels.astype(np.int64) + (1 << bits - 1)
    image = (pixels >> max(bits - 8, 0)).astype(np.uint8)
    return gray_if_colourless(255 - image if header.PhotometricInterpretation == "MONOCHROME1" else image)


def _frame_times(header: pydicom.Dataset, frames: int) -> list[float] | None:
    """The header gives the milliseconds since the frame before: one for each frame, or one for all."""
    if frames > 1 and "FrameTimeVector" in header and frames == header["FrameTimeVector"].VM:
        steps = [float(step) for step in header.FrameTimeVector[1:]]
    elif header.get("FrameTime"):
        steps = [float(header.FrameTime)] * (frames - 1)
    else:
        return None
    return [time / 1000 for time in accumulate(steps, initial=0.0)]


def _scale(header: pydicom.Dataset) -> tuple[float, float] | None:
    """Millimetres per pixel, unless the regions disagree or do not fit the picture, as after resizing."""
    scales = set()
    for region in header.get("SequenceOfUltrasoundRegions") or []:
        units = region.get("PhysicalUnitsXDirection"), region.get("PhysicalUnitsYDirection")
        if region.get("RegionSpatialFormat") != TWO_DIMENSIONAL or units != (CENTIMETRES, CENTIMETRES):
            continue
        right, bottom = region.get("RegionLocationMaxX1") or 0, region.get("RegionLocationMaxY1") or 0
        if right > header.Columns or bottom > header.Rows:
            return None
        x, y = (abs(region.get(keyword) or 0.0) * 10 for keyword in ("PhysicalDeltaX", "PhysicalDeltaY"))
        if 0 < x < math.inf and 0 < y < math.inf:
            scales.add((x, y))
    return scales.pop() if len(scales) == 1 else None
