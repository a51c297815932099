"""The part of a frame that shows tissue. Scanners put blank margins beside it, which never move."""

import math

import cv2
import numpy as np

from trackers.blocks.arrays import Map
from trackers.contract import Box, Floats, Image

ROWS = 64
# A column shows tissue if this share of its rows differ from the next, which a label does not reach.
TEXTURED_SHARE = 0.15
GRAY_STEP = 1
# Anything narrower, in frame widths, is an object on a plain ground and not a picture between margins.
NARROWEST = 1 / 3


class Picture:
    """`low` and `high` are its corners. It only ever widens, since tissue can be black for a while."""

    def __init__(self, image: Image, box: Box, margins: bool) -> None:
        height, width = image.shape
        columns = _textured_columns(image)
        if margins and len(columns) > NARROWEST * width:
            left, right = max(min(columns[0], box.x), 0), min(max(columns[-1] + 1, box.x + box.w), width)
        else:
            left, right = 0, width
        self.low = np.array([left, 0.0])
        self.high = np.array([right, float(height)])

    def widen(self, image: Image) -> None:
        if self.high[0] - self.low[0] < image.shape[1] and len(columns := _textured_columns(image)):
            self.low[0] = min(self.low[0], columns[0])
            self.high[0] = max(self.high[0], columns[-1] + 1)

    def without_margins(self, image: Image) -> Image:
        """The picture's sides repeat over them, as the frame's do in a crop, so that no edge shows."""
        left, right = int(self.low[0]), math.ceil(self.high[0])
        sides = (left, image.shape[1] - right)
        if not any(sides):
            return image
        return np.asarray(
            cv2.copyMakeBorder(image[:, left:right], 0, 0, *sides, cv2.BORDER_REPLICATE), np.uint8
        )

    def mask(self, pixels: Floats, fade: Floats) -> Map:
        """1 within and 0 beyond, for a grid whose x and y are the two columns of `pixels`."""
        depth = np.minimum(pixels - self.low, self.high - pixels) / fade
        across, down = depth.clip(0, 1).astype(np.float32).T
        return np.outer(down, across)

    def near(self, centre: Floats, reach: Floats) -> Floats:
        """The closest point to `centre` that is at most `reach` outside."""
        return centre.clip(self.low - reach, self.high + reach)

    def cut(self, centre: Floats, size: Floats) -> Box:
        # At least a sliver is kept, so that the answer is always a box.
        sliver = np.minimum(size, 1)
        low = np.clip(centre - size / 2, self.low, self.high - sliver)
        high = np.clip(centre + size / 2, self.low + sliver, self.high)
        return Box(*low.tolist(), *(high - low).tolist())


def _textured_columns(image: Image) -> list[int]:
    rows = image[:: max(len(image) // ROWS, 1)]
    changes = np.abs(np.diff(rows.astype(np.int16), axis=0)) > GRAY_STEP
    columns: list[int] = np.flatnonzero(changes.sum(axis=0) > TEXTURED_SHARE * len(rows)).tolist()
    return columns
