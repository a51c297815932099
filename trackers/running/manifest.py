"""Reads the trackers that a folder's plugin.toml declares."""

import re
import tomllib
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from trackers.errors import InputError
from trackers.parameters import TYPES, Parameter
from trackers.running.sources import read_source
from trackers.running.spec import IMAGE_FORMS, TrackerSpec
from trackers.running.weights import Weights

MANIFEST = "plugin.toml"
MOST_WEIGHTS = 8

# An id becomes the name of a results folder and part of an address.
ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}")
_TRACKER_KEYS = {
    "class": str,
    "title": str,
    "description": str,
    "image": str,
    "random": bool,
    "environment": str,
    "requires": list,
    "parameters": dict,
    "presets": dict,
    "weights": list,
}
_WEIGHTS_KEYS = {"repo": str, "revision": str, "file": str, "keyword": str, "when": dict}
# No part starts with a dot, so that none can lead out of the folder of weights.
_WEIGHTS_FORMS = {
    "repo": (r"\w[\w.-]*/\w[\w.-]*", "a Hugging Face model, as owner/name"),
    "revision": (r"[0-9a-f]{40}", "a full commit hash, so that the file can never change"),
    "file": (r"\w[\w.-]*(/\w[\w.-]*)*", "a file's path within the model"),
}
_PARAMETER_KEYS = {
    "type": str,
    "default": object,
    "help": str,
    "min": (int, float),
    "max": (int, float),
    "choices": list,
}


def read_manifest(folder: Path) -> list[TrackerSpec]:
    """A mistake in one tracker's table becomes its `problem`, and leaves the others usable."""
    try:
        manifest = _parse(read_source(folder / MANIFEST))
        _check_table(manifest, "the file", {"trackers": dict})
        if not manifest.get("trackers"):
            raise InputError("it declares no tracker; add a [trackers.ID] table")
    except OSError as error:
        return [TrackerSpec(folder.name, folder.name, folder, problem=f"{MANIFEST}: {error.strerror}")]
    except (ValueError, RecursionError, InputError) as error:
        return [TrackerSpec(folder.name, folder.name, folder, problem=f"{MANIFEST}: {error}")]
    specs = []
    for tracker_id, table in manifest["trackers"].items():
        try:
            specs.append(_tracker(folder, tracker_id, table))
        except InputError as error:
            name = tracker_id if ID.fullmatch(tracker_id) else folder.name
            specs.append(TrackerSpec(name, name, folder, problem=f"{MANIFEST}: {error}"))
    return specs


@lru_cache(maxsize=64)
def _parse(content: bytes) -> dict[str, Any]:
    """The site lists its trackers on a page that is polled."""
    return tomllib.loads(content.decode("utf-8-sig"))


def _tracker(folder: Path, tracker_id: str, table: Any) -> TrackerSpec:
    if not ID.fullmatch(tracker_id):
        raise InputError(f"the id {tracker_id!r} must be up to 64 letters, digits, - and _")
    _check_table(table, f"trackers.{tracker_id}", _TRACKER_KEYS)
    module, _, class_name = table.get("class", "").partition(":")
    if not all(part.isidentifier() for part in [*module.split("."), class_name]):
        raise InputError('class must look like "module:ClassName"')
    if table.get("image", "gray") not in IMAGE_FORMS:
        raise InputError(f"image must be one of {', '.join(IMAGE_FORMS)}")
    if not all(isinstance(name, str) and name.isidentifier() for name in table.get("requires", [])):
        raise InputError('requires must list import names, such as ["torch"]')
    spec = TrackerSpec(
        id=tracker_id,
        title=table.get("title", tracker_id),
        path=folder,
        description=table.get("description", ""),
        module=module,
        class_name=class_name,
        image=table.get("image", ""),
        random=table.get("random", False),
        environment=table.get("environment", ""),
        parameters={name: _parameter(name, keys) for name, keys in table.get("parameters", {}).items()},
        requires=tuple(table.get("requires", [])),
    )
    presets = {}
    for preset, values in table.get("presets", {}).items():
        _check_table(values, f"preset {preset}", dict.fromkeys(spec.parameters, object))
        presets[preset] = {name: spec.parameters[name].check(value) for name, value in values.items()}
    weights = tuple(_weights(keys, spec) for keys in table.get("weights", []))
    if len(weights) > MOST_WEIGHTS:
        raise InputError(f"a tracker may declare at most {MOST_WEIGHTS} files of weights")
    return replace(spec, presets=presets, weights=weights)


def _weights(table: Any, spec: TrackerSpec) -> Weights:
    _check_table(table, "weights", _WEIGHTS_KEYS)
    weights = Weights(**{"repo": "", "revision": ""} | table)
    for key, (form, meaning) in _WEIGHTS_FORMS.items():
        if not re.fullmatch(form, getattr(weights, key), re.ASCII):
            raise InputError(f"in weights, {key} must be {meaning}")
    if not weights.keyword.isidentifier() or weights.keyword in spec.parameters:
        raise InputError(f"in weights, keyword {weights.keyword!r} must be a name that no parameter has")
    _check_table(weights.when, "weights.when", dict.fromkeys(spec.parameters, object))
    when = {name: spec.parameters[name].check(value) for name, value in weights.when.items()}
    return replace(weights, when=when)


def _parameter(name: str, table: Any) -> Parameter:
    _check_table(table, f"parameter {name}", _PARAMETER_KEYS)
    if not name.isidentifier():
        raise InputError(f"parameter {name!r} must be named like a Python keyword argument")
    if table.get("type") not in TYPES or "default" not in table:
        raise InputError(f"parameter {name} needs a default, and a type out of {', '.join(TYPES)}")
    parameter = Parameter(name, **table | {"choices": ()})
    parameter = replace(parameter, choices=tuple(map(parameter.check, table.get("choices", []))))
    return replace(parameter, default=parameter.check(parameter.default))


def _check_table(table: Any, where: str, kinds: dict[str, Any]) -> None:
    if not isinstance(table, dict):
        raise InputError(f"{where} must be a table")
    for key, value in table.items():
        if key not in kinds:
            raise InputError(f"{where} has the unknown key {key!r}; known keys: {', '.join(kinds) or 'none'}")
        if not isinstance(value, kinds[key]):
            raise InputError(f"in {where}, {key} cannot be {value!r}")
