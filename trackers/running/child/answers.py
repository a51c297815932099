"""Reduces what a tracker returned to numbers. The runner, which trusts no child, judges their values."""

import reprlib
from collections.abc import Mapping
from typing import Any


class NonsenseError(Exception):
    """The answer has none of the forms that the contract allows."""


def read_answer(answer: Any) -> list[float] | None:
    """x, y, w, h and confidence, which is 1 unless given; or None for "not visible"."""
    try:
        box, confidence = answer, 1.0
        if isinstance(answer, tuple | list) and len(answer) == 2:
            box, confidence = answer[0], _number(answer[1])
        if box is None:
            return None
        if len(box) == 4 and not isinstance(box, bytes | Mapping):
            return [*(_number(box[index]) for index in range(4)), confidence]
    except (TypeError, ValueError, OverflowError, RuntimeError):
        pass
    raise NonsenseError(f"returned {reprlib.repr(answer)}, not four numbers, (box, confidence) or None")


def _number(value: Any) -> float:
    if isinstance(value, str | bytes):
        raise TypeError
    return float(value)
