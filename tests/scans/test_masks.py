import json
import os
from pathlib import Path

import numpy as np
import pytest

from tests.scans.files import InMemory, dicom, images_in, numbered, region, save, write_video
from tests.scans.screens import screen
from trackers.cli.main import main
from trackers.scans.mask import Mask, MaskedScan
from trackers.scans.proposal import Survey, propose_mask
from trackers.scans.reading import open_scan

REAL = Path(os.environ.get("USTRACK_REAL_DATA", "missing"), "dicom")


def kept_of(scan):
    survey = Survey(scan)
    for _ in survey.frames():
        pass
    return propose_mask(survey).kept(*survey.brightest.shape[::-1])


def test_a_pixel_stays_if_its_centre_is_inside_and_uncovered():
    kept = Mask([(0, 0), (4.2, 0), (0, 4.2)], covers=[(1, -5, 1, 6)]).kept(5, 4)
    assert kept.astype(int).tolist() == [[1, 0, 1, 1, 0], [1, 1, 1, 0, 0], [1, 1, 0, 0, 0], [1, 0, 0, 0, 0]]
    assert Mask.whole(5, 4).kept(5, 4).all()


@pytest.mark.parametrize("shape", [(3, 20, 30), (3, 20, 30, 3)])
def test_masking_never_moves_or_alters_what_it_keeps(shape):
    images = np.random.default_rng(0).integers(1, 256, shape, np.uint8)
    masked = MaskedScan(InMemory(images), Mask([(5, 2), (25, 2), (25, 12), (5, 12)]))
    expected = np.zeros_like(images)
    expected[:, 2:12, 5:25] = images[:, 2:12, 5:25]
    assert np.array_equal([frame.image for frame in masked.frames()], expected)


@pytest.mark.parametrize(
    "kind",
    [
        {"probe": "sector"},
        {"probe": "curved", "ground": 30},
        {"probe": "linear", "noise": 4},
        {"speed": 0},
        {"frames": 1},
        {"size": (960, 720), "frames": 6},
    ],
    ids=str,
)
def test_the_proposal_keeps_the_picture_and_no_writing(kind):
    shown = screen(seed=7, **kind)
    kept = kept_of(InMemory(shown.frames))
    assert kept[shown.picture].mean() > 0.99
    assert not kept[shown.writing].any()


def test_compression_and_a_blank_first_frame_do_not_make_writing_move(tmp_path):
    shown = screen("curved", seed=7)
    options = {"crf": "28", "g": "8", "preset": "veryfast"}
    video = write_video(tmp_path / "a.mp4", [shown.frames[0] * 0, *shown.frames], options=options)
    kept = kept_of(open_scan(video))
    assert kept[shown.picture].mean() > 0.99
    assert not kept[shown.writing].any()


def test_a_name_written_over_the_picture_gets_a_cover():
    shown = screen(seed=7, overlay=True)
    kept = kept_of(InMemory(shown.frames))
    assert kept[shown.picture].mean() > 0.97
    assert not kept[shown.writing].any()


def test_a_scan_with_no_writing_is_kept_whole():
    assert kept_of(InMemory([frame[100:280, 150:330] for frame in screen("linear").frames])).all()


@pytest.mark.parametrize("shape", [(1, 1, 1), (3, 2, 50), (3, 40, 40)])
def test_tiny_and_blank_scans_get_a_mask_too(shape):
    noise = np.random.default_rng(0).integers(0, 256, shape, np.uint8)
    assert kept_of(InMemory(noise)).shape == shape[1:]
    assert kept_of(InMemory(noise * 0)).all()


@pytest.mark.skipif(not REAL.is_dir(), reason="USTRACK_REAL_DATA is not set")
@pytest.mark.parametrize(
    ("name", "writing", "picture"),
    [
        ("dcm4che_US-PAL-8-10x-echo", np.s_[:280, :110], np.s_[120:300, 230:380]),
        ("pydicom_JPGLosslessP14SV1_1s_1f_8b", np.s_[:120, :420], np.s_[300:560, 350:750]),
        ("pydicom_OBXXXX1A_rle_2frame", np.s_[:110, :310], np.s_[110:400, 400:520]),
        ("pydicom_US1_J2KR", np.s_[:100], np.s_[115:330, 60:580]),
        ("pydicom_examples_ybr_color", np.s_[:, :38], np.s_[50:190, 130:210]),
    ],
)
def test_real_screens_lose_their_writing(name, writing, picture):
    kept = kept_of(open_scan(REAL / f"{name}.dcm"))
    assert not kept[writing].any()
    assert kept[picture].mean() > 0.99


def test_the_command_shows_the_mask_and_keeps_other_pixels_exactly(tmp_path):
    shown = screen(frames=8)
    # The declared region takes in the name beside the sector.
    regions = [region(box=(10, 30, 470, 350))]
    path = save(dicom(shown.frames, SequenceOfUltrasoundRegions=regions, FrameTime=50), tmp_path / "cine")

    assert main(["frames", str(path), "--out", str(tmp_path / "out"), "--mask"]) == 0

    masked, plain = np.array(images_in(tmp_path / "out")), np.array(shown.frames)
    assert not masked[:, shown.writing].any()
    assert ((masked == plain) | (masked == 0)).all()
    assert (masked == plain)[:, shown.picture].mean() > 0.99
    info = json.loads((tmp_path / "out" / "info.json").read_text())
    assert [info[key] for key in ("frames", "width", "height", "mm_per_px")] == [8, 480, 360, [0.1, 0.2]]
    again = open_scan(tmp_path / "out")
    assert (again.mm_per_px, list(again.frames())[1].time) == ((0.1, 0.2), 0.05)


def test_the_command_writes_nothing_of_a_damaged_scan(tmp_path, capsys):
    path = save(dicom(numbered()), tmp_path / "cine")
    path.write_bytes(path.read_bytes()[:-9000])
    assert main(["frames", str(path), "--out", str(tmp_path / "out")]) == 1
    assert "at frame 10" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == [path]
