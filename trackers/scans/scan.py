"""A recording, whatever file it came from."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from trackers.allocator import keep_freed_memory
from trackers.contract import Image
from trackers.errors import InputError

MAX_FILE_BYTES = 4 * 2**30
MAX_FRAMES = 50_000
MAX_SIDE = 4096


class Frame(NamedTuple):
    """`image` is 2-D where the frame is gray; `time` is in seconds from frame 0."""

    image: Image
    time: float | None


class Scan(ABC):
    name: str
    """What messages call the scan."""
    expected_frames: int | None = None
    """For progress bars only: the frames are those that decoding yields."""
    mm_per_px: tuple[float, float] | None = None
    scale_doubt: str = ""
    """Why the scale that the file gives was not taken."""
    pixel_aspect: float = 1.0
    """A pixel's width over its height. Frames are never resampled."""
    region: tuple[int, int, int, int] | None = None
    """Left, top, right and bottom of where the file says that the picture is."""
    scanner: str = ""
    identity: tuple[str, str] | None = None
    """The issuer and patient ID in the file, from which to make a pseudonym. Never to be stored."""

    @abstractmethod
    def decode(self) -> Iterator[Frame]:
        """The frames in order. Raises InputError where the file is damaged."""

    def frames(self) -> Iterator[Frame]:
        """Decodes the scan afresh: at least one frame, and all of one size, or InputError."""
        keep_freed_memory()
        first_size = None
        for index, frame in enumerate(self.decode()):
            height, width = frame.image.shape[:2]
            if first_size is None:
                self.check_size(width, height)
                first_size = width, height
            if (width, height) != first_size:
                raise InputError(
                    f"{self.name}: frame {index} is {width}x{height} pixels, "
                    f"but frame 0 is {first_size[0]}x{first_size[1]}"
                )
            self.check_length(index + 1)
            yield frame
        if first_size is None:
            raise InputError(f"{self.name} has no frames")

    def check_size(self, width: int, height: int) -> None:
        if max(width, height) > MAX_SIDE:
            raise InputError(f"{self.name} is {width}x{height} pixels; the limit is {MAX_SIDE} a side")

    def check_length(self, frames: int) -> None:
        if frames > MAX_FRAMES:
            raise InputError(f"{self.name} has more than {MAX_FRAMES:,} frames; cut it into shorter scans")

    def damaged(self, index: int, cause: object) -> InputError:
        return damaged(self.name, index, cause)


def damaged(name: str, index: int, cause: object) -> InputError:
    return InputError(f"{name} is damaged or cut short at frame {index}: {cause}")


def gray_if_colourless(image: Image) -> Image:
    """Drops the channels of an RGB image that are all alike, which thirds the cost of everything after."""
    # A few rows settle it for most colour frames.
    if image.ndim == 3 and _is_colourless(image[::32]) and _is_colourless(image):
        image = image[..., 0]
    return np.ascontiguousarray(image)


def _is_colourless(image: Image) -> bool:
    return all(np.array_equal(image[..., 0], image[..., channel]) for channel in (1, 2))
