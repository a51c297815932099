"""Is Seq-CFNet more exact than CFNet, and CFNet than SiamFC? And does a Kalman filter help?"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from benchmarks.clips import gray_frames, real_data
from benchmarks.figure import Figure, show
from trackers.contract import Box, Floats, Image
from trackers.formats.dataset import read_dataset
from trackers.metrics.score import score_run
from trackers.metrics.statistics import ByPatient
from trackers.running.discovery import find_installed
from trackers.running.runner import Runner
from trackers.simulation.clip import Clip
from trackers.tracks.track import Track

KALMAN = " with Kalman"
TRACKERS = ["siamfc", "cfnet-1", "seq-cfnet-1", "cfnet-5", "seq-cfnet-5", "seq-cfnet-1" + KALMAN]
COMPARED = [
    ("seq-cfnet-1", "cfnet-1"),
    ("seq-cfnet-5", "cfnet-5"),
    ("seq-cfnet-1", "cfnet-5"),
    ("cfnet-5", "siamfc"),
    ("seq-cfnet-1" + KALMAN, "seq-cfnet-1"),
]
MEASURES = {
    "rmse_lateral": "lateral RMSE in px",
    "rmse_axial": "axial RMSE in px",
    "rmse_total": "total RMSE in px",
    "mean_iou": "mean IoU",
}
SIMULATED_PATIENTS, SIMULATED_FRAMES = 8, 40


class Case(NamedTuple):
    patient: str
    images: Sequence[Image]
    truth: Track


def real(dataset: str) -> list[Case]:
    return [
        Case(entry.patient, list(gray_frames(entry.scan_path())), entry.truth())
        for entry in read_dataset(real_data() / dataset)
    ]


def sub_pixel() -> list[Case]:
    clips = [Clip("carotid", "smooth", SIMULATED_FRAMES, seed) for seed in range(SIMULATED_PATIENTS)]
    return [Case(str(seed), list(clip), clip.truth) for seed, clip in enumerate(clips)]


def run(runner: Runner, name: str, case: Case) -> Floats:
    """The MEASURES, then milliseconds a frame, then the model's kilobytes."""
    spec = find_installed(name.removesuffix(KALMAN))
    result = runner.run(
        spec,
        case.images,
        Box(*case.truth.boxes[0]),
        start=0,
        frames=len(case.truth),
        parameters=spec.resolve_parameters({"kalman": name.endswith(KALMAN)}),
    )
    if result.failed:
        raise SystemExit(f"{name} failed: {result.error}")
    score = score_run(case.truth, result)
    costs = 1000 * result.seconds[1:].mean(), (result.model_bytes or 0) / 1000
    return np.array([*(getattr(score, measure) for measure in MEASURES), *costs])


def with_intervals(names: Sequence[str], scores: ByPatient) -> Iterator[Figure]:
    for name, mean, (low, high) in zip(names, scores.means, scores.intervals().T, strict=True):
        yield Figure(name, mean, f"({low:.3g} to {high:.3g})")


def measure() -> Iterator[Figure]:
    first, second = np.array([[TRACKERS.index(name) for name in pair] for pair in COMPARED]).T
    with Runner() as runner:
        sets = {"Nerve": real("nerve/quick.csv"), "Carotid": real("carotid"), "Sub-pixel motion": sub_pixel()}
        for title, cases in sets.items():
            values = np.array([[run(runner, name, case) for name in TRACKERS] for case in cases])
            patients = np.unique([case.patient for case in cases], return_inverse=True)[1]
            for column, what in enumerate(MEASURES.values()):
                scores = ByPatient.of(values[..., column], patients)
                yield from with_intervals([f"{title}, {what}: {name}" for name in TRACKERS], scores)
                names = [f"{title}, {what}: {one} less {other}" for one, other in COMPARED]
                differences = values[:, first, column] - values[:, second, column]
                yield from with_intervals(names, ByPatient.of(differences, patients))
    for name, (milliseconds, kilobytes) in zip(TRACKERS, values[..., -2:].mean(axis=0), strict=True):
        yield Figure(f"Time per frame: {name}", milliseconds, "ms")
        yield Figure(f"Model size: {name}", kilobytes, "kB")


if __name__ == "__main__":
    show(measure())
