"""Finds trackers. No plugin code is imported here, so the web process may call it."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from trackers.errors import InputError
from trackers.running.manifest import MANIFEST, read_manifest
from trackers.running.single_file import read_single_file
from trackers.running.sources import LIBRARY, inspect_sources
from trackers.running.spec import TrackerSpec

# A wheel carries the plugins inside the library; a checkout has them beside it.
BUNDLED = LIBRARY / "plugins" if (LIBRARY / "plugins").is_dir() else LIBRARY.parent / "plugins"


def list_trackers() -> list[TrackerSpec]:
    """The bundled trackers and those in USTRACK_PLUGINS, by id. A broken one is listed with its problem."""
    return sorted(map(inspect_sources, _installed().values()), key=lambda spec: spec.id)


def find_installed(tracker_id: str) -> TrackerSpec:
    """Never takes its argument for a path, so it is the one to call with an id from a request."""
    installed = _installed()
    if tracker_id not in installed:
        raise InputError(f"there is no tracker {tracker_id!r}; choose from {', '.join(sorted(installed))}")
    return inspect_sources(installed[tracker_id])


def find_tracker(id_or_path: str) -> TrackerSpec:
    """An id, a .py file, a plugin folder, or FOLDER:ID where the folder declares several trackers."""
    if id_or_path in _installed():
        return find_installed(id_or_path)
    place, wanted = id_or_path, ""
    if ":" in place and not Path(place).exists():
        place, _, wanted = place.rpartition(":")
    path = Path(place).expanduser().absolute()
    if path.name == MANIFEST:
        path = path.parent
    if path.is_dir():
        path = path.resolve()
    if not place or not path.exists():
        if place.endswith(".py") or os.sep in place:
            raise InputError(f"{place}: there is no such plugin file or folder")
        return find_installed(id_or_path)
    if not _is_plugin(path):
        raise InputError(f"{place} is not a plugin: give a .py file, or a folder with a {MANIFEST}")
    specs = _read_plugin(path)
    chosen = [spec for spec in specs if wanted in ("", spec.id)]
    if len(chosen) != 1:
        raise InputError(f"{place}: choose from {', '.join(f'{place}:{spec.id}' for spec in specs)}")
    return inspect_sources(chosen[0])


def _installed() -> dict[str, TrackerSpec]:
    specs: dict[str, TrackerSpec] = {}
    for path in _plugin_paths():
        for spec in _read_plugin(path):
            if spec.id in specs:
                problem = spec.problem or f"another plugin already has the id {spec.id}"
                spec = replace(spec, id=f"{path.name}:{spec.id}", problem=problem)
            specs[spec.id] = spec
    return specs


def _plugin_paths() -> Iterator[Path]:
    extra = filter(None, os.environ.get("USTRACK_PLUGINS", "").split(os.pathsep))
    for folder in dict.fromkeys([BUNDLED, *(Path(name).expanduser().resolve() for name in extra)]):
        yield from filter(_is_plugin, sorted(folder.glob("[!._]*")))


def _is_plugin(path: Path) -> bool:
    # os.path answers False for a folder that may not be entered, where pathlib raises.
    return os.path.isfile(path if path.suffix == ".py" else path / MANIFEST)  # noqa: PTH113


def _read_plugin(path: Path) -> list[TrackerSpec]:
    specs = read_manifest(path) if path.is_dir() else [read_single_file(path)]
    return [replace(spec, bundled=path.parent == BUNDLED) for spec in specs]
