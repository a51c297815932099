"""Makes a tracker in this process, for scripts, tests and tuning. Only for code that you trust."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from trackers.contract import Answer, Image, Tracker
from trackers.running.child.loading import load_class, wrap_image
from trackers.running.discovery import find_tracker
from trackers.running.images import to_form
from trackers.running.weights import fetch_weights


class LocalTracker:
    """Takes any frame, and hands `tracker`, the plugin's own instance, a copy in the form it asked for."""

    def __init__(self, tracker: Tracker, form: str) -> None:
        self.tracker = tracker
        self._form = form

    def init(self, image: Image, box: ArrayLike) -> None:
        self.tracker.init(self._prepare(image), np.array(box, np.float64))

    def update(self, image: Image) -> Answer:
        return self.tracker.update(self._prepare(image))

    def _prepare(self, image: Image) -> Any:
        return wrap_image(to_form(image, self._form).copy(), self._form)


def make_tracker(id_or_path: str, preset: str = "", **parameters: object) -> LocalTracker:
    spec = find_tracker(id_or_path)
    spec.check_available()
    values = spec.resolve_parameters(parameters, preset)
    values |= fetch_weights(spec.weights, values)
    tracker_class = load_class(str(spec.path), spec.module, spec.class_name, spec.version, spec.bundled)
    return LocalTracker(tracker_class(**values), spec.image)
