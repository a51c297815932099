"""From DICOM's stored values to eight bits, with black at 0. pydicom has already turned YBR into RGB."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydicom import Dataset
from pydicom.multival import MultiValue
from pydicom.pixels.processing import apply_color_lut

from trackers.contract import Image
from trackers.scans.scan import gray_if_colourless

PALETTE = "PALETTE COLOR"


def painter(header: Dataset, bits: int) -> Callable[[NDArray[Any]], Image]:
    """`bits` is how many the values use. Working out a table once spares the sums for each pixel."""
    is_signed = header.get("PixelRepresentation") == 1
    lowest = -(1 << header.BitsStored - 1) if is_signed else 0
    values = np.arange(1 << header.BitsStored) + lowest
    if header.PhotometricInterpretation == PALETTE:
        table = _palette(values, header)
    else:
        table = _windowed(values, header) if has_window(header) else _scaled(values - lowest, bits)
        if header.PhotometricInterpretation == "MONOCHROME1":
            table = 255 - table
    if np.array_equal(table, values):
        return lambda pixels: gray_if_colourless(pixels.astype(np.uint8, copy=False))
    return lambda pixels: gray_if_colourless(
        table.take(pixels.astype(np.int32) - lowest if is_signed else pixels, axis=0, mode="clip")
    )


def has_window(header: Dataset) -> bool:
    """Eight bits are kept as they are, whatever the window."""
    is_deep_gray = header.BitsStored > 8 and header.SamplesPerPixel == 1
    return is_deep_gray and header.get("WindowCenter") is not None and bool(header.get("WindowWidth"))


def _scaled(values: NDArray[Any], bits: int) -> Image:
    scaled = values >> bits - 8 if bits >= 8 else values * 255 // ((1 << bits) - 1)
    return np.asarray(scaled.clip(0, 255), np.uint8)


def _windowed(values: NDArray[Any], header: Dataset) -> Image:
    """The first window, as C.11.2.1.2.1 defines it."""
    centre, width = (
        float(value[0] if isinstance(value, MultiValue) else value)
        for value in (header.WindowCenter, header.WindowWidth)
    )
    rescaled = values * float(header.get("RescaleSlope") or 1) + float(header.get("RescaleIntercept") or 0)
    shares = (rescaled - (centre - 0.5)) / max(width - 1, 1e-6) + 0.5
    return np.asarray((shares.clip(0, 1) * 255).round(), np.uint8)


def _palette(values: NDArray[Any], header: Dataset) -> Image:
    table = apply_color_lut(values, header)[:, :3]
    # pydicom reads a plain palette as little-endian, whatever the file is.
    if not header.file_meta.TransferSyntaxUID.is_little_endian and "RedPaletteColorLookupTableData" in header:
        table = table.byteswap()
    # Some scanners put eight bits into each entry of sixteen.
    colours = np.asarray(table >> 8 if table.max() > 255 else table, np.uint8)
    return colours[:, 0] if (colours == colours[:, :1]).all() else colours
