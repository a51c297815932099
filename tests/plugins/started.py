"""Trackers that have seen a first frame, for tests that look inside them."""

from functools import cache

import numpy as np

from tests.plugins.scenes import BOX, texture, view
from trackers.running.local import make_tracker

_texture = cache(texture)


def frame(shift=(0, 0), zoom=1, seed=0):
    return view(_texture(seed), np.array(shift), (zoom, zoom))


def started(tracker_id, **parameters):
    """The plugin's own instance."""
    tracker = make_tracker(tracker_id, **parameters).tracker
    tracker.init(frame(), BOX.copy())
    return tracker


def sample_of(tracker, image):
    return tracker.sampler.look(image, tracker.target).sample(tracker.target.centre, tracker.target.scale)
