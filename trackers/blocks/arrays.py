"""The array types that the blocks hand to each other.

Points, sizes and shifts are (x, y), like boxes. Shapes are (rows, columns), like NumPy's.
"""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from trackers.contract import Floats

Map: TypeAlias = NDArray[np.float32]
"""Values on a grid: (rows, columns), or (channels, rows, columns) for features."""

Spectrum: TypeAlias = NDArray[np.complex64]
"""The real FFT of a Map over its last two axes."""

Pair: TypeAlias = Floats | Sequence[float]
"""An (x, y) point, size or shift."""

Shape: TypeAlias = tuple[int, int]
