"""Rows of numbers as programs write them, read several times as fast as NumPy reads text."""

from typing import cast

import numpy as np
import simdjson

from trackers.contract import Floats

NOT_SEPARATORS = b"0123456789.+-eE\r"
# JSON has no NaN, so a number that no measurement gives stands in for it.
NAN_STAND_IN = b"-1.2345678901234e308"


def plain_rows(data: bytes) -> Floats | None:
    """None unless every line is the same count of numbers with commas between, and nothing else."""
    data = data.rstrip()
    # Looking for one byte is far quicker than a `replace` that finds nothing.
    if has_nan := b"n" in data:
        data = data.replace(b"nan", NAN_STAND_IN)
    columns = _columns(data) if b"," in data else 1
    if not data or not columns or b"[" in data:
        return None
    try:
        array = cast(simdjson.Array, simdjson.Parser().parse(b"[%b]" % data.replace(b"\n", b",")))
        values = np.frombuffer(array.as_buffer(of_type="d")).reshape(-1, columns)
    except (ValueError, TypeError, RuntimeError):
        return None
    return np.where(values == float(NAN_STAND_IN), np.nan, values) if has_nan else values


def _columns(data: bytes) -> int:
    """0 where lines differ."""
    separators = data.translate(None, NOT_SEPARATORS) + b"\n"
    columns = separators.index(b"\n") + 1
    return columns if separators == (b"," * (columns - 1) + b"\n") * (len(separators) // columns) else 0
