"""Paints nerves and vessels into tissue."""

from dataclasses import dataclass

import numpy as np

from trackers.contract import Floats
from trackers.simulation.texture import Field, as_field, clouds, mix, ramp, ridge
from trackers.simulation.tissue import ABSORPTION, SECTIONS

# Enough that a box around the points is, to one part in 50,000, the box around the curve.
OUTLINE_POINTS = 720
PATCH_RADII = 2.4
# Blood absorbs less than the tissue that the depth gain is set for, so what lies behind it is brighter.
BLOOD_ABSORPTION = -0.6


@dataclass(frozen=True)
class Shape:
    """An ellipse, dented by a few harmonics of the angle. Lengths are in pixels."""

    centre: tuple[float, float]
    radii: tuple[float, float]
    dents: tuple[tuple[int, float, float], ...]

    @classmethod
    def random(
        cls,
        centre: tuple[float, float],
        size: tuple[float, float],
        irregularity: float,
        rng: np.random.Generator,
    ) -> "Shape":
        radii = size[0] / 2 * rng.uniform(0.9, 1.1), size[1] / 2 * rng.uniform(0.9, 1.1)
        dents = tuple(
            (order, irregularity * share, rng.uniform(0, 2 * np.pi))
            for order, share in ((2, 0.8), (3, 1.0), (5, 0.4))
        )
        return cls(centre, radii, dents)

    def outline(self) -> Floats:
        """(2, points): x and y."""
        angle = np.linspace(0, 2 * np.pi, OUTLINE_POINTS, endpoint=False)
        unit = self._reach(angle) * np.array([np.cos(angle), np.sin(angle)])
        return np.asarray(np.array(self.centre)[:, None] + np.array(self.radii)[:, None] * unit)

    def patch_corners(self) -> tuple[Floats, Floats]:
        """The least and greatest x and y that painting the shape may change."""
        reach = PATCH_RADII * np.array(self.radii)
        return np.floor(self.centre - reach), np.ceil(self.centre + reach)

    def patch(self, tissue: Field) -> tuple[Field, Field, Field, Field]:
        """A view of the tissue around the shape; in it x, y and the radius, which is 1 on the outline."""
        low, high = np.clip(self.patch_corners(), 0, tissue.shape[1::-1]).astype(int)
        columns, rows = np.arange(low[0], high[0]), np.arange(low[1], high[1])
        x, y = (columns - self.centre[0]) / self.radii[0], (rows[:, None] - self.centre[1]) / self.radii[1]
        radius = np.hypot(x, y) / self._reach(np.arctan2(y, x))
        view = tissue[low[1] : high[1], low[0] : high[0]]
        return view, as_field(x), as_field(y), as_field(radius)

    def _reach(self, angle: Floats) -> Floats:
        return np.asarray(
            1 + sum(depth * np.cos(order * angle + phase) for order, depth, phase in self.dents)
        )


def paint_nerve(tissue: Field, shape: Shape, echo: float, fascicle: float, rng: np.random.Generator) -> None:
    """A honeycomb: dark fascicles of radius `fascicle`, parted by bright walls, in a bright sheath."""
    view, x, y, radius = shape.patch(tissue)
    wide, tall = shape.radii
    inside = ramp((1 - radius) * 7)
    sheath = ridge((radius - 0.92) / 0.15) * _facing(x, y)
    core = ramp((0.86 - radius) * 6)
    centres = _scatter(shape, 1.9 * fascicle, rng)
    darkness = as_field(rng.uniform(0.5, 0.9, len(centres)))
    for section in range(SECTIONS):
        # Fascicles wander along the nerve.
        at_x, at_y = as_field(centres + rng.normal(0, 0.45 * fascicle, centres.shape)).T[..., None, None]
        distances = np.hypot((x * wide - at_x) / 1.2, (y * tall - at_y) * 1.15) / fascicle
        nearest, second = np.partition(distances, 1, axis=0)[:2]
        cell = np.clip(np.minimum(second - nearest - 0.1, 1.25 - nearest) * 2.6, 0, 1)
        dark = cell * core * darkness[distances.argmin(axis=0)]
        patchy = np.exp(0.5 * clouds(rng, radius.shape, wide / 3.5, tall / 5))
        nerve = echo * patchy * (0.8 * (1 - dark) + 0.9 * sheath)
        view[..., section] = mix(_embed(view[..., section], x, y, rng), nerve, inside)


def paint_vessel(tissue: Field, shape: Shape, echo: float, wall: float, rng: np.random.Generator) -> None:
    """The shape is the lumen. The wall around it shines where it faces the probe, and shades where not."""
    view, x, y, radius = shape.patch(tissue)
    wide, tall = shape.radii
    lumen = ramp((1 - radius) * 12)
    facing = _facing(x, y)
    coat = ridge((radius - 1.14) / 0.13) * facing**2
    for section in range(SECTIONS):
        shine = wall * coat * np.exp(0.35 * clouds(rng, radius.shape, wide / 3, tall / 10))
        view[..., section] = mix(_embed(view[..., section], x / 1.2, y / 1.2, rng) + shine, echo, lumen)
    edge = ridge((radius - 1.05) / 0.15) * (1 - facing) ** 4
    view[..., ABSORPTION] += BLOOD_ABSORPTION * lumen + 0.8 * wall * edge


def _embed(echo: Field, x: Field, y: Field, rng: np.random.Generator) -> Field:
    """Adds the streaky fat that fills the corners between a structure and the muscles around it."""
    height, width = echo.shape
    lens = 1 - (x / 2) ** 2 - np.abs(y) / 1.25 + 0.1 * clouds(rng, echo.shape, width / 8, height / 14)
    fat = 2.2 * np.exp(0.5 * clouds(rng, echo.shape, width / 9, height / 32))
    # The fat stays out of vessels that are already there.
    return mix(echo, fat, 0.7 * ramp(lens * 3.5) * ramp((echo - 0.45) * 3))


def _facing(x: Field, y: Field) -> Field:
    """Near 1 at the top and bottom of a shape, and low at its sides."""
    return as_field(0.2 + 0.8 * y * y / (x * x + y * y + 1e-6))


def _scatter(shape: Shape, spacing: float, rng: np.random.Generator) -> Floats:
    """Points that fill the shape, none nearer to another than `spacing`, as offsets from its centre."""
    kept = np.empty((0, 2))
    for point in rng.uniform(-0.8, 0.8, (300, 2)):
        offset = point * shape.radii
        if np.hypot(*point) < 0.8 and (np.hypot(*(kept - offset).T) > spacing).all():
            kept = np.vstack([kept, offset])
    return kept
