import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.running.plugins import BOX, clip, run, write_folder, write_plugin
from trackers.errors import InputError
from trackers.running.discovery import BUNDLED, find_installed, find_tracker, list_trackers
from trackers.running.local import make_tracker
from trackers.running.sources import LIBRARY

MANIFEST = """
    [trackers.drift]
    class = "tracker:Drift"
    [trackers.drift.parameters]
    step = { type = "float", default = 1, min = 0, max = 9 }
    axis = { type = "int", default = 0, choices = [0, 1] }
    back = { type = "bool", default = false }
    [trackers.drift.presets.paper]
    step = 3
"""
TRACKER = """
    from .steps import moved

    class Drift:
        def __init__(self, step, axis, back):
            self.step, self.axis = -step if back else step, axis
        def init(self, image, box):
            self.box = box
        def update(self, image):
            return moved(self.box, self.axis, self.step)
"""
STEPS = "def moved(box, axis, step):\n    box[axis] += step\n    return box"


@pytest.fixture
def drift(tmp_path):
    return write_folder(tmp_path / "drift", MANIFEST, tracker=TRACKER, steps=STEPS)


def test_parameters_reach_the_constructor(runner, drift):
    spec = find_tracker(str(drift))
    parameters = spec.resolve_parameters({"axis": "1", "back": "True"}, "paper")
    assert json.dumps(parameters) == '{"step": 3.0, "axis": 1, "back": true}'
    assert run(runner, spec, parameters=parameters).boxes[2, 1] == BOX.y - 6
    tracker = make_tracker(str(drift), "paper", step=2)
    tracker.init(clip()[0], BOX)
    assert tracker.update(clip()[1])[0] == BOX.x + 2


@pytest.mark.parametrize(
    ("given", "preset", "message"),
    [
        ({"stpe": 1}, "", "has no parameter 'stpe'; it has step, axis, back"),
        ({"step": "nan"}, "", "step must be a finite number"),
        ({"step": True}, "", "step must be a finite number"),
        ({"step": -1}, "", "step must be at least 0"),
        ({"step": 10}, "", "step must be at most 9"),
        ({"axis": 0.5}, "", "axis must be a whole number"),
        ({"axis": 2}, "", "axis must be one of 0, 1"),
        ({"back": "maybe"}, "", "back must be true or false"),
        ({}, "fast", "has no preset 'fast'; it has paper"),
    ],
)
def test_wrong_parameters_are_named(drift, given, preset, message):
    with pytest.raises(InputError, match=f"tracker drift.*{message}"):
        find_tracker(str(drift)).resolve_parameters(given, preset)


@pytest.mark.parametrize(
    ("manifest", "problem"),
    [
        ("[trackers", "plugin.toml: Expected ']'"),
        ("", "declares no tracker"),
        ("trackers.bad = 3", "must be a table"),
        ('[trackers.bad]\nclass = "T"', "module:ClassName"),
        ('[trackers.bad]\nclass = "gone:T"', "no module gone"),
        ('[trackers.bad]\nclass = "broken:T"', "broken.py, line 1"),
        ('[trackers.bad]\nclass = "fine:T"\nimgae = "rgb"', "unknown key 'imgae'"),
        ('[trackers.bad]\nclass = "fine:T"\nimage = "hsv"', "image must be one of"),
        ('[trackers.bad]\nclass = "fine:T"\nrequires = ["no_such_package"]', "needs no_such_package"),
        ('[trackers.bad]\nclass = "fine:T"\nparameters.a = {type = "int", default = "x"}', "whole number"),
        ('[trackers.bad]\nclass = "fine:T"\npresets.paper.a = 1', "preset paper has the unknown key 'a'"),
        ('[trackers."../up"]\nclass = "fine:T"', "letters, digits"),
        ('[trackers.static]\nclass = "fine:T"', "already has the id static"),
    ],
)
def test_a_broken_plugin_is_listed_and_hides_no_other(tmp_path, monkeypatch, drift, manifest, problem):
    write_folder(tmp_path / "bad", manifest, fine="", broken="def (")
    monkeypatch.setenv("USTRACK_PLUGINS", str(tmp_path))
    specs = list_trackers()
    (bad,) = [spec for spec in specs if spec.path.name == "bad"]
    assert problem in bad.problem
    assert not bad.available
    assert {"static", "drift"} <= {spec.id for spec in specs if spec.available}
    assert find_tracker("static").bundled


def test_discovery_imports_no_plugin_and_no_heavy_library(tmp_path):
    write_plugin(tmp_path, top="import torch; os._exit(9)")
    script = (
        "import sys; from trackers.running.discovery import list_trackers\n"
        "assert 'mine' in [spec.id for spec in list_trackers()]\n"
        "assert not {'torch', 'cv2', 'scipy'} & set(sys.modules)"
    )
    environment = os.environ | {"USTRACK_PLUGINS": str(tmp_path)}
    assert subprocess.run([sys.executable, "-c", script], env=environment, check=False).returncode == 0


def test_an_installed_id_is_never_taken_for_a_path(tmp_path):
    with pytest.raises(InputError, match=r"there is no tracker .*; choose from .*static"):
        find_installed(str(write_plugin(tmp_path)))


def test_a_folder_with_several_trackers_needs_one_named(tmp_path):
    folder = write_folder(tmp_path, '[trackers]\na.class = "t:A"\nb.class = "t:B"', t="")
    assert find_tracker(f"{folder}:b").class_name == "B"
    with pytest.raises(InputError, match=r"choose from .*:a, .*:b"):
        find_tracker(str(folder))


def test_a_single_file_is_named_after_itself_and_its_keywords_are_parameters(runner, tmp_path):
    path = tmp_path / "my tracker.v2.py"
    path.write_text(
        "from __future__ import annotations\nimport dataclasses\n"
        "@dataclasses.dataclass\nclass Helper:\n    size: int = 1\n"
        "class Base:\n    def init(self, image, box): pass\n    def update(self, image): pass\n"
        "class Mine(Base):\n"
        "    def __init__(self, x: float = -1, *, w=2, model=None): self.box = x, 0, w, 1\n"
        "    def update(self, image): return self.box\n",
        encoding="utf-8-sig",
        newline="\r\n",
    )
    spec = find_tracker(str(path))
    assert (spec.id, spec.resolve_parameters({})) == ("my tracker.v2", {"x": -1.0, "w": 2})
    assert run(runner, spec, parameters={"x": "0.5"}).boxes[1].tolist() == [0.5, 0, 2, 1]


@pytest.mark.parametrize(("names", "problem"), [("", "defines no class"), ("AB", "several trackers (A, B)")])
def test_a_single_file_needs_exactly_one_tracker(tmp_path, names, problem):
    body = "    def init(s, i, b): pass\n    def update(s, i): pass\n"
    (tmp_path / "t.py").write_text("".join(f"class {name}:\n{body}" for name in names))
    assert problem in find_tracker(str(tmp_path / "t.py")).problem


def test_the_version_follows_content_and_not_place(tmp_path, drift):
    version = find_tracker(str(drift)).version
    copy = shutil.copytree(drift, tmp_path / "copy")
    (copy / ".DS_Store").write_text("x")
    assert find_tracker(str(copy)).version == version
    (copy / "weights.bin").write_text("x")
    assert find_tracker(str(copy)).version != version


def test_a_bundled_version_follows_the_library_code_it_uses(tmp_path):
    """Laid out as a wheel is, with the plugins inside the library."""
    library = shutil.copytree(LIBRARY, tmp_path / "trackers")
    shutil.copytree(BUNDLED / "static", library / "plugins" / "static", dirs_exist_ok=True)

    def version():
        script = "from trackers.running.discovery import *; print(find_tracker('static').version)"
        return subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True).strip()

    (library / "errors.py").write_text((library / "errors.py").read_text() + "# Changed.\n")
    assert version() == find_tracker("static").version
    (library / "contract.py").write_text((library / "contract.py").read_text() + "# Changed.\n")
    assert version() != find_tracker("static").version
