"""Trackers that installed packages register. The packages are located, never imported."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from importlib.util import find_spec
from pathlib import Path

from trackers.running.manifest import ID, read_manifest
from trackers.running.single_file import read_single_file
from trackers.running.spec import TrackerSpec

GROUP = "ustrack.trackers"


def registered_trackers() -> Iterator[TrackerSpec]:
    for point in find_entry_points():
        yield from _read(point)


@cache
def find_entry_points() -> tuple[EntryPoint, ...]:
    """Reading every package's metadata takes too long to do for each page."""
    return tuple(entry_points(group=GROUP))


def _read(point: EntryPoint) -> list[TrackerSpec]:
    """`package.module:Class` is one tracker; `package.folder` is those in that folder's plugin.toml."""
    module, _, class_name = (part.strip() for part in point.value.partition(":"))
    top, *inner = module.split(".")
    found = find_spec(top) if top.isidentifier() else None
    places = [*(found.submodule_search_locations or ()), found.origin] if found else []
    if not (places and places[0] and ID.fullmatch(point.name)):
        problem = (
            f"the entry point {point.name} = {point.value} must have a plain name and an installed package"
        )
        return [TrackerSpec(point.name, point.name, Path(top), problem=problem)]
    package = Path(places[0])
    place = package.joinpath(*inner)
    if not class_name:
        return read_manifest(place)
    spec = read_single_file(place / "__init__.py" if place.is_dir() else place.with_suffix(".py"), class_name)
    within = (".".join(inner) or "__init__") if package.is_dir() else ""
    return [replace(spec, id=point.name, title=point.name, path=package, module=within)]
