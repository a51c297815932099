"""Reads a plugin's source without running it: what it imports, and the hash that is its version."""

import ast
import hashlib
import os
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from trackers.errors import InputError
from trackers.formats.files import LITTER
from trackers.running.spec import TrackerSpec

LIBRARY = Path(__file__).resolve().parents[1]
MOST_SOURCE_BYTES = 2 << 20


class _Import(NamedTuple):
    name: str
    level: int
    eager: bool
    """Made as the module loads, not within a function."""


def read_source(path: Path) -> bytes:
    """The site parses what is submitted, and a syntax tree is a hundred times the size of its source."""
    if path.stat().st_size > MOST_SOURCE_BYTES:
        raise InputError(f"{path.name} is larger than {MOST_SOURCE_BYTES >> 20} MB; keep data in other files")
    return path.read_bytes()


def parse(path: Path) -> ast.Module:
    try:
        return ast.parse(read_source(path), path.name)
    except SyntaxError as error:
        raise InputError(f"{path.name}, line {error.lineno or 1}: {error.msg}") from None
    except OSError as error:
        raise InputError(f"{path.name}: {error.strerror}") from None
    except (ValueError, RecursionError, MemoryError):
        raise InputError(f"{path.name} cannot be read as Python") from None


def inspect_sources(spec: TrackerSpec) -> TrackerSpec:
    """Adds the version and the imports, or the mistake in the plugin's files."""
    if spec.problem:
        return spec
    try:
        entry = _entry_files(spec)
        reached = _reach(spec.path, entry, eager=True)
        imports = frozenset(item.name for path in reached for item in _outside_imports(path))
        version = _version(spec, entry)
    except InputError as error:
        return replace(spec, problem=str(error))
    except OSError as error:
        return replace(spec, problem=f"{Path(error.filename or spec.path).name}: {error.strerror}")
    for_got10k = any(name.partition(".")[0] == "got10k" for name in imports)
    image = spec.image or ("pil" if for_got10k else "gray")
    return replace(spec, version=version, imports=imports, image=image)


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
        files = {path.relative_to(spec.path).as_posix(): path for path in plugin_files(spec.path)}
    if spec.bundled:
        shared = [
            path for path in _reach(spec.path, entry, eager=False) if not path.is_relative_to(spec.path)
        ]
        files |= {"/" + path.relative_to(LIBRARY).as_posix(): path for path in shared}
    digests = sorted((name, _digest(path, _stamp(path))) for name, path in files.items())
    return hashlib.sha256(ascii(digests).encode()).hexdigest()[:16]


def plugin_files(folder: Path) -> Iterator[Path]:
    """What belongs to a plugin, and so to its version."""
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if _counts(name)]
        yield from filter(Path.is_file, (Path(parent, name) for name in names if _counts(name)))


def _counts(name: str) -> bool:
    return not name.startswith(".") and name.lower() not in LITTER


def _reach(plugin: Path, entry: list[Path], *, eager: bool) -> set[Path]:
    """The files of the plugin and of this library that `entry` imports, directly or not."""
    reached: set[Path] = set()
    waiting = list(entry)
    while waiting:
        path = waiting.pop()
        if path in reached:
            continue
        reached.add(path)
        is_own = path.is_relative_to(plugin)
        for item in _imports(path, _stamp(path)):
            package, _, rest = item.name.partition(".")
            if eager and not item.eager:
                continue
            if item.level:
                above = path.parents[min(item.level, len(path.parents)) - 1]
                if above.is_relative_to(plugin) or above.is_relative_to(LIBRARY):
                    waiting += _module_files(above, item.name)
            elif package == LIBRARY.name:
                waiting += _library_files(rest)
            elif is_own:
                waiting += _module_files(plugin, item.name)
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


@lru_cache(maxsize=4096)
def _library_files(dotted: str) -> list[Path]:
    """Unlike a plugin's folder, the library gains no files while it runs."""
    return list(_module_files(LIBRARY, dotted))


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
