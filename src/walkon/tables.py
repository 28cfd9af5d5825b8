"""Arrays that grow by a row at a time."""

import numpy as np
from numpy.typing import DTypeLike

from walkon.arrays import Row, Rows


class Table:
    """`rows` is a contiguous view for kernels. Fetch it anew after the table grows."""

    def __init__(self, dtype: DTypeLike, *row_shape: int) -> None:
        self._store: Rows = np.zeros((1, *row_shape), dtype)
        self.rows: Rows = self._store[:0]

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def full(self) -> bool:
        return len(self.rows) == len(self._store)

    def append(self) -> Row:
        """Add a row of zeros and return it."""
        count = len(self.rows)
        if self.full:
            self.keep(self.rows)
        self.rows = self._store[: count + 1]
        return self.rows[count]

    def keep(self, rows: Rows, room: bool = True) -> None:
        """Hold just these rows, by default with room for as many again."""
        self._store = np.zeros((2 * len(rows) + 4 if room else len(rows), *self._store.shape[1:]), self._store.dtype)
        self._store[: len(rows)] = rows
        self.rows = self._store[: len(rows)]
