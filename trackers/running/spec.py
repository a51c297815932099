"""What is known of a tracker without running any of its code."""

import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from trackers.errors import InputError
from trackers.parameters import Parameter, Value
from trackers.running.weights import Weights

IMAGE_FORMS = ("gray", "rgb", "bgr", "pil")


@dataclass(frozen=True)
class TrackerSpec:
    """`path` is the plugin's file or folder. `module` is dotted, within that folder, and empty for a file."""

    id: str
    title: str
    path: Path
    description: str = ""
    version: str = ""
    module: str = ""
    class_name: str = ""
    image: str = "gray"
    random: bool = False
    parameters: Mapping[str, Parameter] = field(default_factory=dict)
    presets: Mapping[str, Mapping[str, Value]] = field(default_factory=dict)
    environment: str = ""
    requires: tuple[str, ...] = ()
    weights: tuple[Weights, ...] = ()
    imports: frozenset[str] = frozenset()
    bundled: bool = False
    problem: str = ""

    @property
    def available(self) -> bool:
        return not self.problem

    def without_place(self, text: str) -> str:
        """For messages about a copy of the plugin, whose folder means nothing to its author."""
        return text.replace(f"{self.path if self.module else self.path.parent}{os.sep}", "")

    def check_available(self) -> None:
        if self.problem:
            raise InputError(f"tracker {self.id} is unavailable: {self.problem}")

    def resolve_parameters(self, given: Mapping[str, object], preset: str = "") -> dict[str, object]:
        """Every parameter's value: the default, under the preset's, under the one given."""
        if preset and preset not in self.presets:
            known = ", ".join(self.presets) or "none"
            raise InputError(f"tracker {self.id} has no preset {preset!r}; it has {known}")
        values: dict[str, object] = {name: parameter.default for name, parameter in self.parameters.items()}
        for name, value in {**self.presets.get(preset, {}), **given}.items():
            if name not in self.parameters:
                known = ", ".join(self.parameters) or "none"
                raise InputError(f"tracker {self.id} has no parameter {name!r}; it has {known}")
            try:
                values[name] = self.parameters[name].check(value)
            except InputError as error:
                raise InputError(f"tracker {self.id}: {error}") from None
        return values

    @classmethod
    def from_json(cls, described: Mapping[str, Any]) -> "TrackerSpec":
        """Enough of `as_json` to show a tracker and resolve its parameters, but not to run it."""
        parameters = [
            Parameter(**keys | {"choices": tuple(keys["choices"])}) for keys in described["parameters"]
        ]
        return cls(
            **{key: described[key] for key in ("id", "title", "description", "version", "random", "presets")},
            path=Path(),
            # A database may hand back a large float as an integer.
            parameters={item.name: replace(item, default=item.check(item.default)) for item in parameters},
        )

    def as_json(self) -> dict[str, object]:
        """For users and the API, so without the plugin's place on this machine."""
        return {
            "id": self.id,
            "title": self.title,
            "description": self.description,
            "version": self.version,
            "available": self.available,
            "problem": self.problem,
            "image": self.image,
            "random": self.random,
            "environment": self.environment,
            "requires": list(self.requires),
            "weights": [asdict(weights) for weights in self.weights],
            "parameters": [
                asdict(parameter) | {"choices": list(parameter.choices)}
                for parameter in self.parameters.values()
            ],
            "presets": {name: dict(values) for name, values in self.presets.items()},
        }
