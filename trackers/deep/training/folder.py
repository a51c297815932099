"""The plugin folder that training makes: the old tracker's code and settings under a new name."""

import shutil
import tomllib
from pathlib import Path

import tomli_w

from trackers.deep.training.record import check_trainable
from trackers.errors import InputError
from trackers.running.manifest import MANIFEST, read_manifest
from trackers.running.spec import TrackerSpec

# Weights and model cards, which are replaced, and what is no part of a plugin.
NOT_COPIED = shutil.ignore_patterns("*.safetensors", "*.md", "__pycache__", ".*")


def check_destination(spec: TrackerSpec, out: Path) -> None:
    check_trainable(spec)
    if out.is_symlink() or (out.exists() and (not out.is_dir() or any(out.iterdir()))):
        raise InputError(f"{out} already exists; name a new folder for the trained tracker")
    if out.resolve().is_relative_to(spec.path.resolve()):
        raise InputError(f"{out} is inside the folder of {spec.id}; name a folder elsewhere")


def copy_plugin(spec: TrackerSpec, folder: Path, name: str, title: str) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(spec.path, folder, ignore=NOT_COPIED, copy_function=shutil.copyfile)
    table = tomllib.loads((folder / MANIFEST).read_text(encoding="utf-8-sig"))["trackers"][spec.id]
    manifest = {"trackers": {name: table | {"title": title}}}
    (folder / MANIFEST).write_text(tomli_w.dumps(manifest), encoding="utf-8")
    if problem := read_manifest(folder)[0].problem:
        raise InputError(f"the new tracker is named after its folder, and {problem.partition(': ')[2]}")
