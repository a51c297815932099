import numpy as np
import pytest

from trackers.cli.main import main
from trackers.formats.dataset import read_dataset
from trackers.scans.reading import open_scan
from trackers.simulation import demo
from trackers.simulation.clip import Clip
from trackers.simulation.dataset import Recording, write_dataset, write_recordings
from trackers.tracks.track import Label

SMALL = ["--frames", "3", "--width", "96", "--height", "80"]


@pytest.mark.parametrize("size", [(160, 120), (101, 67)])
def test_a_written_scan_reads_back_exactly(tmp_path, size):
    write_recordings(tmp_path, [Recording("p", "carotid", "leave", 40, 5)], size)
    clip = Clip("carotid", "leave", 40, 5, size)
    [entry] = read_dataset(tmp_path)
    assert np.array_equal([frame.image for frame in open_scan(entry.scan_path()).frames()], list(clip))
    truth = entry.truth()
    entry.check_truth(truth, 40, *size)
    np.testing.assert_array_equal(truth.boxes, clip.truth.boxes)
    np.testing.assert_array_equal(truth.labels, clip.truth.labels)
    assert (entry.structure, entry.mm_per_px) == ("carotid artery", clip.mm_per_px)
    assert entry.tags == ("simulated", "leave")


def test_the_command_writes_each_patient_preset_and_motion(tmp_path):
    options = ["--preset", "median", "sciatic", "--motion", "sweep", "--motion", "smooth", "sweep"]
    assert main(["simulate", "--out", str(tmp_path / "new"), *options, *SMALL]) == 0
    entries = read_dataset(tmp_path / "new")
    assert len({(entry.patient, entry.structure, entry.tags) for entry in entries}) == len(entries) == 8
    assert len({tuple(entry.truth().boxes[0]) for entry in entries}) == 8
    assert len(list((tmp_path / "new").iterdir())) == 9


def test_the_command_overwrites_nothing(tmp_path, capsys):
    (tmp_path / "scans.csv").write_text("mine")
    assert main(["simulate", "--out", str(tmp_path), *SMALL]) == 1
    assert "scans.csv already exists" in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize("option", ["--patients", "--frames", "--seed", "--width"])
def test_the_command_names_a_bad_number(tmp_path, capsys, option):
    assert main(["simulate", "--out", str(tmp_path / "new"), option, "-1"]) == 1
    assert "not -1" in capsys.readouterr().err
    assert not (tmp_path / "new").exists()


def test_an_interruption_leaves_nothing(tmp_path):
    left = iter(range(4))

    def interrupt_the_second_scan():
        if next(left, None) is None:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_dataset(tmp_path, ["median"], 2, 3, 0, size=(96, 80), on_frame=interrupt_the_second_scan)
    assert not list(tmp_path.iterdir())


def test_the_demo_has_three_structures_six_patients_and_an_absence(tmp_path, monkeypatch):
    monkeypatch.setattr(demo, "RECORDINGS", [recording._replace(frames=6) for recording in demo.RECORDINGS])
    demo.write_demo_dataset(tmp_path)
    entries = read_dataset(tmp_path)
    assert len({entry.structure for entry in entries}) == 3
    assert len({entry.patient for entry in entries}) >= 6
    assert all("simulated" in entry.tags and entry.truth().start == 0 for entry in entries)
    assert any(Label.ABSENT in entry.truth().labels for entry in entries)
