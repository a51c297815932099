"""One simulated patient: tissue, a target, and structures that could be taken for it."""

from dataclasses import dataclass

import numpy as np

from trackers.simulation.presets import Preset
from trackers.simulation.structures import Shape, paint_nerve, paint_vessel
from trackers.simulation.texture import Field
from trackers.simulation.tissue import Tissue

# The tissue is larger than the picture, so the probe can slide off the target, and press.
WIDTH_IN_PICTURES = 2.3
DEPTH_IN_PICTURES = 1.25


@dataclass(frozen=True, eq=False)
class Phantom:
    """Maps as `Tissue.paint` gives them, on a grid of the picture's pixel size."""

    with_target: Field
    without_target: Field
    target: Shape
    look_alikes: tuple[Shape, ...]
    mm_per_px: float


def make_phantom(preset: Preset, size: tuple[int, int], rng: np.random.Generator) -> Phantom:
    width, height = size
    mm = height / preset.field_depth
    grid = round(height * DEPTH_IN_PICTURES), round(width * WIDTH_IN_PICTURES)
    centre = (
        grid[1] / 2 + rng.uniform(-0.06, 0.06) * width,
        preset.target_depth * mm * rng.uniform(0.92, 1.08),
    )
    layers = Tissue(preset, grid, centre, mm, rng)
    tissue = layers.paint()
    wide, tall = preset.target_size[0] * mm, preset.target_size[1] * mm

    def paint(into: Field, shape: Shape) -> None:
        if preset.is_artery:
            paint_vessel(into, shape, preset.target_echo, 12, rng)
        else:
            paint_nerve(into, shape, preset.target_echo, preset.fascicle_radius * mm, rng)

    side = rng.choice([-1, 1])
    look_alikes = []
    for _ in range(preset.look_alikes):
        x = centre[0] + side * rng.uniform(1.55, 1.9) * wide
        y = float(layers.plane[round(x)]) + rng.uniform(-0.5, 0.5) * tall
        scale = rng.uniform(0.65, 0.9)
        look_alikes.append(Shape.random((x, y), (scale * wide, scale * tall), preset.irregularity, rng))
        paint(tissue, look_alikes[-1])
        side = -side
    if preset.is_artery:
        beside = centre[0] + side * 1.55 * wide, centre[1] - 0.65 * tall
        paint_vessel(tissue, Shape.random(beside, (1.45 * wide, 0.75 * tall), 0.07, rng), 0.2, 5, rng)
    else:
        beside = centre[0] + side * 0.95 * wide, centre[1] + 0.9 * tall
        paint_vessel(tissue, Shape.random(beside, (0.36 * wide, 0.3 * wide), 0.03, rng), 0.25, 5, rng)

    target = Shape.random(centre, (wide, tall), preset.irregularity, rng)
    with_target = tissue.copy()
    paint(with_target, target)
    return Phantom(with_target, tissue, target, tuple(look_alikes), 1 / mm)
