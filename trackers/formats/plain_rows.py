"""Rows of numbers as programs write them, read four times as fast as NumPy reads text."""

from typing import cast

import numpy as np
import simdjson

from trackers.contract import Floats

WITHIN_A_NUMBER = b"0123456789.+-eE"
# JSON has no NaN, so a number that no measurement gives stands in for it.
NAN_STAND_IN = b"-1.2345678901234e308"


def plain_rows(data: bytes) -> Floats | None:
    """None unless every line is the same count of numbers with commas between, and nothing else."""
    data = data.rstrip()
    # Looking for one byte is far quicker than a `replace` that finds nothing.
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n")
    if has_nan := b"n" in data:
        data = data.replace(b"nan", NAN_STAND_IN)
    separators = data.translate(None, WITHIN_A_NUMBER) + b"\n"
    columns = separators.index(b"\n") + 1
    rows = len(separators) // columns
    if separators != (b"," * (columns - 1) + b"\n") * rows:
        return None
    try:
        array = cast(simdjson.Array, simdjson.Parser().parse(b"[%b]" % data.replace(b"\n", b",")))
        values = np.frombuffer(array.as_buffer(of_type="d")).reshape(rows, columns)
    except (ValueError, RuntimeError):
        return None
    return np.where(values == float(NAN_STAND_IN), np.nan, values) if has_nan else values
