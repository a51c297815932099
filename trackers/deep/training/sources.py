"""Footage for training from scratch: simulated scans, and single pictures."""

from itertools import cycle
from pathlib import Path

import cv2
import numpy as np
from scipy.ndimage import minimum_filter

from trackers.contract import Floats, Image
from trackers.deep.training.footage import Footage
from trackers.errors import InputError
from trackers.formats.files import IMAGE_SUFFIXES, visible_children
from trackers.simulation.clip import Clip
from trackers.simulation.presets import PRESETS

SIMULATED_SIZE = (360, 300)
SIMULATED_FRAMES = np.arange(0, 48, 6)
# Seeds below this are left to validation and to `ustrack simulate`'s users.
FIRST_SEED = 2**32
MOST_STILLS = 2000
TARGETS_IN_A_STILL = 12


def simulated_footage(scans: int, seed: int) -> list[Footage]:
    random = np.random.default_rng(seed)
    footage = []
    for _, preset, motion in zip(range(scans), cycle(PRESETS), cycle(["freehand", "sweep"])):
        patient = int(random.integers(FIRST_SEED, 2 * FIRST_SEED))
        clip = Clip(preset, motion, int(SIMULATED_FRAMES[-1]) + 1, patient, SIMULATED_SIZE)
        numbers = SIMULATED_FRAMES[clip.truth.visible[SIMULATED_FRAMES]]
        footage.append(Footage([clip[number] for number in numbers], clip.truth.boxes[numbers], numbers))
    return footage


def still_footage(folder: Path, seed: int) -> list[Footage]:
    """A picture needs no labels: any patch of tissue is a target, once it is deformed in a known way."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder")
    paths = [path for path in visible_children(folder) if path.suffix.lower() in IMAGE_SUFFIXES]
    if not 0 < len(paths) <= MOST_STILLS:
        raise InputError(f"{folder} has {len(paths):,} pictures; give a folder with 1 to {MOST_STILLS:,}")
    random = np.random.default_rng(seed)
    footage = []
    for path in paths:
        decoded = cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)
        if decoded is None:
            raise InputError(f"{path} cannot be read as a picture")
        image = np.asarray(decoded, np.uint8)
        footage += [Footage([image], box[None], np.zeros(1, int)) for box in _boxes_on_tissue(image, random)]
    return footage


def _boxes_on_tissue(image: Image, random: np.random.Generator) -> Floats:
    """Mostly where there is detail and no black nearby, which leaves out margins and deep shadow."""
    cells = 32
    coarse = cv2.resize(image, (cells, cells), interpolation=cv2.INTER_AREA).astype(np.float64)
    darkest = minimum_filter(coarse, 7, mode="constant").clip(max=20)
    detail = (darkest * cv2.blur(np.abs(cv2.Laplacian(coarse, cv2.CV_64F)), (3, 3))).ravel() + 1e-9
    rows, columns = np.divmod(random.choice(cells**2, TARGETS_IN_A_STILL, p=detail / detail.sum()), cells)
    centres = (np.column_stack([columns, rows]) + 0.5) * image.shape[::-1] / cells
    sides = min(image.shape) * random.uniform(0.1, 0.33, (TARGETS_IN_A_STILL, 1))
    sizes = sides * random.uniform(1, 1.35, (TARGETS_IN_A_STILL, 1)) ** np.array([1, -1])
    return np.column_stack([centres - sizes / 2, sizes])
