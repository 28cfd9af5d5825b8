"""The space that a surface encloses, in cubic cells. The surface may have holes, layers and separate parts."""

import itertools
import math
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from scipy import ndimage, sparse

from walkon.arrays import Bools, Floats, Ints
from walkon.geometry.rigid import add, between, cross, length, scale, sub, vec_at
from walkon.kernels import kernel
from walkon.rig.surface import Surface

_MARGIN = 4  # cells
_STEPS = [step for step in itertools.product((-1, 0, 1), repeat=3) if step > (0, 0, 0)]
_ALL_ROUND = np.ones((3, 3, 3), bool)


@dataclass(frozen=True, slots=True, eq=False)
class Solid:
    filled: Bools  # (x, y, z)
    origin: Floats  # the middle of the first cell
    cell: float

    @classmethod
    def of(cls, surface: Surface, cell: float) -> Self:
        low = (np.floor(surface.points.min(axis=0) / cell) - _MARGIN) * cell
        shell = np.zeros(np.ceil((surface.points.max(axis=0) - low) / cell).astype(int) + _MARGIN, np.bool_)
        _mark((surface.points - low) / cell + 0.5, surface.triangles.astype(np.int64), shell)
        # A cell behind a hole is still walled in on five sides of six.
        walls = np.zeros(shell.shape, np.uint8)
        for axis in range(3):
            walls += np.logical_or.accumulate(shell, axis)
            walls += np.flip(np.logical_or.accumulate(np.flip(shell, axis), axis), axis)
        return cls(ndimage.binary_fill_holes(walls >= 5), low, cell)

    def points(self) -> Floats:
        """The middle of each filled cell."""
        return np.asarray(np.argwhere(self.filled) * self.cell + self.origin)

    def cells(self, points: Floats) -> tuple[Ints, Ints, Ints]:
        """An index into `filled`."""
        index = np.clip(np.round((points - self.origin) / self.cell).astype(int), 0, np.subtract(self.filled.shape, 1))
        return index[..., 0], index[..., 1], index[..., 2]

    def holds(self, points: Floats) -> Bools:
        return self.filled[self.cells(points)]

    def in_one_piece(self) -> Self:
        """Small gaps between large parts are closed, and what is still apart is left out."""
        filled = self.filled
        for gap in range(1, _MARGIN):
            labels = ndimage.label(filled, _ALL_ROUND)[0]
            sizes = np.bincount(labels[filled], minlength=2)
            largest = labels == max(int(sizes.argmax()), 1)
            if sizes.max() > 0.99 * sizes.sum():
                break
            near_both = (ndimage.binary_dilation(part, _ALL_ROUND, gap) for part in (largest, filled & ~largest))
            filled = filled | np.logical_and(*near_both)
        return replace(self, filled=largest)

    def peeled(self) -> Self:
        """Without its outermost cells, so that limbs that only touched are apart."""
        return replace(self, filled=ndimage.binary_erosion(self.filled))

    def paths(self) -> Any:
        """The distances between neighbours among `points`, as a graph."""
        cells = np.argwhere(self.filled)
        number = np.full(self.filled.shape, -1, np.int32)
        number[self.filled] = np.arange(len(cells))
        others = np.column_stack([number[tuple((cells + step).T)] for step in _STEPS])
        here, step = np.nonzero(others >= 0)
        lengths = self.cell * np.linalg.norm(_STEPS, axis=1)[step]
        return sparse.csr_array((lengths, (here, others[here, step])), shape=(len(cells), len(cells)))

    def run(self, start: Floats, way: Floats, most: float = 0.5) -> float:
        """How far the solid goes on from a point along a direction."""
        along = np.arange(0.0, most, self.cell / 2.0)
        inside = np.append(self.holds(start + along[:, None] * way), False)
        return float(np.argmin(inside)) * self.cell / 2.0

    def centred(self, point: Floats, *ways: Floats) -> Floats:
        """The point, moved along each direction in turn to the middle of the solid."""
        for way in ways:
            point = point + way * (self.run(point, way) - self.run(point, -way)) / 2.0
        return point


@kernel
def _mark(points: Floats, triangles: Ints, shell: Bools) -> None:
    """In rows along each triangle's longest side, so that a sliver costs no more than its length."""
    for triangle in range(len(triangles)):
        a = vec_at(points, triangles[triangle, 0])
        b = vec_at(points, triangles[triangle, 1])
        c = vec_at(points, triangles[triangle, 2])
        for _ in range(2):
            if length(sub(b, a)) < max(length(sub(c, b)), length(sub(a, c))):
                a, b, c = b, c, a
        base = length(sub(b, a))
        rows = math.ceil(2.0 * length(cross(sub(b, a), sub(c, a))) / (base + 1e-12)) + 1
        steps = math.ceil(2.0 * base) + 1
        for row in range(rows + 1):
            start, end = between(a, c, row / rows), between(b, c, row / rows)
            for step in range(steps + 1):
                x, y, z = add(start, scale(sub(end, start), step / steps))
                shell[int(x), int(y), int(z)] = True
