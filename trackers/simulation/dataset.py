"""Writes simulated scans as a dataset on disk."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import av
import numpy as np
from av.video.reformatter import ColorRange

from trackers.contract import Image
from trackers.cores import usable_cores
from trackers.errors import InputError
from trackers.formats.dataset import write_index, write_truth
from trackers.simulation.clip import DEFAULT_SIZE, Clip, check_settings, look_up
from trackers.simulation.motion import MOTIONS
from trackers.simulation.presets import PRESETS

MAX_PATIENTS = 10_000
MOST_THREADS, FRAMES_AT_ONCE = 4, 16


class Recording(NamedTuple):
    """One scan to simulate."""

    patient: str
    preset: str
    motion: str
    frames: int
    seed: int

    @property
    def sequence(self) -> str:
        return f"{self.patient}-{self.preset}-{self.motion}"


def write_dataset(
    root: Path,
    presets: Sequence[str],
    patients: int,
    frames: int,
    seed: int,
    motions: Sequence[str] = ("freehand",),
    size: tuple[int, int] = DEFAULT_SIZE,
    on_frame: Callable[[], object] = lambda: None,
) -> None:
    """A scan of each patient for each preset and motion."""
    write_recordings(root, plan_recordings(presets, patients, frames, seed, motions), size, on_frame)


def plan_recordings(
    presets: Sequence[str], patients: int, frames: int, seed: int, motions: Sequence[str]
) -> list[Recording]:
    check_settings(frames, seed, DEFAULT_SIZE)
    if not 1 <= patients <= MAX_PATIENTS:
        raise InputError(f"patients must be from 1 to {MAX_PATIENTS:,}, not {patients}")
    recordings = []
    for patient, preset, motion in product(range(patients), dict.fromkeys(presets), dict.fromkeys(motions)):
        look_up("preset", PRESETS, preset)
        look_up("motion", MOTIONS, motion)
        # Datasets of different seeds share no anatomy and no patient's name, so one can test the other.
        anatomy = int(np.random.default_rng([seed, patient, *preset.encode()]).integers(2**63))
        recordings.append(Recording(f"sim{seed}-{patient + 1:02}", preset, motion, frames, anatomy))
    return recordings


def write_recordings(
    root: Path,
    recordings: Sequence[Recording],
    size: tuple[int, int] = DEFAULT_SIZE,
    on_frame: Callable[[], object] = lambda: None,
) -> None:
    """Overwrites nothing, and leaves no scan behind if it fails or is interrupted."""
    names = [*(recording.sequence for recording in recordings), "scans.csv"]
    for name in names:
        if (root / name).exists():
            raise InputError(f"{root / name} already exists; choose another folder")
    root.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".simulating-", dir=root) as temporary:
        staging = Path(temporary)
        write_index(staging, [_write_scan(staging, recording, size, on_frame) for recording in recordings])
        for name in names:
            (staging / name).rename(root / name)


def _write_scan(
    root: Path, recording: Recording, size: tuple[int, int], on_frame: Callable[[], object]
) -> dict[str, object]:
    """Returns the scan's row of the index."""
    clip = Clip(recording.preset, recording.motion, recording.frames, recording.seed, size)
    folder = root / recording.sequence
    folder.mkdir()
    write_truth(folder, clip.truth)
    with av.open(folder / "video.mp4", "w") as container:
        # A quantiser of 0 makes H.264 lossless.
        stream = container.add_stream("libx264", clip.fps, options={"qp": "0", "preset": "ultrafast"})
        stream.codec_context.width, stream.codec_context.height = size
        stream.codec_context.pix_fmt = "gray"
        stream.codec_context.color_range = ColorRange.JPEG
        for image in _frames_in_parallel(clip):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(image, "gray")))
            on_frame()
        container.mux(stream.encode())
    return {
        "sequence": recording.sequence,
        "patient": recording.patient,
        "structure": clip.structure,
        "scanner": "simulator",
        "tags": ("simulated", recording.motion),
        "mm_per_px_x": clip.mm_per_px[0],
        "mm_per_px_y": clip.mm_per_px[1],
    }


def _frames_in_parallel(clip: Clip) -> Iterator[Image]:
    """No frame depends on another. A batch at a time, so that memory does not grow with the clip."""
    numbers = range(len(clip))
    with ThreadPoolExecutor(min(usable_cores(), MOST_THREADS), "simulator") as pool:
        for first in numbers[::FRAMES_AT_ONCE]:
            yield from pool.map(clip.__getitem__, numbers[first : first + FRAMES_AT_ONCE])
