"""The examples in docs/plugins.md, run as they stand."""

import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import pytest

from tests.running.plugins import BOX, run, write_folder
from trackers.contract import Box
from trackers.running.discovery import find_tracker, list_trackers
from trackers.running.entry_points import GROUP, find_entry_points
from trackers.simulation.clip import Clip
from trackers.simulation.dataset import write_dataset

GUIDE = Path(__file__).parents[2] / "docs" / "plugins.md"


def example(words):
    """The first block of code that has these words."""
    return next(
        code for code in re.findall(r"```\w+\n(.*?)```", GUIDE.read_text(), re.DOTALL) if words in code
    )


BRIGHTEST, MANIFEST = example("class Brightest"), example("[trackers.brightest]")


def finds_a_bright_spot(runner, spec):
    image = np.zeros((48, 64), np.uint8)
    image[15, 25] = 255
    result = run(runner, spec, [image] * 2, parameters={"gain": 1})
    return tuple(result.boxes[1]) == Box.around(25.5, 15.5, BOX.w, BOX.h)


@pytest.mark.parametrize("place", ["tracker.py", ""], ids=["file", "folder"])
def test_the_guides_tracker_finds_a_bright_spot(confined, tmp_path, place):
    write_folder(tmp_path, MANIFEST, tracker=BRIGHTEST)
    assert finds_a_bright_spot(confined, find_tracker(str(tmp_path / place)))


def test_a_got10k_class_gets_pil_images(confined, tmp_path):
    (tmp_path / "identity.py").write_text(example("got10k.trackers"))
    result = run(confined, find_tracker(str(tmp_path / "identity.py")))
    assert result.log == "RGB (64, 48)\n"
    assert (result.boxes == BOX).all()


def test_an_opencv_tracker_takes_ten_lines(confined, tmp_path):
    source = example("cv2.TrackerMIL")
    (tmp_path / "mil.py").write_text(source)
    image = Clip(frames=1, size=(160, 128))[0]
    images, spec = [image, np.roll(image, 4, axis=1)], find_tracker(str(tmp_path / "mil.py"))
    result = confined.run(spec, images, Box(60, 40, 40, 30), start=0, frames=2, parameters={})
    assert len([line for line in source.splitlines() if line]) <= 10
    assert result.boxes[1] == pytest.approx([64, 40, 40, 30], abs=2)


def test_declared_weights_are_the_one_file_more_that_it_may_read(confined, tmp_path, monkeypatch):
    model = tmp_path / "weights" / "owner" / "model"
    model.mkdir(parents=True)
    (model / "other").write_text("dummy")
    # As in the hub's cache, the file is a link.
    (tmp_path / "blob").write_text("fetched")
    (model / "model.safetensors").symlink_to(tmp_path / "blob")
    reading = (
        "gain, weights=None):\n        if weights: print(open(weights).read()); open(weights[:-17] + 'other')"
    )
    source = BRIGHTEST.replace("gain=0.5):", reading)
    folder = write_folder(tmp_path / "mine", MANIFEST + example("brightest.weights"), tracker=source)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    assert "set USTRACK_WEIGHTS=FOLDER" in find_tracker(str(folder)).problem

    monkeypatch.setenv("USTRACK_WEIGHTS", str(tmp_path / "weights"))
    result = run(confined, find_tracker(str(folder)))

    assert (result.log.split()[0], result.model_bytes) == ("fetched", 7)
    assert "PermissionError" in result.error
    assert finds_a_bright_spot(confined, find_tracker(str(folder)))


def test_an_installed_package_registers_trackers_without_being_imported(
    runner, tmp_path, monkeypatch, request
):
    write_folder(tmp_path / "mypackage" / "plugin", '[trackers.second]\nclass = "t:Brightest"', t=BRIGHTEST)
    (tmp_path / "mypackage" / "__init__.py").touch()
    (tmp_path / "mypackage" / "tracker.py").write_text(BRIGHTEST)
    points = tomllib.loads(example("entry-points"))["project"]["entry-points"][GROUP] | {"gone": "gone:Gone"}
    metadata = tmp_path / "mypackage-1.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text("Name: mypackage\nVersion: 1\n")
    (metadata / "entry_points.txt").write_text("\n".join([f"[{GROUP}]", *map("=".join, points.items())]))
    monkeypatch.syspath_prepend(tmp_path)
    find_entry_points.cache_clear()
    request.addfinalizer(find_entry_points.cache_clear)

    available = {spec.id: spec.available for spec in list_trackers()}

    assert [available[name] for name in ("brightest", "second", "gone")] == [True, True, False]
    assert finds_a_bright_spot(runner, find_tracker("brightest"))
    assert "mypackage" not in sys.modules


def test_the_guides_commands_and_script(confined, tmp_path, monkeypatch):
    """All but `submit`, which tests/site/test_submissions.py runs against a real site."""
    write_dataset(tmp_path / "DATASET", ["median"], patients=1, frames=3, seed=1, size=(240, 200))
    (tmp_path / "scan.mp4").symlink_to(next(tmp_path.glob("DATASET/*/video.mp4")))
    (tmp_path / "brightest.py").write_text(BRIGHTEST)
    commands = [
        *example("plugin new").splitlines()[:2],
        example("ustrack eval").replace("--out", "--confine --out", 1),
    ]
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    monkeypatch.chdir(tmp_path)

    printed = subprocess.check_output(
        ["sh", "-ec", "\n".join(commands)], env=os.environ | {"PATH": path}, text=True
    )
    script, starter_test = {}, {"__file__": str(tmp_path / "mine" / "test_tracker.py")}
    exec(example("make_tracker"), script)
    exec(Path(starter_test["__file__"]).read_text(), starter_test)

    starter_test["test_it_follows_a_simulated_nerve"]()
    assert "It passed." in printed
    assert (len(script["answers"]), len(Path("boxes.txt").read_text().split())) == (2, 3)
    assert list(Path("results/brightest").glob("*.txt"))
