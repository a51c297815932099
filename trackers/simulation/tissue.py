"""Paints the background: skin, fat, muscles parted by fascia, and bone."""

import cv2
import numpy as np

from trackers.simulation.presets import Preset
from trackers.simulation.texture import Field, as_field, clouds, mix, ramp, ridge, wobble

SECTIONS = 3
"""Cross-sections with different fibres; a probe that moves along the limb fades from one to the next."""

ABSORPTION = SECTIONS
"""The channel after the sections' echoes: decibels lost per millimetre, beyond what soft tissue loses."""

BONE_ABSORPTION = 5.0


class Tissue:
    """One patient's layers. The middle fascia passes through `centre`, as nerves and vessels lie in one."""

    def __init__(
        self,
        preset: Preset,
        shape: tuple[int, int],
        centre: tuple[float, float],
        px_per_mm: float,
        rng: np.random.Generator,
    ) -> None:
        self._preset, self._shape, self._rng, self._mm = preset, shape, rng, px_per_mm
        # A deeper field is scanned at a lower frequency, so visible detail scales with the picture.
        self._depth = preset.field_depth * px_per_mm
        self._grain = self._depth / 400
        self._x = np.arange(shape[1], dtype=np.float32)
        self._y = np.arange(shape[0], dtype=np.float32)[:, None]

        self._skin = 1.2 * px_per_mm + self._curve(0.6, 60)
        self._fat = preset.fat_depth * px_per_mm * rng.uniform(0.85, 1.2) + self._curve(6, 190)
        self._fat = np.maximum(self._fat, self._skin + 8 * self._grain)
        bend = self._curve(26, 170) + self._curve(4, 55)
        self.plane = as_field(
            np.maximum(centre[1] + bend - bend[round(centre[0])], self._fat + 0.05 * self._depth)
        )
        self._floor = self.plane + 0.24 * self._depth + self._curve(22, 150) + self._curve(3, 45)
        side = rng.choice([-1, 1])
        # Oblique septa leave the middle fascia beside the target, and cut the layers into muscle bellies.
        rising = self._septum(centre[0], side)
        falling = self._septum(centre[0], -side)
        self._upper = as_field(mix(self.plane, self._fat, rising))
        self._lower = as_field(mix(self.plane, self._floor, falling))
        self._bone_y = max(rng.uniform(0.7, 0.8) * self._depth, centre[1] + 0.2 * self._depth)
        self._bone_x = centre[0] + side * rng.uniform(0.2, 0.42) * self._depth

    def paint(self) -> Field:
        """(height, width, SECTIONS + 1): the echo amplitude of each section, then the absorption."""
        y, grain = self._y, self._grain
        in_fat = ramp((self._fat - y) / (2 * grain))
        level, flow = self._bellies()
        level = mix(level, 1.3, in_fat) * np.exp(0.24 * self._clouds(60, 26) + 0.17 * self._clouds(19, 5))
        flow = mix(flow, y - 0.6 * self._fat + 3 * grain * self._clouds(70, 30), in_fat)

        fixed = level + self._fasciae()
        in_skin = ramp((self._skin - y) / (4 * grain))
        fixed = mix(fixed, 3.2 + 9 * ridge((y - 2 * grain) / (3 * grain)), in_skin)
        surface, in_bone = self._bone()
        fixed = mix(fixed, 0.4, in_bone) + surface
        fibrous = (1 - in_skin) * (1 - in_bone) * np.sqrt(level)
        columns = as_field(np.broadcast_to(self._x, self._shape))
        sections = []
        for _ in range(SECTIONS):
            fibres = cv2.remap(
                self._fibres(), columns, as_field(flow), cv2.INTER_LINEAR, None, cv2.BORDER_WRAP
            )
            sections.append(as_field(fixed + fibrous * fibres))
        return as_field(cv2.merge([*sections, as_field(BONE_ABSORPTION * in_bone)]))

    def _curve(self, height: float, feature: float) -> Field:
        return height * self._grain * wobble(self._rng, self._shape[1], feature * self._grain)

    def _clouds(self, across: float, down: float) -> Field:
        return clouds(self._rng, self._shape, across * self._grain, down * self._grain)

    def _septum(self, start: float, side: int) -> Field:
        """Rises from 0 at `start` to 1, on one side of it."""
        run = np.maximum(side * (self._x - start), 0) / (self._rng.uniform(0.3, 0.55) * self._depth)
        return as_field(1 - np.exp(-(run**1.6)))

    def _bellies(self) -> tuple[Field, Field]:
        """Each muscle's own brightness, and a depth coordinate that is constant along its fibres."""
        level, flow = np.ones(self._shape, np.float32), np.zeros(self._shape, np.float32)
        for roof in (self._fat, self._upper, self.plane, self._lower, self._floor):
            below = self._y > roof
            np.copyto(level, self._preset.muscle_echo * self._rng.uniform(0.65, 1.5), where=below)
            np.copyto(flow, self._y - (0.7 * roof + self._rng.uniform(-0.2, 0.2) * self._x), where=below)
        return level, flow + 2.2 * self._grain * self._clouds(26, 20)

    def _fibres(self) -> Field:
        """Short flecks, and fewer long strands, all running across the picture."""
        flecks = np.maximum(self._clouds(14, 2.9) + 0.45 * self._clouds(47, 23) - 0.9, 0)
        strands = ridge(np.sin(self._y / (4.5 * self._grain) + 1.1 * self._clouds(110, 26)) / 0.5)
        strands *= np.maximum(self._clouds(55, 9) + 0.3 * self._clouds(9, 9) - 0.5, 0)
        return as_field(flecks * (0.9 + 1.1 * flecks) + 5.5 * strands)

    def _fasciae(self) -> Field:
        """Sheets of a few leaves in loose tissue. They are mirrors, so a steep one is dim."""
        echo = np.zeros(self._shape, np.float32)
        loose = np.exp(0.55 * self._clouds(13, 3.5))
        sheets = ((self._fat, 10), (self._upper, 6), (self.plane, 6), (self._lower, 6), (self._floor, 8))
        for sheet, strength in sheets:
            margin = 30 * self._grain
            rows = slice(max(int(sheet.min() - margin), 0), int(sheet.max() + margin))
            away = (self._y[rows] - sheet) / self._grain
            facing = 1 / (1 + 3 * np.gradient(sheet) ** 2)
            layer = 1.5 * loose[rows] * ridge(away / (11 * np.exp(0.3 * self._wobble(70))))
            for offset, share in ((0, 1), (5, 0.5), (-5, 0.3)):
                shine = strength * share * facing * np.exp(0.55 * self._wobble(42) + 0.25 * self._wobble(11))
                leaf = away - offset * (1 + 0.5 * self._wobble(60)) - 0.5 * self._wobble(16)
                layer = np.maximum(layer, shine * ridge(leaf / (3 + 0.5 * self._wobble(30))))
            echo[rows] = np.maximum(echo[rows], layer)
        return echo

    def _wobble(self, feature: float) -> Field:
        return wobble(self._rng, self._shape[1], feature * self._grain)

    def _bone(self) -> tuple[Field, Field]:
        """The echo of its surface, and its inside."""
        across = (self._x - self._bone_x) / (self._rng.uniform(0.17, 0.26) * self._depth)
        top = self._bone_y + 0.045 * self._depth * (across**2 + across**4)
        top += self._curve(7, 90) + self._curve(1, 22)
        under = as_field((self._y - top) / self._grain)
        shine = 22 * ridge(across / 1.15) * np.exp(0.25 * self._wobble(18))
        surface = (
            shine * (ridge(under / 5.5) + 0.25 * ridge((under - 5) / 15)) * np.exp(0.3 * self._clouds(15, 3))
        )
        return as_field(surface), ramp(under / 16 - 0.6) * ramp((0.95 - np.abs(across)) * 2)
