"""Boxes drawn on frames: a strip for print, and a clip."""

import io
from collections.abc import Iterable, Mapping, Sequence
from itertools import cycle
from typing import IO

import cv2
import numpy as np
from PIL import Image as Pictures
from PIL import ImageColor, ImageDraw, ImageFont

from trackers.contract import Floats, Image
from trackers.report.playback import Outline
from trackers.report.video import mp4_writer
from trackers.running.images import to_form
from trackers.scans.scan import Frame

_SUBPIXEL_BITS = 4
_LINE = 2
_STRIP_FRAME_WIDTH = 560
_GAP = 6
_LONGEST_NAME = 40


def draw_box(picture: Image, box: Iterable[float], colour: str, dash: Sequence[int] = ()) -> None:
    x, y, w, h = box
    # OpenCV counts from the centre of a pixel, and boxes from its corner.
    left, top, right, bottom = np.clip([x, y, x + w, y + h], -8, max(picture.shape) + 8) - 0.5
    corners = np.array([[left, top], [right, top], [right, bottom], [left, bottom], [left, top]])
    _draw_path(picture, corners, colour, dash)


def _draw_path(picture: Image, corners: Floats, colour: str, dash: Sequence[int]) -> None:
    along = np.concatenate([[0], np.hypot(*np.diff(corners, axis=0).T).cumsum()])
    # The line's round ends eat into each gap, so the pattern is stretched.
    lengths, pieces, at = cycle([2.0 * length for length in dash] or [along[-1], 1]), [], 0.0
    while at < along[-1]:
        end = at + next(lengths)
        stops = [at, *along[(at < along) & (along < end)], end]
        points = np.stack([np.interp(stops, along, side) for side in corners.T], axis=1)
        pieces.append((points * 2**_SUBPIXEL_BITS).round().astype(np.int32))
        at = end + next(lengths)
    cv2.polylines(picture, pieces, False, ImageColor.getrgb(colour), _LINE, cv2.LINE_AA, _SUBPIXEL_BITS)


def _with_boxes(image: Image, outlines: Sequence[Outline], frame: int, width: int) -> Image:
    """Resized first, so that lines are equally thick on any scan."""
    scale = width / image.shape[1]
    size = width, max(round(image.shape[0] * scale), 1)
    smoothing = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    picture = np.asarray(cv2.resize(to_form(image, "rgb"), size, interpolation=smoothing), np.uint8)
    for outline in outlines:
        if np.isfinite(box := outline.boxes[frame]).all():
            draw_box(picture, box.clip(-1e6, 1e6) * scale, outline.colour, outline.dash)
    return picture


def _legend(outlines: Sequence[Outline], width: int, size: int, simulated: bool) -> Image:
    font, swatch, row = ImageFont.load_default(size), 3 * size, round(1.6 * size)
    names = [" ".join(outline.name.split())[:_LONGEST_NAME] for outline in outlines]
    places, x, y = [], size, row // 2 + _GAP
    for name in [*names, *(["simulated scan"] if simulated else [])]:
        needed = swatch + size // 2 + round(font.getlength(name)) + size
        if x > size and x + needed > width:
            x, y = size, y + row
        places.append((name, x, y))
        x += needed
    sheet = Pictures.new("RGB", (width, y + row // 2 + _GAP))
    for name, x, y in places:
        ImageDraw.Draw(sheet).text((x + swatch + size // 2, y), name, "white", font, "lm")
    picture = np.array(sheet)
    for outline, (_, x, y) in zip(outlines, places, strict=False):
        _draw_path(picture, np.array([[x, y], [x + swatch, y]], float), outline.colour, outline.dash)
    return picture


def strip_png(images: Mapping[int, Image], outlines: Sequence[Outline], simulated: bool) -> bytes:
    """`images` are by frame number."""
    size, panels = 28, []
    for frame, image in images.items():
        picture = _with_boxes(image, outlines, frame, _STRIP_FRAME_WIDTH)
        panel = Pictures.fromarray(np.pad(picture, ((0, 2 * size), (_GAP, _GAP), (0, 0))))
        place = panel.width // 2, panel.height - size
        ImageDraw.Draw(panel).text(place, f"Frame {frame}", "white", ImageFont.load_default(size), "mm")
        panels.append(np.array(panel))
    row, file = np.hstack(panels), io.BytesIO()
    Pictures.fromarray(np.vstack([row, _legend(outlines, row.shape[1], size, simulated)])).save(
        file, "PNG", dpi=(400, 400), compress_level=3
    )
    return file.getvalue()


def write_clip(
    file: IO[bytes], frames: Iterable[Frame], first: int, outlines: Sequence[Outline], simulated: bool
) -> None:
    """`frames` begin at frame number `first`."""
    legend = None
    with mp4_writer(file) as write:
        for frame, (image, time) in enumerate(frames, start=first):
            width = min(max(image.shape[1], _STRIP_FRAME_WIDTH), 1280)
            legend = _legend(outlines, width, 16, simulated) if legend is None else legend
            write(np.vstack([_with_boxes(image, outlines, frame, width), legend]), time)
