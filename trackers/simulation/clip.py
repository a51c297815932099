"""A simulated scan in memory."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TypeVar

import numpy as np

from trackers.contract import Image
from trackers.errors import InputError
from trackers.simulation.motion import FPS, MOTIONS, Motion, with_pulse
from trackers.simulation.phantom import make_phantom
from trackers.simulation.presets import PRESETS, Preset
from trackers.simulation.scanner import Scanner
from trackers.simulation.warp import Warp
from trackers.tracks.track import Label, Origin, Track

DEFAULT_SIZE = (480, 400)
MIN_SIDE, MAX_SIDE = 64, 2048
MAX_FRAMES = 1_000_000
# Between this share of the target and none of it, people would disagree, so those frames get no label.
VISIBLE_SHARE = 0.6

Choice = TypeVar("Choice")


class Clip:
    """Gray frames, made when asked for and in any order, and their exact truth. Iterable many times."""

    fps = FPS

    def __init__(
        self,
        preset: str | Preset = "median",
        motion: str | Motion = "freehand",
        frames: int = 100,
        seed: int = 0,
        size: tuple[int, int] = DEFAULT_SIZE,
    ) -> None:
        check_settings(frames, seed, size)
        if isinstance(preset, str):
            preset = look_up("preset", PRESETS, preset)
        # Separate streams, so that a seed gives the same patient under every motion.
        anatomy, scatterers, hand, heart = np.random.default_rng(seed).spawn(4)
        if isinstance(motion, str):
            motion = look_up("motion", MOTIONS, motion)(frames, hand)
        self.motion = with_pulse(motion, heart) if preset.is_artery else motion
        self.structure = preset.structure
        self.size = size
        self.phantom = make_phantom(preset, size, anatomy)
        self.mm_per_px = (self.phantom.mm_per_px, self.phantom.mm_per_px)
        self._frames = range(frames)
        self._warp = Warp(self.phantom, size)
        self._scanner = Scanner(self.phantom, size, preset.attenuation, scatterers)

    def __len__(self) -> int:
        return len(self._frames)

    def __iter__(self) -> Iterator[Image]:
        return (self[frame] for frame in self._frames)

    def __getitem__(self, index: int) -> Image:
        frame = self._frames[index]
        pose = self.motion(frame)
        return self._scanner.picture(frame, pose, *self._warp.tissue_coordinates(pose))

    @cached_property
    def truth(self) -> Track:
        """The box around the target's outline, cut to the picture."""
        track = Track.unlabelled(len(self))
        for frame in self._frames:
            pose = self.motion(frame)
            # Boxes are measured from the corner of the first pixel, not from its middle.
            outline = self._warp.outline(pose) + 0.5
            corners = np.array([outline.min(axis=1), outline.max(axis=1)])
            low, high = np.clip(corners, 0, self.size)
            share = pose.presence * np.prod((high - low) / (corners[1] - corners[0]))
            if share >= VISIBLE_SHARE:
                track.boxes[frame] = *low, *(high - low)
                track.labels[frame] = Label.VISIBLE
            elif share == 0:
                track.labels[frame] = Label.ABSENT
        track.origins[track.labels != Label.UNLABELLED] = Origin.IMPORTED
        return track


def check_settings(frames: int, seed: int, size: tuple[int, int]) -> None:
    if not 1 <= frames <= MAX_FRAMES:
        raise InputError(f"frames must be from 1 to {MAX_FRAMES:,}, not {frames}")
    if seed < 0:
        raise InputError(f"the seed must be 0 or more, not {seed}")
    width, height = size
    if not MIN_SIDE <= height <= width <= MAX_SIDE:
        raise InputError(
            f"the size must have sides from {MIN_SIDE} to {MAX_SIDE} and be at least as wide as it is high, "
            f"not {width}x{height}"
        )


def look_up(kind: str, choices: Mapping[str, Choice], name: str) -> Choice:
    if name not in choices:
        raise InputError(f"there is no {kind} {name!r}; choose from {', '.join(choices)}")
    return choices[name]
