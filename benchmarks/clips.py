"""The real clips, as trackers see them."""

import os
from collections.abc import Iterator
from pathlib import Path

from trackers.contract import Image
from trackers.running.images import to_form
from trackers.scans.reading import open_scan


def real_data() -> Path:
    folder = os.environ.get("USTRACK_REAL_DATA")
    if not folder:
        raise SystemExit("set USTRACK_REAL_DATA to the folder that holds nerve/ and carotid/")
    return Path(folder)


def gray_frames(scan: Path) -> Iterator[Image]:
    return (to_form(frame.image, "gray") for frame in open_scan(scan).frames())
