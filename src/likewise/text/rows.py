"""The names that every part uses for a collection's rows."""

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.int64]  # Positions in a collection, from 0.
Vectors = NDArray[np.float32]  # A row for each text.

NONE = -1  # In place of a position: there is no such row.
