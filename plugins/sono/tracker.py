"""Sono: a correlation filter anchored to the first frame, with a wide search for when it is unsure."""

from typing import Any

import numpy as np

from trackers.blocks.arrays import Map
from trackers.blocks.crops import crop
from trackers.blocks.features import standardise
from trackers.contract import Box, Floats, Image, Prediction

from .appearance import Appearance, Match
from .search import DISTANCE_COST, WideSearch
from .settings import Settings

# A place elsewhere must score this many times the place nearby.
JUMP_MARGIN = 1.4
USUAL_SCORE_RATE = 0.1
# Sizes are tried this far apart, and each frame pulls the size this much back to the first.
SIZE_STEP = 0.05
SIZE_PULL = 0.03
LEAST_CURVATURE = 0.02
# A first box this near a side, in frame widths, is taken to be cut off by it.
TOUCHING = 0.02
INSIDE_SPAN = 0.9
INSIDE_SHAPE = (12, 12)


class Sono:
    def __init__(self, **parameters: Any) -> None:
        self.settings = Settings(**parameters)

    def init(self, image: Image, box: Floats) -> None:
        self.frame = np.array(image.shape[::-1])
        self.centre = box[:2] + box[2:] / 2
        self.size = self.first_size = box[2:].copy()
        self.hidden = _hidden_part(Box(*box), image.shape[1], self.settings.cut_aspect)
        self.first_inside = self._inside(image, self.centre)
        self.appearance = Appearance(self.settings, image, self.centre, self.size)
        self.search = WideSearch(self.settings, image, self.centre, self.size)
        self.usual_score = self.settings.found_above
        self.doubted_frames = 0
        self.size_axis = 0

    @property
    def lost(self) -> bool:
        return self.doubted_frames > self.settings.patience

    @property
    def convincing_score(self) -> float:
        """Higher in a scan where the target has matched well, so that a look-alike falls short."""
        return max(self.settings.found_above, self.settings.found_share * self.usual_score)

    def update(self, image: Image) -> Prediction | None:
        match = self._find(image)
        sure = match.score >= self._score_needed(image, match.centre)
        self.doubted_frames = 0 if sure else self.doubted_frames + 1
        if self.lost:
            return None
        self.centre = match.centre
        if sure:
            self.usual_score += USUAL_SCORE_RATE * (match.score - self.usual_score)
            if self.settings.size_rate:
                self._resize(image)
            self.appearance.learn(image, self.centre, self.size)
            self.search.learn(image, self.centre, self.size)
        size = self.first_size * (self.size / self.first_size) ** self.settings.size_trust
        box = self._within_frame(self.centre + self.hidden / 2, size + np.abs(self.hidden))
        return Prediction(box, min(max(match.score, 0.0), 1.0))

    def _find(self, image: Image) -> Match:
        best = self.appearance.locate(image, self.centre, self.size)
        if best.score >= self.convincing_score or not self.settings.wide_search:
            return best
        to_beat = JUMP_MARGIN * best.score
        for candidate in self.search.candidates(image, self.centre, self.size):
            match = self.appearance.locate(image, candidate, self.size)
            distance = float(np.linalg.norm((match.centre - self.centre) / self.size))
            merit = match.score / (1 + DISTANCE_COST * distance)
            if merit > to_beat and match.score >= self.convincing_score:
                best, to_beat = match, merit
        return best

    def _score_needed(self, image: Image, centre: Floats) -> float:
        # The filter sees mostly the tissue around the target, which stays when the target fades.
        faded = (self._inside(image, centre) * self.first_inside).mean() < self.settings.faded_below
        if self.lost or faded:
            return self.convincing_score
        # A weak match inside the frame is mostly a changed look; at its edge, a target that is leaving.
        seen = self._within_frame(centre, self.size)
        outside = 1 - seen.w * seen.h / float(self.size.prod())
        return self.settings.lost_below + self.settings.lost_outside * outside

    def _inside(self, image: Image, centre: Floats) -> Map:
        return standardise(crop(image, centre, INSIDE_SPAN * self.size, INSIDE_SHAPE))

    def _resize(self, image: Image) -> None:
        """Width and height take turns. The first frame is the judge, so errors cannot add up."""
        self.size_axis = 1 - self.size_axis
        step = SIZE_STEP * np.eye(2)[self.size_axis]
        smaller, same, larger = (
            self.appearance.likeness_to_first(image, self.centre, self.size * np.exp(steps * step))
            for steps in (-1, 0, 1)
        )
        # The top of the parabola through the three; a flat one says little, so it moves the size little.
        best = np.clip((larger - smaller) / (2 * max(2 * same - smaller - larger, LEAST_CURVATURE)), -1, 1)
        size = self.size * np.exp(self.settings.size_rate * best * step)
        self.size = size * (self.first_size / size) ** SIZE_PULL

    def _within_frame(self, centre: Floats, size: Floats) -> Box:
        # At least a sliver is kept, so that the answer is always a box.
        sliver = np.minimum(size, 1)
        low = np.clip(centre - size / 2, 0, self.frame - sliver)
        high = np.clip(centre + size / 2, sliver, self.frame)
        return Box(*low.tolist(), *(high - low).tolist())


def _hidden_part(box: Box, frame_width: int, aspect: float) -> Floats:
    """How far (x, y) the target goes on beyond a side of the frame.

    Nerves and vessels are wider than high, so a narrow box at a side shows only part of one.
    """
    missing = min(max(aspect * box.h - box.w, 0), box.w)
    at_left = box.x < TOUCHING * frame_width
    at_right = box.x + box.w > (1 - TOUCHING) * frame_width
    return np.array([missing * (int(at_right) - int(at_left)), 0.0])
