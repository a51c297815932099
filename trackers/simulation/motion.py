"""The named ways in which probe and target move."""

import math
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

FPS = 20
SWEEP_FRAMES = 100
EPISODE_FRAMES = 120


class Pose(NamedTuple):
    """Probe and target in one frame. The defaults leave the tissue at rest."""

    slide: float = 0.0
    """The probe's move to the right, in picture widths."""
    pressure: float = 0.0
    """At 0.1, the picture holds a tenth more tissue from top to bottom."""
    rock: float = 0.0
    """How much more pressure the probe's right end has than its left."""
    drag: float = 0.0
    """How far deep tissue lags sideways behind the skin, as a share of its depth."""
    elevation: float = 0.0
    """The probe's move out of the picture's plane, in beam thicknesses."""
    gain: float = 0.0
    """Decibels."""
    swell: tuple[float, float] = (1.0, 1.0)
    """The target's own width and height, as factors."""
    turn: float = 0.0
    """The target's own rotation, clockwise in radians."""
    shadow: tuple[float, float] = (0.5, 0.0)
    """Where the probe has poor contact, in picture widths from the left, and the decibels lost there."""
    presence: float = 1.0
    """1 for a target in full view, 0 for one that has faded away."""


Motion: TypeAlias = Callable[[int], Pose]
"""The pose in each frame."""


def smooth(frames: int, rng: np.random.Generator) -> Motion:
    """A fraction of a pixel a frame, within the plane."""
    slide, pressure = _wander(rng, 160), _wander(rng, 130)
    return lambda frame: Pose(slide=0.02 * slide(frame), pressure=0.02 * pressure(frame))


def sweep(frames: int, rng: np.random.Generator) -> Motion:
    """Back and forth, across and along the limb. Poses repeat, so any drift is the tracker's own."""
    reach, press, rock, drag, swell = rng.choice([-1, 1], 5) * rng.uniform(0.7, 1, 5)

    def pose(frame: int) -> Pose:
        phase = 2 * math.pi * (frame % SWEEP_FRAMES) / SWEEP_FRAMES
        swing = math.sin(phase)
        return Pose(
            slide=0.2 * reach * swing,
            pressure=0.09 * press * math.sin(2 * phase),
            rock=0.1 * rock * swing,
            drag=0.1 * drag * swing,
            elevation=4 * swing,
            swell=(1 + 0.1 * swell * swing, 1 - 0.08 * swell * swing),
        )

    return pose


def freehand(frames: int, rng: np.random.Generator) -> Motion:
    """A searching hand: tremor, quick corrections, changing pressure, contact and gain."""
    turn, shadow_place, shadow_depth = _wander(rng, 110), _wander(rng, 120), _wander(rng, 80)
    slide, pressure, rock, drag, gain, width, height, dim = (_wander(rng, 90) for _ in range(8))
    along, tremor, jerk = _wander(rng, 170), _wander(rng, 9), _wander(rng, 70)
    return lambda frame: Pose(
        slide=0.16 * slide(frame) + 0.003 * tremor(frame) + 0.07 * math.tanh(9 * jerk(frame)),
        pressure=0.15 * pressure(frame),
        rock=0.2 * rock(frame),
        drag=0.16 * drag(frame),
        elevation=14 * along(frame),
        gain=3 * gain(frame),
        swell=(1 + 0.2 * width(frame), 1 + 0.16 * height(frame)),
        turn=0.4 * turn(frame),
        shadow=(0.5 + 0.3 * shadow_place(frame), 20 * shadow_depth(frame) ** 2),
        presence=1 - 0.35 * dim(frame) ** 2,
    )


def fade(frames: int, rng: np.random.Generator) -> Motion:
    """The target fades into the tissue, as under a tilted probe, and comes back somewhere else."""
    moving = sweep(frames, rng)
    return lambda frame: moving(frame)._replace(presence=1 - _away(frame, frames, 0.1))


def leave(frames: int, rng: np.random.Generator) -> Motion:
    """The probe slides until the target is out of the picture, waits, and slides back."""
    slide, pressure, along = (_wander(rng, 110) for _ in range(3))
    side = float(rng.choice([-1, 1]))

    def pose(frame: int) -> Pose:
        away = _away(frame, frames, 0.32)
        return Pose(
            slide=0.08 * slide(frame) * (1 - away) + 0.76 * side * away,
            pressure=0.06 * pressure(frame),
            elevation=3 * along(frame),
        )

    return pose


MOTIONS = {kind.__name__: kind for kind in (smooth, sweep, freehand, fade, leave)}


def with_pulse(motion: Motion, rng: np.random.Generator) -> Motion:
    """Adds a heartbeat to the target's size: a quick rise and a slow fall."""
    beats_per_frame = rng.uniform(60, 85) / 60 / FPS

    def pose(frame: int) -> Pose:
        phase = 2 * math.pi * beats_per_frame * frame
        factor = 1 + 0.04 * (math.sin(phase) + 0.35 * math.sin(2 * phase))
        resting = motion(frame)
        return resting._replace(swell=(resting.swell[0] * factor, resting.swell[1] * factor))

    return pose


def _wander(rng: np.random.Generator, period: float) -> Callable[[int], float]:
    """A smooth path within -1 and 1 that swings about once in `period` frames and does not repeat."""
    rates = 2 * np.pi / period * rng.uniform([0.6, 1.3], [1.0, 1.9])
    phases = rng.uniform(0, 2 * np.pi, 2)
    return lambda frame: float(np.sin(rates * frame + phases) @ (0.65, 0.35))


def _away(frame: int, frames: int, transition: float) -> float:
    """Goes from 0 to 1, stays there for the middle fifth of each episode, and returns."""
    episode = min(frames, EPISODE_FRAMES)
    from_middle = abs(frame % episode / episode - 0.5)
    share = min(max(1 - (from_middle - 0.1) / transition, 0), 1)
    return share * share * (3 - 2 * share)
