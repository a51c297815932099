"""Proposes a mask that keeps the ultrasound picture and nothing written around it.

Tissue moves, and is thick. Writing stands still or, like a clock or an ECG trace, is made of thin strokes,
which eroding each frame removes. The outline is the convex hull of what is thick and moves; writing left
inside it gets a cover.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from trackers.contract import Image
from trackers.scans.mask import Mask
from trackers.scans.scan import Frame, Scan

Area = NDArray[np.bool_]

SAMPLES = 100
# Gray levels.
LEAST_MOTION = 3
MOST_NOISE = 16
FAINT_WRITING = 30
BRIGHT_WRITING = 150
SHARP_EDGE = 110


class Survey:
    """What each pixel does in the course of a scan. Its memory does not grow with the frames."""

    def __init__(self, scan: Scan) -> None:
        self.scan = scan

    def frames(self) -> Iterator[Frame]:
        """The scan's frames, watched as they pass."""
        stride = max(1, (self.scan.expected_frames or 0) // SAMPLES)
        for index, frame in enumerate(self.scan.frames()):
            gray = frame.image if frame.image.ndim == 2 else _gray(frame.image)
            if index == 0:
                self._begin(gray)
            np.maximum(self.brightest, gray, out=self.brightest)
            # A blank frame, as recorders start with, would make the writing seem to move.
            if index % stride == 0 and gray.max() - gray.min() >= FAINT_WRITING:
                self._sample(gray)
            yield frame

    def _begin(self, gray: Image) -> None:
        # Thicker than the strokes of writing, which grows with the screen.
        self.stroke = max(5, round(min(gray.shape) / 80) | 1)
        self.brightest = np.zeros_like(gray)
        self.low, self.thick_low = np.full_like(gray, 255), np.full_like(gray, 255)
        self.high, self.thick_high = np.zeros_like(gray), np.zeros_like(gray)

    def _sample(self, gray: Image) -> None:
        thick = _morph(gray, cv2.MORPH_ERODE, self.stroke)
        for image, low, high in (gray, self.low, self.high), (thick, self.thick_low, self.thick_high):
            np.minimum(low, image, out=low)
            np.maximum(high, image, out=high)


def propose_mask(survey: Survey) -> Mask:
    height, width = survey.brightest.shape
    whole = Mask.whole(width, height)
    if (survey.low > survey.high).any():
        return whole
    clues = Clues(survey)
    tissue = _tissue(clues)
    stroke = clues.stroke
    near_tissue = _morph(_morph(tissue, cv2.MORPH_CLOSE, 3 * stroke), cv2.MORPH_DILATE, stroke)
    writing = (clues.still_strokes | clues.sharp) & ~near_tissue
    words = _words(writing, stroke)
    # With nothing to hide, no echo need be risked.
    if tissue.any() and (words or not clues.possible.all()):
        outline = Mask(_hull(_with_faint_echoes(tissue, writing, clues)))
    else:
        outline = whole
    inside = outline.kept(width, height)
    beside = [word for word in words if (writing[word.area] & inside[word.area]).any()]
    over = [word for word in _words(clues.overlay & near_tissue, stroke) if word.letters >= 3]
    # The lines of a colour box or a needle guide fill little of their box, and are left alone.
    return Mask(outline.outline, [word.box for word in beside + over if word.fill > 0.5])


class Word(NamedTuple):
    box: list[int]
    area: tuple[slice, slice]
    letters: int
    fill: float


class Clues:
    """What a survey suggests, pixel by pixel."""

    def __init__(self, survey: Survey) -> None:
        self.stroke = stroke = survey.stroke
        self.change, self.thick_change = survey.high - survey.low, survey.thick_high - survey.thick_low
        self.possible = _declared_region(survey) & ~_banners(survey)
        self.textured = _textured(survey) & self.possible
        self.lit = survey.thick_high > np.percentile(survey.thick_high, 10) + FAINT_WRITING / 3
        # Across the rows only: letters have upright strokes, and the still layers of the skin have none.
        contrast = _morph(survey.low, cv2.MORPH_TOPHAT, stroke, 1)
        self.still_strokes = (contrast >= FAINT_WRITING) & (self.change < contrast)
        self.sharp = _morph(survey.brightest, cv2.MORPH_GRADIENT, 3, 1) >= SHARP_EDGE
        # Bold letters, and dark ones on a light ground, show only by their edges.
        edges = _morph(survey.low, cv2.MORPH_GRADIENT, 3, 1)
        self.sharp |= (edges >= 2 * FAINT_WRITING) & (self.change < edges // 2)
        around = _morph(self.change, cv2.MORPH_DILATE, 2 * stroke + 1)
        self.overlay = self.still_strokes & (survey.low >= BRIGHT_WRITING) & (self.change < around // 3)
        self.overlay &= (contrast >= SHARP_EDGE) & (around >= MOST_NOISE)

        # Beside writing on a plain ground nothing happens, so what changes there is noise.
        beside = _morph(self.still_strokes, cv2.MORPH_DILATE, 2 * stroke + 1) & ~self.textured
        self.noise, self.thick_noise = (
            min(MOST_NOISE, int(np.median(change[beside]))) if beside.any() else 0
            for change in (self.change, self.thick_change)
        )


def _declared_region(survey: Survey) -> Area:
    height, width = survey.low.shape
    left, top, right, bottom = survey.scan.region or (0, 0, width, height)
    area = np.zeros((height, width), bool)
    area[top:bottom, left:right] = True
    return area


def _banners(survey: Survey) -> Area:
    """Bands of one shade across the screen."""
    shades = np.median(survey.thick_high, axis=1, keepdims=True)
    is_plain = (abs(survey.thick_high - shades) <= 2).mean(axis=1, keepdims=True) > 0.8
    is_lit = shades > np.percentile(survey.thick_high, 10) + FAINT_WRITING / 2
    bands = _morph(is_plain & is_lit, cv2.MORPH_OPEN, 1, 2 * survey.stroke + 1)
    return np.broadcast_to(_morph(bands, cv2.MORPH_DILATE, 1, survey.stroke), survey.low.shape)


def _textured(survey: Survey) -> Area:
    """Thick and lit, but not flat as a panel is."""
    lit = survey.thick_high > np.percentile(survey.thick_high, 2) + 1
    flat = _morph(_morph(survey.thick_high, cv2.MORPH_GRADIENT, 3) == 0, cv2.MORPH_OPEN, survey.stroke)
    return _morph(lit & ~_morph(flat, cv2.MORPH_DILATE, 3), cv2.MORPH_OPEN, survey.stroke)


def _tissue(clues: Clues) -> Area:
    stroke = clues.stroke
    moving = (clues.thick_change >= clues.thick_noise + LEAST_MOTION) & clues.possible
    if moving.any():
        # Compression smears a little of the picture's motion over what stands beside it.
        moving &= clues.thick_change >= np.median(clues.thick_change[moving]) / 4
    moving = _morph(moving, cv2.MORPH_OPEN, stroke)
    # A blinking symbol or a thumbnail is small beside the picture.
    moving = _pieces(moving, np.count_nonzero(_largest_piece(moving)) / 5, 4 * stroke)
    still = _largest_piece(clues.textured)
    is_nearly_still = np.count_nonzero(moving) < np.count_nonzero(still) / 2
    tissue = moving | still if is_nearly_still else moving
    if tissue.any():
        # The skin is pressed to the probe, so it hardly moves. It lies over the middle of the picture.
        columns = np.flatnonzero(tissue.any(axis=0))
        middle = np.zeros_like(tissue)
        middle[:, slice(*np.percentile(columns, [40, 60]).astype(int))] = True
        tissue |= _pieces_touching(_pieces(clues.textured & clues.lit, 0, 4 * stroke), middle)
    return _morph(tissue, cv2.MORPH_DILATE, stroke)


def _with_faint_echoes(tissue: Area, writing: Area, clues: Clues) -> Area:
    """Deep and shadowed tissue is too dark to survive eroding, but it still flickers."""
    stroke = clues.stroke
    flicker = (clues.change > 2 * clues.noise + 1) & clues.possible
    flicker &= ~_morph(writing, cv2.MORPH_DILATE, 4 * stroke + 1)
    flicker = _morph(_morph(flicker, cv2.MORPH_CLOSE, 3), cv2.MORPH_OPEN, stroke)
    islands = _pieces(flicker & (clues.change >= clues.noise + MOST_NOISE), (5 * stroke) ** 2, 4 * stroke)
    return _pieces_touching(flicker | tissue, tissue | islands)


def _pieces(area: Area, least_pixels: float, least_height: int) -> Area:
    _, labels, stats, _ = cv2.connectedComponentsWithStats(area.view(np.uint8))
    counts = (stats[:, cv2.CC_STAT_AREA] >= least_pixels) & (stats[:, cv2.CC_STAT_HEIGHT] > least_height)
    return np.asarray(counts[np.asarray(labels, np.int32)] & area)


def _largest_piece(area: Area) -> Area:
    count, labels, stats, _ = cv2.connectedComponentsWithStats(area.view(np.uint8))
    return np.asarray(labels == 1 + stats[1:, cv2.CC_STAT_AREA].argmax()) if count > 1 else area


def _pieces_touching(area: Area, seed: Area) -> Area:
    _, labels = cv2.connectedComponents(area.view(np.uint8))
    return np.isin(labels, np.unique(labels[seed & area]))


def _hull(picture: Area) -> list[Any]:
    """Few enough corners to adjust by hand, and wide enough that dropping the others cuts nothing off."""
    height, width = picture.shape
    padded = _morph(np.pad(picture, 4), cv2.MORPH_DILATE, 5)
    contours, _ = cv2.findContours(padded.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    corners = cv2.approxPolyDP(cv2.convexHull(np.vstack(contours)), 2, closed=True)[:, 0] - 3.5
    return list(corners.clip(0, (width, height)).tolist())


def _words(strokes: Area, stroke: int) -> list[Word]:
    """Strokes that stand in a row. The ticks of a ruler are too small."""
    rows = _morph(strokes, cv2.MORPH_DILATE, 2 * stroke + 1, 3)
    _, _, stats, _ = cv2.connectedComponentsWithStats(rows.view(np.uint8))
    words = []
    for x, y, w, h, pixels in stats[1:].tolist():
        if h > stroke and w > 3 * stroke:
            area = np.s_[y : y + h, x : x + w]
            letters = cv2.connectedComponents(strokes[area].astype(np.uint8))[0] - 1
            words.append(Word([x, y - 2, w, h + 4], area, letters, pixels / (w * h)))
    return words


def _morph(image: NDArray[Any], operation: int, width: int, height: int | None = None) -> NDArray[Any]:
    kernel = np.ones((height or width, width), np.uint8)
    return np.asarray(cv2.morphologyEx(image.view(np.uint8), operation, kernel)).view(image.dtype)


def _gray(image: Image) -> Image:
    return np.asarray(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), np.uint8)
