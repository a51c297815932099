"""A folder of numbered images, one a frame."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np
import PIL.Image
import PIL.ImageOps

from trackers.contract import Image
from trackers.errors import InputError
from trackers.scans.scan import MAX_SIDE, Frame, Scan, gray_if_colourless
from trackers.scans.store import INFO, StoreInfo

# Pillow knows many more, one of which starts another program.
FORMATS = ("PNG", "JPEG", "BMP", "TIFF", "WEBP", "PPM")


class ImageFolder(Scan):
    def __init__(self, paths: list[Path], name: str) -> None:
        self.paths, self.name = paths, name
        self.check_length(len(self.paths))
        self.expected_frames = len(self.paths)
        for first, second in pairwise(self.paths):
            # Masks or a preview among the frames would otherwise become frames themselves.
            if _prefix(first) != _prefix(second) or _numbers(first) == _numbers(second):
                raise InputError(
                    f"{name} has both {first.name} and {second.name}, which are not of one numbered series; "
                    "keep only the frames in it"
                )
        self.times: list[float] | None = None
        # Frames that ustrack wrote come with their times and scale. Another program's info.json is not ours.
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError, InputError):
            self._take(StoreInfo.from_json(paths[0].with_name(INFO).read_bytes()))

    def _take(self, info: StoreInfo) -> None:
        numbers = np.array([info.pixel_aspect, *(info.mm_per_px or []), *(info.times or [])], float)
        sound = np.isfinite(numbers).all() and (numbers[: 3 if info.mm_per_px else 1] > 0).all()
        if sound and info.frames == len(self.paths) == len(info.times or self.paths):
            with PIL.Image.open(self.paths[0], formats=FORMATS) as picture:
                if picture.size == (info.width, info.height):
                    self.times = [float(time) for time in info.times or []]
                    self.pixel_aspect = float(info.pixel_aspect)
                    self.mm_per_px = (float(numbers[1]), float(numbers[2])) if info.mm_per_px else None

    def decode(self) -> Iterator[Frame]:
        for index, path in enumerate(self.paths):
            try:
                with PIL.Image.open(path, formats=FORMATS) as picture:
                    self.check_size(*picture.size)
                    if picture.format == "TIFF" and getattr(picture, "is_animated", False):
                        raise InputError(f"{self.name}: {path.name} has several pages; save one file a frame")
                    is_jpeg = picture.format == "JPEG" and picture.mode in ("L", "RGB")
                    image = _jpeg_pixels(path, picture.mode == "L") if is_jpeg else _pixels(picture)
            except PIL.Image.DecompressionBombError:
                raise InputError(f"{self.name}: {path.name} is over the limit of {MAX_SIDE} a side") from None
            except (OSError, ValueError, SyntaxError):
                raise self.damaged(index, f"{path.name} cannot be read as an image") from None
            yield Frame(image, self.times[index] if self.times else None)


def _prefix(path: Path) -> str:
    return re.split("[0-9]", path.stem.casefold(), maxsplit=1)[0]


def _numbers(path: Path) -> list[int]:
    return [int(digits) for digits in re.findall("[0-9]+", path.stem)]


def _jpeg_pixels(path: Path, gray: bool) -> Image:
    """The same pixels as Pillow's, in two thirds of the time, and without holding up other threads."""
    image = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_GRAYSCALE if gray else cv2.IMREAD_COLOR_RGB)
    if image is None:
        raise ValueError
    return gray_if_colourless(np.asarray(image, np.uint8))


def _pixels(picture: PIL.Image.Image) -> Image:
    PIL.ImageOps.exif_transpose(picture, in_place=True)
    if picture.mode.startswith("I"):
        # Pillow would clip 16 bits to 255 instead of scaling them.
        return np.asarray(np.asarray(picture).clip(0, 0xFFFF) >> 8, np.uint8)
    return gray_if_colourless(np.array(picture if picture.mode in ("L", "RGB") else picture.convert("RGB")))
