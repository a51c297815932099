"""Imports a plugin's class."""

import sys
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from trackers.running.child.got10k_base import provide_got10k_base


def load_class(path: str, module: str, class_name: str, version: str, bundled: bool) -> Any:
    """The plugin is imported under its version, so it can clash with no library and no other plugin."""
    name = f"ustrack_plugin_{version}"
    if name not in sys.modules:
        if not bundled:
            provide_got10k_base()
            if module:
                # Research code imports its neighbours by bare name. Last in line, they shadow no library.
                sys.path.append(path)
        _import_as(name, Path(path))
    return getattr(import_module(f"{name}.{module}" if module else name), class_name)


def wrap_image(image: Any, form: str) -> Any:
    return import_module("PIL.Image").fromarray(image) if form == "pil" else image


def _import_as(name: str, path: Path) -> None:
    source = path / "__init__.py" if path.is_dir() else path
    if not source.exists():
        sys.modules[name] = ModuleType(name)
        sys.modules[name].__path__ = [str(path)]
        return
    spec = spec_from_file_location(name, source)
    if spec is None or spec.loader is None:
        raise ImportError(f"{path.name} is not a Python file")
    sys.modules[name] = module_from_spec(spec)
    try:
        spec.loader.exec_module(sys.modules[name])
    except BaseException:
        del sys.modules[name]
        raise
