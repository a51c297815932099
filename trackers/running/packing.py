"""A plugin as it travels: a .py file, a folder or a zip file in, and one zip file out."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import IO
from zipfile import ZipFile

from trackers.errors import InputError
from trackers.running.discovery import describe_plugin
from trackers.running.manifest import MANIFEST
from trackers.running.sources import plugin_files
from trackers.running.spec import TrackerSpec
from trackers.running.unzip import check_size, innermost, unzip

MOST_FILES = 5000
MOST_BYTES = 2 << 30


@contextmanager
def open_plugin(path: Path, tracker_id: str = "", scratch_root: Path | None = None) -> Iterator[TrackerSpec]:
    """The tracker in a .py file, folder or zip file. A mistake in its files raises InputError."""
    if not path.exists():
        raise InputError(f"{path}: there is no such plugin file or folder")
    path = path.parent.resolve() if path.name == MANIFEST else path.absolute()
    name = path.resolve().name
    if path.suffix.lower() == ".zip" and path.is_file():
        with tempfile.TemporaryDirectory(dir=scratch_root) as folder, path.open("rb") as archive:
            unzip(archive, Path(folder), name, MOST_FILES, MOST_BYTES)
            yield _describe(Path(folder), tracker_id, name)
    else:
        yield _describe(path, tracker_id, name)


def unpack(archive: IO[bytes], folder: Path, tracker_id: str) -> TrackerSpec:
    """The reverse of `pack`."""
    unzip(archive, folder, tracker_id, MOST_FILES, MOST_BYTES)
    return _describe(folder, tracker_id, tracker_id)


def pack(spec: TrackerSpec, archive: IO[bytes]) -> None:
    """Writes exactly the files that make the version. Weights hardly compress, so nothing is."""
    root = spec.path if spec.module else spec.path.parent
    with ZipFile(archive, "w") as zipped:
        for path in sorted(plugin_files(root)) if spec.module else [spec.path]:
            name = path.relative_to(root).as_posix()
            with path.open("rb") as source, zipped.open(name, "w", force_zip64=True) as copy:
                shutil.copyfileobj(source, copy)
    archive.seek(0)


def _describe(path: Path, tracker_id: str, name: str) -> TrackerSpec:
    if path.is_dir():
        path = innermost(path.resolve())
        files = list(islice(plugin_files(path), MOST_FILES + 1))
        check_size(name, [file.stat().st_size for file in files], MOST_FILES, MOST_BYTES)
        # So that a lone file has the same version, zipped or not.
        if len(files) == 1 and files[0].suffix == ".py":
            path = files[0]
    spec = describe_plugin(path, tracker_id, name)
    if spec.problem:
        raise InputError(f"{name} cannot be used: {spec.problem}")
    return spec
