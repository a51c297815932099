"""What each of sono's mechanisms adds on real scans, and what to expect of a patient it was not tuned on.

It prints the ablation table of docs/trackers/sono.md, and takes about four minutes.
"""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from benchmarks.clips import real_data
from benchmarks.sono import real_scans, run_sono
from trackers.contract import Floats, Image
from trackers.formats.dataset import read_dataset
from trackers.metrics.score import score_run
from trackers.tracks.track import Label, Track

CHANGES: list[dict[str, object]] = [
    {},
    {"wide_search": False},
    {"surroundings": False},
    {"mask": False},
    {"margins": False},
    {"cut_aspect": 0.0},
    {"size_rate": 0.0},
    {"size_trust": 1.0},
    {"anchor": 0.0},
    {"patience": 0},
]
# A patient's mean AUC must move this much to count as better or worse.
NOTICEABLE = 0.001
CUT_SHARE = 0.4
MARGIN = 90
NARROWEST_BOX = 20


def main() -> None:
    aucs: dict[str, list[list[float]]] = defaultdict(list)
    patients: dict[str, list[str]] = defaultdict(list)
    for name, patient, images, truth in _scans():
        patients[name].append(patient)
        aucs[name].append([score_run(truth, run_sono(images, truth, **change)).auc for change in CHANGES])
    columns = [_column(np.array(aucs[name]), np.array(patients[name])) for name in aucs]
    changes = [", ".join(f"`{key}={value}`".lower() for key, value in change.items()) for change in CHANGES]
    rows = ["defaults", *changes[1:], "the best row for the other patients"]
    print(f"| Change | {' | '.join(aucs)} |\n|{'---|' * (len(aucs) + 1)}")
    for cells in zip(rows, *columns, strict=True):
        print(f"| {' | '.join(cells)} |")


def _scans() -> Iterator[tuple[str, str, Image, Track]]:
    for dataset in ("nerve", "carotid"):
        entries = read_dataset(real_data() / dataset)
        for entry, (images, truth) in zip(entries, real_scans(dataset), strict=True):
            yield dataset, entry.patient, images, truth
            if dataset == "nerve":
                yield "nerve, lifted", entry.patient, *_lifted(images, truth)
                yield "nerve, cut off", entry.patient, *_cut_off(images, truth)


def _lifted(images: Image, truth: Track) -> tuple[Image, Track]:
    """After frame 30 the probe shows only noise, and the clip resumes up to three seconds later."""
    last = np.flatnonzero(truth.visible)[-1]
    frames = np.r_[0:30:2, [0] * 5, min(90, last - 20) : last : 4]
    images, truth, lifted = images[frames], _excerpt(truth, frames), slice(15, 20)
    images[lifted] = np.random.default_rng(0).integers(0, 12, images[lifted].shape)
    truth.labels[lifted], truth.boxes[lifted] = Label.ABSENT, np.nan
    return images, truth


def _cut_off(images: Image, truth: Track) -> tuple[Image, Track]:
    """The side that the nerve moves away from is brought in to cut the first box, and margins are added."""
    frames = np.arange(0, np.flatnonzero(truth.visible)[-1], 3)
    truth = _excerpt(truth, frames)
    x, _, width, _ = truth.boxes.T
    middles = x + width / 2
    if np.nanmean(middles) > middles[0]:
        low, high = int(x[0] + CUT_SHARE * width[0]), images.shape[2]
    else:
        low, high = 0, int(x[0] + (1 - CUT_SHARE) * width[0])
    left, right = np.clip([x, x + width], low, high)
    truth.boxes[:, 0], truth.boxes[:, 2] = left - low + MARGIN, right - left
    gone = ~(right - left > NARROWEST_BOX)
    truth.labels[gone], truth.boxes[gone] = Label.UNLABELLED, np.nan
    return np.pad(images[frames, :, low:high], ((0, 0), (0, 0), (MARGIN, MARGIN))), truth


def _excerpt(truth: Track, frames: NDArray[np.intp]) -> Track:
    excerpt = Track.unlabelled(len(frames))
    excerpt.boxes[:], excerpt.labels[:] = truth.boxes[frames], truth.labels[frames]
    return excerpt


def _column(aucs: Floats, patients: NDArray[np.str_]) -> list[str]:
    """`aucs` is clips by changes. A star marks a change that wins once some patient is left out."""
    groups = [patients == patient for patient in np.unique(patients)]
    gains = aucs - aucs[:, :1]
    by_patient = np.array([gains[group].mean(axis=0) for group in groups])
    better, worse = (by_patient > NOTICEABLE).sum(axis=0), (by_patient < -NOTICEABLE).sum(axis=0)
    by_others = np.array([gains[~group].mean(axis=0) for group in groups])
    stars = np.where(by_others.max(axis=0) > NOTICEABLE / 2, " \\*", "")
    held_out = np.concatenate(
        [aucs[group, row.argmax()] for group, row in zip(groups, by_others, strict=True)]
    )
    means = aucs.mean(axis=0)
    cells = [f"{means[row]:.3f} ({better[row]}/{worse[row]}){stars[row]}" for row in range(1, len(CHANGES))]
    return [f"{means[0]:.3f}", *cells, f"{held_out.mean():.3f}"]


if __name__ == "__main__":
    main()
