"""Files that other tools wrote."""

import os
from pathlib import Path

import numpy as np
import pytest

from tests.formats.helpers import ABSENT, UNLABELLED, frames_of
from trackers.errors import InputError
from trackers.formats.annotation import Size
from trackers.formats.bundles import bundle_at
from trackers.formats.dataset import read_dataset
from trackers.formats.reading import Reading
from trackers.formats.registry import read_annotation

DATA = Path(os.environ.get("USTRACK_REAL_DATA", ""))
pytestmark = pytest.mark.skipif(not os.environ.get("USTRACK_REAL_DATA"), reason="needs USTRACK_REAL_DATA")


def read(path, **known):
    annotation, name = read_annotation(Reading(*bundle_at(DATA / "formats" / path), **known))
    return name, frames_of(annotation.track)


@pytest.mark.parametrize("name", ["Couple", "Crossing", "biker", "deer", "twinnings"])
def test_otb(name):
    path = f"otb/{name}_groundtruth_rect.txt"
    rows = np.loadtxt((DATA / "formats" / path).read_text().replace(",", " ").splitlines()).tolist()
    assert read(path) == ("otb", [row if row[2] else ABSENT for row in rows])


def test_lasot():
    name, frames = read("lasot/shark-3")
    assert (name, len(frames), frames.count(ABSENT), frames[0]) == ("lasot", 1000, 8, [528, 125, 149, 69])


def test_vot_polygons_are_the_boxes_of_the_same_sequence():
    assert read("vot/groundtruth.txt") == ("vot", read("got10k/video-1/gt_for_eval.txt")[1])
    name, frames = read("vot/results_with_codes.txt")
    assert (name, frames.count(UNLABELLED)) == ("vot", 7)


def test_got10k_flags_of_another_length_are_refused():
    with pytest.raises(InputError, match="2 flags, but there are 25 boxes"):
        read("got10k/video-1")


def test_mot():
    name, frames = read("mot/TUD-Campus/gt.txt", track="2")
    assert (name, len(frames), frames[0], frames[-1]) == ("mot", 71, [282, 201, 92, 184], ABSENT)
    assert read("mot/nine_columns") == ("mot", [[0, 4, 4, 8]])


def test_cvat():
    name, frames = read("cvat_video/annotations.xml")
    labelled = {index: frame for index, frame in enumerate(frames) if frame != UNLABELLED}
    assert (name, labelled) == ("cvat", {10: [3, 4, 7, 1], 13: ABSENT, 16: ABSENT, 19: ABSENT})


def test_label_studio_predictions():
    name, frames = read("label_studio/opossum_snow_short_2.json", track="1", size=Size(100, 100))
    assert (name, len(frames)) == ("label-studio", 35)
    assert frames[0] == pytest.approx([0, 0.250697, 8.713831, 57.685107], abs=1e-6)


def test_coco():
    assert read("coco/instances_val.json", track="b") == ("coco", [[0, 0, 1, 9]])
    frames = read("coco/coco_video.json", track="1")[1]
    assert [frame != ABSENT for frame in frames] == [False, True, True, True, True, False, False, False]
    assert frames[1][0] == 44.96680450439453


@pytest.mark.parametrize(("name", "sequences", "frames"), [("nerve", 37, 6859), ("carotid", 12, 217)])
def test_datasets(name, sequences, frames):
    entries = read_dataset(DATA / name)
    assert (len(entries), sum(len(entry.truth()) for entry in entries)) == (sequences, frames)
