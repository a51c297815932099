"""A folder of numbered images, one a frame."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np
import PIL.Image
import PIL.ImageOps

from trackers.contract import Image
from trackers.errors import InputError
from trackers.formats.files import IMAGE_SUFFIXES, visible_children
from trackers.scans.scan import Frame, Scan, gray_if_colourless

# Pillow knows many more, one of which starts another program.
FORMATS = ("PNG", "JPEG", "BMP", "TIFF", "WEBP", "PPM")


class ImageFolder(Scan):
    def __init__(self, folder: Path, name: str) -> None:
        self.name = name
        self.paths = [path for path in visible_children(folder) if path.suffix.lower() in IMAGE_SUFFIXES]
        if not self.paths:
            raise InputError(f"{name} has no images in it; give a video, a DICOM file or a folder of images")
        self.check_length(len(self.paths))
        self.expected_frames = len(self.paths)
        for first, second in pairwise(self.paths):
            # Masks or a preview among the frames would otherwise become frames themselves.
            if _prefix(first) != _prefix(second) or _numbers(first) == _numbers(second):
                raise InputError(
                    f"{name} has both {first.name} and {second.name}, which are not of one numbered series; "
                    "keep only the frames in it"
                )

    def decode(self) -> Iterator[Frame]:
        for index, path in enumerate(self.paths):
            try:
                with PIL.Image.open(path, formats=FORMATS) as picture:
                    self.check_size(*picture.size)
                    if picture.format == "TIFF" and getattr(picture, "is_animated", False):
                        raise InputError(f"{self.name}: {path.name} has several pages; save one file a frame")
                    image = _pixels(picture)
            except (OSError, ValueError, SyntaxError, PIL.Image.DecompressionBombError):
                raise self.damaged(index, f"{path.name} cannot be read as an image") from None
            yield Frame(image, None)


def _prefix(path: Path) -> str:
    return re.split("[0-9]", path.stem.casefold(), maxsplit=1)[0]


def _numbers(path: Path) -> list[int]:
    return [int(digits) for digits in re.findall("[0-9]+", path.stem)]


def _pixels(picture: PIL.Image.Image) -> Image:
    PIL.ImageOps.exif_transpose(picture, in_place=True)
    if picture.mode.startswith("I"):
        # Pillow would clip 16 bits to 255 instead of scaling them.
        return (np.asarray(picture).clip(0, 0xFFFF) >> 8).astype(np.uint8)
    return gray_if_colourless(np.array(picture if picture.mode in ("L", "RGB") else picture.convert("RGB")))
