"""Named NumPy arrays in one database column, as an .npz file."""

import io
from typing import Any

import numpy as np
from numpy.typing import NDArray


def pack(**arrays: Any) -> bytes:
    buffer = io.BytesIO()
    np.savez(buffer, **arrays)
    return buffer.getvalue()


def unpack(packed: bytes | memoryview) -> dict[str, NDArray[Any]]:
    return dict(np.load(io.BytesIO(packed), allow_pickle=False))
