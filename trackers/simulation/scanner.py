"""Turns tissue into a B-mode picture."""

import math

import cv2
import numpy as np

from trackers.contract import Image
from trackers.simulation.motion import Pose
from trackers.simulation.phantom import Phantom
from trackers.simulation.texture import Field, as_field, mix, ridge
from trackers.simulation.tissue import ABSORPTION, SECTIONS

# The point-spread function's standard deviations, in 400ths of the picture's height.
AXIAL_BLUR, LATERAL_BLUR_AT_FOCUS, LATERAL_BLUR_GROWTH = 0.7, 1.8, 3.5
FOCAL_ZONES = 10
# Scanners average several looks and filter the result; this share of the power stands for that.
DESPECKLED_SHARE = 0.58
NOISE_AMPLITUDE = 0.33
# The beam's side lobes spread this share of the power widely, which is why no vessel is quite black.
SIDE_LOBE_SHARE = 0.02
BLACK_DB, WHITE_DB = -13.0, 26.0
GAMMA = 1.6
BEAMS_PER_SECTION = 4
# Each slice of scatterers, and each frame's noise, is a window at its own offset into one random field.
OFFSETS = 128
# Shadows and side lobes are smooth, so they are computed in cells of this many pixels a side.
COARSE_CELL = 4
CONTACT_SHADOW_REACH = 0.13


class Scanner:
    """Holds one scan's scatterers. A frame depends only on its arguments, not on earlier frames."""

    def __init__(
        self, phantom: Phantom, size: tuple[int, int], attenuation: float, rng: np.random.Generator
    ) -> None:
        self._phantom, self._size = phantom, size
        self._seed = int(rng.integers(2**63))
        height = size[1]
        grain = max(height / 400, 0.75)
        rows, columns = phantom.with_target.shape[:2]
        # Smoothing keeps the scatterers' power the same at every sub-pixel position.
        scatterers = cv2.GaussianBlur(
            rng.standard_normal((rows + OFFSETS, columns + OFFSETS), np.float32), (0, 0), 0.7 * grain
        )
        self._scatterers = as_field(scatterers / scatterers.std())

        focus = phantom.target.centre[1] / height
        self._axial = _gaussian(AXIAL_BLUR * grain)
        self._zones = []
        for zone in range(FOCAL_ZONES):
            off_focus = (zone + 0.5) / FOCAL_ZONES - focus
            growth = LATERAL_BLUR_GROWTH * max(off_focus, -0.2 * off_focus)
            lateral = _gaussian((LATERAL_BLUR_AT_FOCUS + growth) * grain)
            spread = cv2.sepFilter2D(self._scatterers[:OFFSETS], -1, lateral, self._axial)
            band = slice(zone * height // FOCAL_ZONES, (zone + 1) * height // FOCAL_ZONES)
            self._zones.append((band, lateral, 1 / (2 * float(spread.var()))))

        self._depth_loss = as_field(np.linspace(0, attenuation, height // COARSE_CELL))[:, None]
        noise = rng.exponential(NOISE_AMPLITUDE**2, (height + OFFSETS, size[0] + OFFSETS))
        self._noise = as_field(cv2.GaussianBlur(as_field(noise), (0, 0), 1.2 * grain, sigmaY=0.5 * grain))
        self._grays = np.round(255 * np.linspace(0, 1, 256) ** GAMMA).astype(np.uint8)

    def picture(self, frame: int, pose: Pose, u: Field, v: Field) -> Image:
        """`u` and `v` are the tissue coordinates of each pixel."""
        tissue = _sample(self._phantom.with_target, u, v)
        if pose.presence < 1:
            self._fade_target(tissue, pose.presence, u, v)
        echo = as_field(cv2.transform(tissue, _section_weights(pose.elevation)))
        power = self._power(echo, pose.elevation, u, v)
        power += cv2.resize(SIDE_LOBE_SHARE * cv2.GaussianBlur(self._coarse(power), (25, 9), 0), self._size)
        power *= self._transmission(self._coarse(tissue)[..., ABSORPTION], pose)
        power += self._window(self._noise, power.shape, 2, frame)
        return self._compress(power, pose.gain)

    def _fade_target(self, tissue: Field, presence: float, u: Field, v: Field) -> None:
        low, high = self._phantom.target.patch_corners()
        across, down = cv2.inRange(u, low[0] - 1, high[0] + 1), cv2.inRange(v, low[1] - 1, high[1] + 1)
        x, y, width, height = cv2.boundingRect(cv2.bitwise_and(across, down))
        if not width:
            return
        area = np.s_[y : y + height, x : x + width]
        full, bare = tissue[area], _sample(self._phantom.without_target, u[area], v[area])
        # Echoes are mixed in decibels, so that the target fades evenly to the eye. Absorption already is.
        faded = np.exp(mix(np.log(np.maximum(bare, 1e-6)), np.log(np.maximum(full, 1e-6)), presence))
        faded[..., ABSORPTION] = mix(bare[..., ABSORPTION], full[..., ABSORPTION], presence)
        tissue[area] = faded

    def _power(self, echo: Field, elevation: float, u: Field, v: Field) -> Field:
        """The squared envelope of the scatterers' echoes under the point-spread function."""
        real, imaginary = (
            cv2.sepFilter2D(echo * _sample(self._slice(part, elevation), u, v), -1, _UNIT, self._axial)
            for part in (0, 1)
        )
        power = as_field(cv2.sepFilter2D(echo * echo, -1, _UNIT, self._axial))
        for band, lateral, scale in self._zones:
            a, b, mean = (cv2.filter2D(field[band], -1, lateral.T) for field in (real, imaginary, power))
            speckle = cv2.addWeighted(a * a, scale, b * b, scale, 0)
            power[band] = cv2.addWeighted(speckle, 1 - DESPECKLED_SHARE, mean, DESPECKLED_SHARE, 0)
        return power

    def _slice(self, part: int, elevation: float) -> Field:
        """The scatterers within the beam: a blend of the two nearest slices, at constant power."""
        nearest = math.floor(elevation)
        angle = (elevation - nearest) * math.pi / 2
        shape = self._phantom.with_target.shape
        near, far = (self._window(self._scatterers, shape, part, nearest + step) for step in (0, 1))
        return as_field(cv2.addWeighted(near, math.cos(angle), far, math.sin(angle), 0))

    def _window(self, field: Field, shape: tuple[int, ...], stream: int, index: int) -> Field:
        row, column = np.random.default_rng([self._seed, stream, index % 2**32]).integers(OFFSETS, size=2)
        return field[row : row + shape[0], column : column + shape[1]]

    def _coarse(self, field: Field) -> Field:
        return as_field(cv2.resize(field, (self._size[0] // COARSE_CELL, self._size[1] // COARSE_CELL)))

    def _transmission(self, absorption: Field, pose: Pose) -> Field:
        """The share of power that comes back from each pixel, after everything above it."""
        cell_mm = self._phantom.mm_per_px * self._size[1] / len(absorption)
        loss = np.cumsum(absorption, axis=0) * cell_mm + self._depth_loss
        place, depth = pose.shadow
        loss += depth * ridge((np.linspace(0, 1, loss.shape[1]) - place) / CONTACT_SHADOW_REACH)
        share = np.exp(as_field(np.minimum(loss, 60) * (-math.log(10) / 10)))
        return as_field(cv2.resize(cv2.blur(share, (3, 1)), self._size))

    def _compress(self, power: Field, gain: float) -> Image:
        per_db = 255 / (WHITE_DB - BLACK_DB)
        level = cv2.log(cv2.max(power, 10 ** ((BLACK_DB - gain) / 10)))
        linear = cv2.convertScaleAbs(level, alpha=per_db * 10 / math.log(10), beta=per_db * (gain - BLACK_DB))
        return np.asarray(cv2.LUT(linear, self._grays), np.uint8)


_UNIT = np.ones(1, np.float32)


def _gaussian(sigma: float) -> Field:
    return as_field(cv2.getGaussianKernel(2 * math.ceil(2.5 * sigma) + 1, sigma))


def _sample(field: Field, u: Field, v: Field) -> Field:
    return as_field(cv2.remap(field, u, v, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT))


def _section_weights(elevation: float) -> Field:
    position = elevation / BEAMS_PER_SECTION
    nearest = math.floor(position)
    weights = np.zeros((1, SECTIONS + 1), np.float32)
    weights[0, nearest % SECTIONS] = 1 - (position - nearest)
    weights[0, (nearest + 1) % SECTIONS] = position - nearest
    return weights
