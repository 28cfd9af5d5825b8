"""All the parts of a skin as one surface."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from walkon.arrays import Floats, Ints
from walkon.geometry.mesh import vertex_normals
from walkon.motion.figure import Figure
from walkon.motion.mapping.reposing import blended, placed, rest_matrices

_SEAM = 1e-5  # of the surface's size


@dataclass(frozen=True, slots=True, eq=False)
class Surface:
    points: Floats  # (points, 3)
    triangles: Ints  # (triangles, 3)

    @classmethod
    def of(cls, figure: Figure) -> Self:
        """The figure's vertices at rest, one part after another."""
        assert figure.skin
        parts, matrices = figure.skin.parts, rest_matrices(figure)
        firsts = np.cumsum([0, *(len(part.mesh.positions) for part in parts)])
        return cls(
            np.concatenate([placed(part, blended(part, matrices)) for part in parts]),
            np.concatenate([part.mesh.triangles + first for part, first in zip(parts, firsts, strict=False)]),
        )

    def welded(self) -> tuple["Surface", Ints]:
        """With one point where a seam had several, and the new point of each old one."""
        return self.merged(np.round(self.points / (_SEAM * np.ptp(self.points, axis=0).max())).astype(np.int64))

    def thinned(self, most: int) -> tuple["Surface", Ints]:
        """With at most about so many points. Only those that an edge joins are merged, so limbs stay apart."""
        surface = self
        index: Ints = np.arange(len(self.points))
        cell = float(np.ptp(self.points, axis=0).max()) / 400.0
        while len(surface.points) > most:
            cells, (a, b) = np.floor(self.points / cell).astype(np.int64), self.edges().T
            inside = (cells[a] == cells[b]).all(axis=1)
            pieces = connected_components(linked(a[inside], b[inside], np.ones(inside.sum()), len(cells)))[1]
            loose = cell > np.ptp(self.points, axis=0).max() / 100.0  # A soup of triangles has no edges to go by.
            surface, index = self.merged(cells if loose else pieces[:, None])
            cell *= 1.3
        return surface, index

    def merged(self, keys: Ints) -> tuple["Surface", Ints]:
        """Points with equal rows of `keys` become their mean."""
        rows = np.ascontiguousarray(keys, dtype=np.int64).view(f"V{8 * keys.shape[1]}")[:, 0]
        index = np.unique(rows, return_inverse=True)[1]
        points = np.column_stack([np.bincount(index, column) for column in self.points.T]) / np.bincount(index)[:, None]
        triangles = index[self.triangles]
        return Surface(points, triangles[(triangles != np.roll(triangles, 1, axis=1)).all(axis=1)]), index

    def edges(self) -> Ints:
        """(3 x triangles, 2). Most come twice."""
        return self.triangles[:, (0, 1, 1, 2, 2, 0)].reshape(-1, 2)

    def normals(self) -> Floats:
        return vertex_normals(self.points, self.triangles)

    def areas(self) -> Floats:
        a, b, c = self.points[self.triangles.T]
        return np.asarray(np.linalg.norm(np.cross(b - a, c - a), axis=1) / 2.0)

    def pieces(self) -> Ints:
        """For each point, the number of the piece that edges join it to."""
        a, b = self.edges().T
        return np.asarray(connected_components(linked(a, b, np.ones(len(a)), len(self.points)))[1])


def linked(a: Ints, b: Ints, values: Floats, count: int) -> Any:
    """A symmetrical sparse matrix. Values of the same pair add up."""
    return sparse.csr_array((np.r_[values, values], (np.r_[a, b], np.r_[b, a])), shape=(count, count))
