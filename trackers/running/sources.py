"""Reads a plugin's source without running it: what it imports, and the hash that is its version."""

import ast
import hashlib
import os
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from trackers.errors import InputError
from trackers.running.spec import TrackerSpec
from trackers.running.weights import WeightsError, check_obtainable

LIBRARY = Path(__file__).resolve().parents[1]


class _Import(NamedTuple):
    name: str
    level: int
    eager: bool
    """Made as the module loads, not within a function."""


def parse(path: Path) -> ast.Module:
    try:
        return ast.parse(path.read_bytes(), path.name)
    except SyntaxError as error:
        raise InputError(f"{path.name}, line {error.lineno or 1}: {error.msg}") from None
    except OSError as error:
        raise InputError(f"{path.name}: {error.strerror}") from None
    except (ValueError, RecursionError, MemoryError):
        raise InputError(f"{path.name} cannot be read as Python") from None


def inspect_sources(spec: TrackerSpec) -> TrackerSpec:
    """Adds the version and the imports, or the problem that stops the tracker from running."""
    if spec.problem:
        return spec
    try:
        entry = _entry_files(spec)
        imports = {item.name for path in _reach(entry, eager=True) for item in _outside_imports(path)}
        version = _version(spec, entry)
    except InputError as error:
        return replace(spec, problem=str(error))
    except OSError as error:
        return replace(spec, problem=f"{Path(error.filename or spec.path).name}: {error.strerror}")
    return replace(spec, version=version, imports=frozenset(imports), problem=_unmet_need(spec))


def _unmet_need(spec: TrackerSpec) -> str:
    if missing := [name for name in spec.requires if find_spec(name) is None]:
        return f"it needs {', '.join(missing)}, which is not installed"
    try:
        check_obtainable(spec.weights, spec.resolve_parameters({}))
    except WeightsError as error:
        return str(error)
    return ""


def _entry_files(spec: TrackerSpec) -> list[Path]:
    if not spec.module:
        return [spec.path]
    files = list(_module_files(spec.path, spec.module))
    target = spec.path.joinpath(*spec.module.split("."))
    if target.with_suffix(".py") not in files and target / "__init__.py" not in files:
        raise InputError(f"its folder has no module {spec.module}")
    return files


def _version(spec: TrackerSpec, entry: list[Path]) -> str:
    files = {"": spec.path}
    if spec.module:
        files = {path.relative_to(spec.path).as_posix(): path for path in _content(spec.path)}
    if spec.bundled:
        shared = [path for path in _reach(entry, eager=False) if not path.is_relative_to(spec.path)]
        files |= {"/" + path.relative_to(LIBRARY).as_posix(): path for path in shared}
    digests = sorted((name, _digest(path, _stamp(path))) for name, path in files.items())
    return hashlib.sha256(ascii(digests).encode()).hexdigest()[:16]


def _content(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".") and name != "__pycache__"]
        paths = (Path(parent, name) for name in names if not name.startswith("."))
        yield from filter(Path.is_file, paths)


def _reach(entry: list[Path], *, eager: bool) -> set[Path]:
    """The files of the plugin and of this library that `entry` imports, directly or not."""
    reached: set[Path] = set()
    waiting = list(entry)
    while waiting:
        path = waiting.pop()
        if path in reached:
            continue
        reached.add(path)
        for item in _imports(path, _stamp(path)):
            package, _, rest = item.name.partition(".")
            if eager and not item.eager:
                continue
            if 0 < item.level <= len(path.parents):
                waiting += _module_files(path.parents[item.level - 1], item.name)
            elif package == LIBRARY.name:
                waiting += _module_files(LIBRARY, rest)
    return reached


def _outside_imports(path: Path) -> Iterator[_Import]:
    return (item for item in _imports(path, _stamp(path)) if item.eager and not item.level)


def _module_files(package: Path, dotted: str) -> Iterator[Path]:
    """The files that run when `dotted` is imported from `package`."""
    candidates = [package / "__init__.py"]
    for part in filter(None, dotted.split(".")):
        candidates += [package / f"{part}.py", package / part / "__init__.py"]
        package /= part
    return filter(Path.is_file, candidates)


def _stamp(path: Path) -> tuple[int, int, int]:
    """Changes whenever the file does; part of the caches' keys, as the site lists trackers often."""
    status = path.stat()
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


@lru_cache(maxsize=4096)
def _digest(path: Path, stamp: object) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@lru_cache(maxsize=4096)
def _imports(path: Path, stamp: object) -> tuple[_Import, ...]:
    found = []
    waiting: list[tuple[ast.AST, bool]] = [(parse(path), True)]
    while waiting:
        node, eager = waiting.pop()
        if isinstance(node, ast.Import):
            found += [_Import(alias.name, 0, eager) for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            prefix = f"{node.module}." if node.module else ""
            found += [_Import(prefix + alias.name, node.level, eager) for alias in node.names]
        elif not isinstance(node, ast.expr):
            deferred = isinstance(node, ast.FunctionDef) or (
                isinstance(node, ast.If) and ast.unparse(node.test).endswith("TYPE_CHECKING")
            )
            waiting += [(child, eager and not deferred) for child in ast.iter_child_nodes(node)]
    return tuple(found)
