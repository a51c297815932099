"""Plugins as people send them, and the check that they then get."""

import io
import shutil
import sys
import venv
import zipfile
from pathlib import Path

import numpy as np
import pytest

from tests.running.plugins import TEMPLATE, plugin, run, write_folder
from trackers.cli.main import main
from trackers.errors import InputError
from trackers.running import packing
from trackers.running.discovery import find_tracker
from trackers.running.packing import open_plugin, pack, unpack
from trackers.running.runner import RunnerError

TRACKER = TEMPLATE.format(top="import helper", init="print(helper.WORD)", update="pass")
FILES = {"mine.py": TRACKER, "helper.py": "WORD = 'found'", "nets/a.pt": "weights"}
LITTER = {
    "__MACOSX/mine/._mine.py": "x",
    "mine/.DS_Store": "x",
    "mine/__pycache__/mine.pyc": "x",
    "mine/empty/": "",
}


def write_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


@pytest.mark.parametrize(
    "files",
    [
        FILES,
        {f"mine/{name}": content for name, content in FILES.items()} | LITTER,
        {f"mine/{name}".replace("/", "\\"): content for name, content in FILES.items()},
        {f"./outer/inner/{name}": content for name, content in FILES.items()},
    ],
    ids=["contents", "macOS", "PowerShell", "nested"],
)
def test_a_zip_is_the_same_version_as_its_folder(confined, tmp_path, files):
    for name, content in FILES.items():
        (tmp_path / "mine" / name).parent.mkdir(exist_ok=True)
        (tmp_path / "mine" / name).write_text(content)
    archive = io.BytesIO()
    with open_plugin(write_zip(tmp_path / "sent.ZIP", files)) as sent:
        pack(sent, archive)
    spec = unpack(archive, tmp_path / "unpacked", "mine")
    assert spec.version == sent.version == find_tracker(str(tmp_path / "mine")).version
    assert run(confined, spec).log == "found\n"


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"../outside.py": ""}, "outside its folder"),
        ({"a": "", "a/b": ""}, "used twice"),
        ({"a/" * 40 + "b": ""}, "too deep"),
        ({"big.pt": bytes(4 << 20)}, "more than 3 MB"),
        ({"mine.py": "#" * (5 << 19)}, "mine.py is larger than 2 MB"),
        (dict.fromkeys("abcd", ""), "more than 3 files"),
        ({"notes.txt": ""}, "sent.zip is not a plugin"),
        ({"a.py": TRACKER, "b.py": TRACKER}, "choose from sent.zip:a, sent.zip:b"),
    ],
)
def test_a_bad_zip_is_refused_and_leaves_nothing(tmp_path, monkeypatch, files, message):
    monkeypatch.setattr(packing, "MOST_FILES", 3)
    monkeypatch.setattr(packing, "MOST_BYTES", 3 << 20)
    path = write_zip(tmp_path / "sent.zip", files)
    with pytest.raises(InputError, match=message), open_plugin(path, scratch_root=tmp_path):
        pass
    assert list(tmp_path.iterdir()) == [path]


def test_a_damaged_zip_never_gives_a_traceback(tmp_path):
    whole, rng = write_zip(tmp_path / "sent.zip", FILES).read_bytes(), np.random.default_rng(0)
    refused = 0
    for _ in range(300):
        damaged = bytearray(whole)
        damaged[rng.integers(len(whole))] = rng.integers(256)
        (tmp_path / "sent.zip").write_bytes(damaged)
        try:
            with open_plugin(tmp_path / "sent.zip", scratch_root=tmp_path):
                pass
        except InputError:
            refused += 1
    assert refused > 100


@pytest.mark.parametrize(
    ("init", "words"),
    [
        ("import no_such_package.net", "The package no_such_package is not installed"),
        ("open(__file__ + '.out', 'w')", "writes only to its working folder"),
        ("open(os.path.dirname(__file__) + '/.hidden.pt')", "FileNotFoundError"),
    ],
)
def test_the_check_explains_a_failure_with_its_traceback(confined, tmp_path, capsys, init, words):
    source = TEMPLATE.format(top="", init=init, update="pass")
    write_folder(tmp_path, '[trackers.a]\nclass = "t:Tracker"', t=source)
    (tmp_path / ".hidden.pt").touch()
    assert main(["plugin", "check", str(tmp_path)]) == 1
    printed = capsys.readouterr().out
    assert words in printed
    assert 'File "t.py", line 8, in init' in printed


def test_new_overwrites_nothing(tmp_path, capsys):
    (tmp_path / "tracker.py").write_text("mine")
    assert main(["plugin", "new", str(tmp_path)]) == 1
    assert "exists already" in capsys.readouterr().err
    assert (tmp_path / "tracker.py").read_text() == "mine"


def test_a_plugin_picks_a_registered_environment(confined, runner, tmp_path, monkeypatch):
    venv.create(tmp_path / "other", symlinks=True)
    packages = next(tmp_path.glob("other/lib/*/site-packages"))
    (packages / "only_here.py").write_text("WORD = 'found'")
    source = TEMPLATE.format(top="import only_here", init="print(only_here.WORD)", update="pass")
    manifest = '[trackers.a]\nclass = "t:Tracker"\nenvironment = "other"\nrequires = ["only_here"]'
    folder = str(write_folder(tmp_path / "mine", manifest, t=source))
    assert "needs the Python environment other" in find_tracker(folder).problem

    monkeypatch.setenv("USTRACK_ENVIRONMENTS", f"main={sys.executable}, other={tmp_path}/other/bin/python")
    with pytest.raises(RunnerError, match="with NumPy"):
        run(runner, find_tracker(folder))
    for part in Path(np.__file__).parents[1].glob("numpy*"):
        shutil.copytree(part, packages / part.name, ignore=shutil.ignore_patterns("tests"))

    assert run(confined, find_tracker(folder)).log == "found\n"
    assert "No module named 'only_here'" in run(confined, plugin(tmp_path, top="import only_here")).error
