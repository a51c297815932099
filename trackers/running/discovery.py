"""Finds trackers. No plugin code is imported here, so the web process may call it."""

import os
from collections.abc import Iterator
from dataclasses import replace
from importlib.util import find_spec
from itertools import chain
from pathlib import Path

from trackers.errors import InputError
from trackers.running.entry_points import registered_trackers
from trackers.running.environments import python_of
from trackers.running.manifest import MANIFEST, read_manifest
from trackers.running.single_file import read_bare_folder, read_single_file
from trackers.running.sources import LIBRARY, inspect_sources
from trackers.running.spec import TrackerSpec
from trackers.running.weights import check_obtainable

# A wheel carries the plugins inside the library; a checkout has them beside it.
BUNDLED = LIBRARY / "plugins" if (LIBRARY / "plugins").is_dir() else LIBRARY.parent / "plugins"


def list_trackers() -> list[TrackerSpec]:
    """Those bundled, in USTRACK_PLUGINS or named by packages. A broken one is listed with its problem."""
    specs = (check_needs(inspect_sources(spec)) for spec in _installed().values())
    return sorted(specs, key=lambda spec: spec.id)


def list_declared() -> list[TrackerSpec]:
    """The same without reading their code, which is far quicker, but gives no version or syntax error."""
    return sorted(map(check_needs, _installed().values()), key=lambda spec: spec.id)


def find_installed(tracker_id: str) -> TrackerSpec:
    """Never takes its argument for a path, so it is the one to call with an id from a request."""
    installed = _installed()
    if tracker_id not in installed:
        raise InputError(f"there is no tracker {tracker_id!r}; choose from {', '.join(sorted(installed))}")
    return check_needs(inspect_sources(installed[tracker_id]))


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
    return check_needs(describe_plugin(path, wanted, place))


def describe_plugin(path: Path, wanted: str, name: str) -> TrackerSpec:
    """The same on every machine, whatever is installed. Messages call the plugin `name`."""
    specs = _read_plugin(path) if _is_plugin(path) else read_bare_folder(path)
    if not specs:
        raise InputError(
            f"{name} is not a plugin: give a .py file, or a folder with a {MANIFEST} or a tracker's .py file"
        )
    chosen = [spec for spec in specs if wanted in ("", spec.id)]
    if len(chosen) != 1:
        raise InputError(f"{name}: choose from {', '.join(f'{name}:{spec.id}' for spec in specs)}")
    return inspect_sources(chosen[0])


def check_needs(spec: TrackerSpec) -> TrackerSpec:
    """Adds as its problem whatever the tracker needs and this machine lacks."""
    if spec.problem:
        return spec
    # Another environment's packages can be seen only from within, when the run starts.
    missing = [name for name in spec.requires if not spec.environment and find_spec(name) is None]
    if missing:
        return replace(spec, problem=f"it needs {', '.join(missing)}, which is not installed")
    try:
        python_of(spec.environment)
        check_obtainable(spec.weights, spec.resolve_parameters({}))
    except InputError as error:
        return replace(spec, problem=str(error))
    return spec


def _installed() -> dict[str, TrackerSpec]:
    specs: dict[str, TrackerSpec] = {}
    for spec in chain(*map(_read_plugin, _plugin_paths()), registered_trackers()):
        if spec.id in specs:
            problem = spec.problem or f"another plugin already has the id {spec.id}"
            spec = replace(spec, id=f"{spec.path.name}:{spec.id}", problem=problem)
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
