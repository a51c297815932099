"""What a DICOM header says of time, scale, scanner and patient."""

import math
import re
from itertools import accumulate

from pydicom import Dataset

# Codes of the US Region Calibration Module (C.8.5.5).
TWO_DIMENSIONAL = 1
CENTIMETRES = 3

# What scanners, anonymisers and hurried people put in place of a patient's ID.
PLACEHOLDER_WORDS = re.compile(
    "anonymous|anonymi[sz]ed|anon|deidentified|removed|redacted|unknown|unk|none|null|notset|notavailable"
    "|test|demo|temp|tmp|default|dummy|new|emergency|patient|pid|id|name|mrn|na|no"
)


class DoubtfulScale(Exception):
    pass


def frame_times(header: Dataset, frames: int) -> list[float] | None:
    """The header gives the milliseconds since the frame before: one for each frame, or one for all."""
    if frames > 1 and "FrameTimeVector" in header and frames == header["FrameTimeVector"].VM:
        steps = [float(step) for step in header.FrameTimeVector[1:]]
    elif header.get("FrameTime"):
        steps = [float(header.FrameTime)] * (frames - 1)
    elif rate := header.get("CineRate") or header.get("RecommendedDisplayFrameRate"):
        steps = [1000 / float(rate)] * (frames - 1)
    else:
        return None
    times = [time / 1000 for time in accumulate(steps, initial=0.0)]
    return times if math.isfinite(times[-1]) else None


def scale(header: Dataset) -> tuple[float, float] | None:
    """Millimetres per pixel, from the regions that show tissue in two dimensions. Raises DoubtfulScale."""
    scales = []
    for region in _pictures(header):
        units = region.get("PhysicalUnitsXDirection"), region.get("PhysicalUnitsYDirection")
        if units != (CENTIMETRES, CENTIMETRES):
            continue
        left, top, right, bottom = _corners(region)
        # The last pixel is Columns - 1, but scanners that mean the edge write Columns.
        if not (left < right <= header.Columns and top < bottom <= header.Rows):
            raise DoubtfulScale(
                f"its ultrasound region, ({left}, {top}) to ({right}, {bottom}), does not fit the "
                f"{header.Columns}x{header.Rows} picture, which may have been resized"
            )
        x, y = (abs(region.get(keyword) or 0.0) * 10 for keyword in ("PhysicalDeltaX", "PhysicalDeltaY"))
        if 0 < x < math.inf and 0 < y < math.inf:
            scales.append((x, y))
    if not all(same_scale(scales[0], other) for other in scales):
        raise DoubtfulScale("its ultrasound regions have different scales")
    return scales[0] if scales else None


def picture_region(header: Dataset) -> tuple[int, int, int, int] | None:
    """Around all regions that show tissue in two dimensions."""
    if not (corners := [_corners(region) for region in _pictures(header)]):
        return None
    lefts, tops, rights, bottoms = zip(*corners, strict=True)
    return min(lefts), min(tops), max(rights) + 1, max(bottoms) + 1


def _pictures(header: Dataset) -> list[Dataset]:
    regions = header.get("SequenceOfUltrasoundRegions") or []
    return [region for region in regions if region.get("RegionSpatialFormat") == TWO_DIMENSIONAL]


def _corners(region: Dataset) -> list[int]:
    return [region.get(f"RegionLocation{corner}") or 0 for corner in ("MinX0", "MinY0", "MaxX1", "MaxY1")]


def same_scale(one: tuple[float, float] | None, other: tuple[float, float] | None) -> bool:
    if one and other:
        return all(math.isclose(a, b, rel_tol=1e-3) for a, b in zip(one, other, strict=True))
    return one == other


def pixel_aspect(header: Dataset) -> float:
    """The header gives a pixel's height, then its width (C.7.6.3.1.7)."""
    if "PixelAspectRatio" in header and header["PixelAspectRatio"].VM == 2:
        height, width = header.PixelAspectRatio
        if height > 0 and width > 0:
            return float(width / height)
    return 1.0


def scanner(header: Dataset) -> str:
    return " ".join(filter(None, (_text(header, name) for name in ("Manufacturer", "ManufacturerModelName"))))


def identity(header: Dataset) -> tuple[str, str] | None:
    """Issuer and patient ID, unless the ID is one that different patients may share."""
    patient = _text(header, "PatientID")
    rest = PLACEHOLDER_WORDS.sub("", re.sub(r"[\W_]", "", patient.casefold()))
    if len(set(rest)) <= 1 or "1234567890".startswith(rest.lstrip("0")):
        return None
    return _text(header, "IssuerOfPatientID"), patient


def _text(header: Dataset, keyword: str) -> str:
    return str(header.get(keyword) or "").replace("\0", "").strip()
