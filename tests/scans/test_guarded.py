"""Decoding in a child process."""

import numpy as np
import psutil
import pytest

from tests.scans.files import dicom, images_in, numbered, region, save, write_video
from trackers.errors import InputError
from trackers.scans.guarded import Limits, open_guarded


@pytest.fixture
def video(tmp_path):
    """Longer than the pipe holds."""
    return write_video(tmp_path / "a.mp4", numbered(40, 320, 240), options={"preset": "ultrafast"})


def decoder():
    (child,) = (
        child for child in psutil.Process().children() if "guarded_child" in " ".join(child.cmdline())
    )
    return child


def test_the_child_gives_what_the_reader_does_as_often_as_asked(tmp_path):
    images = np.stack([numbered(3), numbered(3) // 2, numbered(3)], axis=-1)
    path = save(
        dicom(images, "RGB", PatientID="4711", SequenceOfUltrasoundRegions=[region()]), tmp_path / "a"
    )
    with open_guarded(path) as scan:
        assert (scan.mm_per_px, scan.identity, scan.expected_frames) == ((0.1, 0.2), ("", "4711"), 3)
        for _ in range(2):
            assert np.array_equal([frame.image for frame in scan.frames()], images_in(path))


def test_the_child_has_no_secrets_and_ends_with_the_block(video, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "secret")
    with open_guarded(video) as scan:
        next(scan.frames())
        child = decoder()
        assert "DATABASE_URL" not in child.environ()
    assert not child.is_running()


def test_a_crash_refuses_the_file_and_never_shortens_it(video):
    with open_guarded(video, "clip") as scan:
        frames = scan.frames()
        next(frames)
        decoder().kill()
        with pytest.raises(InputError, match=r"clip is damaged .* the decoder stopped"):
            list(frames)


def test_time_is_limited(video):
    with (
        pytest.raises(InputError, match="takes too long"),
        open_guarded(video, limits=Limits(opening_seconds=1e-4)),
    ):
        pass


def test_memory_is_limited(tmp_path):
    dataset = dicom(np.zeros((12, 4096, 4096), np.uint8), syntax="1.2.840.10008.1.2.1.99")
    path = save(dataset, tmp_path / "swells")
    with (
        pytest.raises(InputError, match="more than 180 MB of memory"),
        open_guarded(path, limits=Limits(memory_bytes=180 * 2**20)) as scan,
    ):
        list(scan.frames())
