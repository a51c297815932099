"""Writes a video of a scan with a tracker's boxes drawn on it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from trackers.contract import Box
from trackers.report.overlay import draw_box
from trackers.report.video import mp4_writer
from trackers.running.images import to_form
from trackers.scans.scan import Frame

_YELLOW = "#ffd600"


@contextmanager
def render_to(path: Path) -> Iterator[Callable[[Frame, Box | None], None]]:
    """Gives a function to call with each frame. The MP4 file appears only if the block succeeds."""
    with TemporaryDirectory(dir=path.parent, prefix=".ustrack-") as folder:
        draft = Path(folder, "draft.mp4")
        with draft.open("wb") as file, mp4_writer(file) as write:

            def add(frame: Frame, box: Box | None) -> None:
                picture = to_form(frame.image, "rgb").copy()
                if box is not None:
                    draw_box(picture, box, _YELLOW)
                write(picture, frame.time)

            yield add
        draft.replace(path)
