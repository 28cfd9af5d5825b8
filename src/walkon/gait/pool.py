"""The gaits of one scene, end to end in one table, which is how the kernels see them."""

from collections.abc import Callable, Hashable

import numpy as np

from walkon.arrays import Rows
from walkon.gait import cycles as c
from walkon.gait.repertoire import NORMAL, Gait
from walkon.tables import Table

_RECENT = 48  # gaits that stay even if nobody has them: a rehearsal may


class GaitPool:
    """A gait is known by the number of its first row. The normal one's is 0."""

    def __init__(self, walkers: Table) -> None:
        self._walkers, self._gaits = walkers, Table(c.CYCLE, c.ROWS)
        self._slots: dict[Hashable, int] = {}  # the least recently asked for come first
        self._gaits.append()[:] = NORMAL.rows()
        self.rows: Rows = self._gaits.rows.reshape(-1)

    def first_row(self, gait: Gait) -> int:
        return 0 if gait is NORMAL else self._enter(gait, gait.rows)

    def between(self, first: int, second: int, share: float) -> int:
        """A gait on the way from one to another."""
        gaits = self._gaits.rows
        return self._enter(object(), lambda: c.blended(gaits[first // c.ROWS], gaits[second // c.ROWS], share))

    def _enter(self, key: Hashable, make: Callable[[], Rows]) -> int:
        slot = self._slots.pop(key, None)
        if slot is None:
            rows, slot = make(), self._free_slot()
            self._gaits.rows[slot] = rows
        self._slots[key] = slot
        return slot * c.ROWS

    def _free_slot(self) -> int:
        if stale := list(self._slots)[:-_RECENT]:
            fields = ("gait", "rest", "cycle", "changes")
            used = set(np.concatenate([self._walkers.rows[field].ravel() // c.ROWS for field in fields]).tolist())
            for key in stale:
                if self._slots[key] not in used:
                    return self._slots.pop(key)
        self._gaits.append()
        self.rows = self._gaits.rows.reshape(-1)
        return len(self._gaits) - 1
