"""Names for the array types in signatures. Shapes are given in each docstring."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]
Bytes: TypeAlias = NDArray[np.uint8]

# A structured array and one of its records. Kernels read their fields as attributes, which no type describes.
Rows: TypeAlias = Any
Row: TypeAlias = Any
