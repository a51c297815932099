"""A tracker's typed parameters, and the checking of values that come from code, forms or commands."""

import math
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeAlias

from trackers.errors import InputError

Value: TypeAlias = bool | int | float | str

TYPES = {"int": "a whole number", "float": "a finite number", "bool": "true or false", "str": "text"}
_TRUTH = {"true": True, "yes": True, "on": True, "1": True}
_TRUTH |= {"false": False, "no": False, "off": False, "0": False}


@dataclass(frozen=True)
class Parameter:
    name: str
    type: str
    default: Value
    help: str = ""
    min: float | None = None
    max: float | None = None
    choices: tuple[Value, ...] = ()

    def check(self, given: object) -> Value:
        """The value in this parameter's type. Text is parsed, so "0.5" and 0.5 give the same run."""
        value = self._typed(given)
        if self.choices and value not in self.choices:
            raise InputError(f"{self.name} must be one of {', '.join(map(str, self.choices))}, not {given!r}")
        if not isinstance(value, str):
            if self.min is not None and value < self.min:
                raise InputError(f"{self.name} must be at least {self.min}, not {value}")
            if self.max is not None and value > self.max:
                raise InputError(f"{self.name} must be at most {self.max}, not {value}")
        return value

    def _typed(self, given: object) -> Value:
        text = str(given).strip().lower()
        if self.type == "str" and isinstance(given, str):
            return given
        if self.type == "bool" and text in _TRUTH:
            return _TRUTH[text]
        with suppress(ValueError):
            if self.type == "int":
                return int(text.removesuffix(".0"))
            if self.type == "float" and math.isfinite(float(text)):
                return float(text)
        raise InputError(f"{self.name} must be {TYPES[self.type]}, not {given!r}")
