"""Sono: a correlation filter anchored to the first frame, which asks the anatomy when it is unsure."""

from typing import Any

import numpy as np

from trackers.contract import Box, Floats, Image, Prediction

from .appearance import Appearance, Match
from .inside import Inside
from .picture import Picture
from .search import WideSearch
from .settings import Settings
from .stretch import Stretch
from .surroundings import Surroundings

# A place elsewhere must have this many times the merit of the place nearby.
JUMP_MARGIN = 1.2
# The least score of a jump or a return, and of a target that is being followed.
FOUND_SCORE = 0.24
KEPT_SCORE = 0.12
# Added to either in proportion to the share of the box that is outside the picture.
OUTSIDE_COST = 0.3
# A match this good needs no help from the inside of the box, or from its surroundings.
CLEAR_SCORE = 0.34
# A first box this near a side, in picture widths, is taken to be cut off by it.
TOUCHING = 0.02


class Sono:
    def __init__(self, **parameters: Any) -> None:
        self.settings = Settings(**parameters)

    def init(self, image: Image, box: Floats) -> None:
        settings = self.settings
        self.centre, size = box[:2] + box[2:] / 2, box[2:].copy()
        self.picture = Picture(image, Box(*box), settings.margins)
        image = self.picture.without_margins(image)
        self.hidden = _hidden_part(Box(*box), self.picture, settings.cut_aspect)
        self.appearance = Appearance(settings, self.picture, image, self.centre, size)
        self.surroundings = Surroundings(settings, self.picture, image, self.centre, size)
        self.search = WideSearch(settings, image, self.centre, size)
        self.stretch = Stretch(settings, image, self.centre, size)
        self.inside = Inside(image, self.centre, size)
        # A narrower picture holds too little anatomy to judge by, and has no room for a look-alike.
        self.has_surroundings = (
            settings.surroundings and self.picture.high[0] - self.picture.low[0] > 2 * size[0]
        )
        self.missed_frames = 0

    @property
    def size(self) -> Floats:
        return self.stretch.size

    @property
    def lost(self) -> bool:
        return self.missed_frames > self.settings.patience

    def update(self, image: Image) -> Prediction | None:
        self.picture.widen(image)
        image = self.picture.without_margins(image)
        nearby = self.appearance.locate(image, self.centre, self.size)
        match = self._find(image, nearby)
        if match:
            self.missed_frames = 0
            self.centre = match.centre
            self._learn(image)
        else:
            self.missed_frames += 1
            self._follow_tissue(image, nearby)
        if self.lost:
            return None
        first = self.stretch.first_size
        size = first * (self.size / first) ** self.settings.size_trust
        box = self.picture.cut(self.centre + self.hidden / 2, size + np.abs(self.hidden))
        return Prediction(box, min(max((match or nearby).score, 0.0), 1.0))

    def _find(self, image: Image, nearby: Match) -> Match | None:
        kept = not self.lost and self._shows_target(image, nearby, KEPT_SCORE)
        if kept and nearby.score >= self.settings.search_below:
            return nearby
        places = (
            list(self.search.candidates(image, self.centre, self.size)) if self.settings.wide_search else []
        )
        matches = [self.appearance.locate(image, place, self.size) for place in places]
        matches += [] if kept else [nearby]
        best, to_beat = None, 0.0
        if kept:
            best, to_beat = nearby, JUMP_MARGIN * nearby.score * self._support(image, nearby)
        for match in matches:
            if self._shows_target(image, match, FOUND_SCORE):
                support = self._support(image, match)
                if support >= self.settings.least_support and match.score * support > to_beat:
                    best, to_beat = match, match.score * support
        return best

    def _shows_target(self, image: Image, match: Match, least_score: float) -> bool:
        # A weak match inside the picture is mostly a changed look; at its edge, a target that is leaving.
        seen = self.picture.cut(match.centre, self.size)
        outside = 1 - seen.w * seen.h / float(self.size.prod())
        if match.score < max(least_score, KEPT_SCORE + OUTSIDE_COST * outside):
            return False
        if match.score >= CLEAR_SCORE:
            return True
        # As a target fades, the best match slips onto a neighbour, whose pattern may pass for its own.
        if self.has_surroundings and self.surroundings.objects(image, match.centre):
            return False
        return self.inside.presence(image, match.centre, self.size) >= self.settings.faded_below

    def _support(self, image: Image, match: Match) -> float:
        return self.surroundings.support(image, match.centre) if self.has_surroundings else 1.0

    def _follow_tissue(self, image: Image, nearby: Match) -> None:
        """Keeps the box where the unseen target belongs, ready for its return."""
        place = self.surroundings.locate(image, self.centre)
        if self.has_surroundings and place.score >= self.settings.least_support:
            self.centre = place.centre
        elif not self.lost:
            self.centre = nearby.centre

    def _learn(self, image: Image) -> None:
        self.stretch.measure(image, self.centre)
        self.appearance.learn(image, self.centre, self.size)
        self.search.learn(image, self.centre, self.size)
        self.inside.learn(image, self.centre, self.size)
        self.surroundings.learn(image, self.centre)


def _hidden_part(box: Box, picture: Picture, aspect: float) -> Floats:
    """How far (x, y) the target goes on beyond a side of the picture.

    Nerves and vessels are wider than high, so a narrow box at a side shows only part of one.
    """
    missing = min(max(aspect * box.h - box.w, 0), box.w)
    left, right = picture.low[0], picture.high[0]
    at_left = box.x - left < TOUCHING * (right - left)
    at_right = right - (box.x + box.w) < TOUCHING * (right - left)
    return np.array([missing * (int(at_right) - int(at_left)), 0.0])
