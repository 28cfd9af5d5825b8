"""Meshes while they are being made: cut, joined and lofted, and at last turned into parts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from walkon.arrays import Bools, Floats, Ints
from walkon.body import hanim
from walkon.body.face import FACE_SHAPES
from walkon.body.model import Morph, Part
from walkon.geometry.mesh import Material, Mesh, vertex_normals

_STILL = 3e-5  # metres: a morph leaves out vertices that move less


def smoothstep(start: ArrayLike, end: ArrayLike, value: ArrayLike) -> Floats:
    """0 at `start` and 1 at `end`, which may be the smaller."""
    share = np.clip(np.subtract(value, start) / np.subtract(end, start), 0.0, 1.0)
    return np.asarray(share * share * (3.0 - 2.0 * share))


def unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12))


def mix(first: ArrayLike, second: ArrayLike, share: ArrayLike) -> Floats:
    """Blend vectors (..., n) by shares (...)."""
    return np.asarray(np.add(first, np.subtract(second, first) * np.asarray(share)[..., None]))


def bound_to(joint: int) -> Floats:
    """The weights of a vertex that follows one joint."""
    return np.asarray(np.arange(hanim.JOINT_COUNT) == joint, dtype=np.float32)


def grid_triangles(sheets: int, rows: int, columns: int, closed: bool = False) -> Ints:
    """Triangles of grids that face the viewer when columns run to the right and rows upward."""
    index = np.arange(sheets * rows * columns).reshape(sheets, rows, columns)
    if closed:
        index = np.concatenate([index, index[..., :1]], axis=2)
    a, b, c, d = index[:, :-1, :-1], index[:, :-1, 1:], index[:, 1:, 1:], index[:, 1:, :-1]
    return np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)


@dataclass(frozen=True, slots=True, eq=False)
class Surface:
    positions: Floats  # (vertices, 3)
    normals: Floats
    colors: Floats
    weights: Floats  # (vertices, joints)
    triangles: Ints

    @staticmethod
    def of(positions: Floats, triangles: Ints, colors: ArrayLike, weights: Floats) -> "Surface":
        """Colours and weights are broadcast to the positions, which may have any leading axes."""
        leading = positions.shape[:-1]
        flat = positions.reshape(-1, 3)
        return Surface(
            flat,
            vertex_normals(flat, triangles),
            np.broadcast_to(colors, (*leading, 3)).reshape(-1, 3),
            np.broadcast_to(weights.astype(np.float32), (*leading, hanim.JOINT_COUNT)).reshape(len(flat), -1),
            triangles,
        )

    @staticmethod
    def loft(grids: Floats, colors: ArrayLike, weights: Floats, closed: bool = False) -> "Surface":
        """One grid of points (rows, columns, 3), or many."""
        rows, columns = grids.shape[-3:-1]
        triangles = grid_triangles(grids.size // (3 * rows * columns), rows, columns, closed)
        return Surface.of(grids, triangles, colors, weights)

    def _vertex_data(self) -> tuple[Floats, Floats, Floats, Floats]:
        return self.positions, self.normals, self.colors, self.weights

    def keep(self, wanted: Bools) -> tuple["Surface", Ints]:
        """Only the triangles that touch a wanted vertex, and which vertices remain."""
        triangles = self.triangles[wanted[self.triangles].any(axis=1)]
        used = np.flatnonzero(np.bincount(triangles.ravel()))
        numbers = np.zeros(len(wanted), dtype=np.intp)
        numbers[used] = np.arange(len(used))
        positions, normals, colors, weights = (data[used] for data in self._vertex_data())
        return Surface(positions, normals, colors, weights, numbers[triangles]), used

    def cut(self, field: Floats) -> tuple["Surface", Ints]:
        """The part where a value given at each vertex is positive, and the edges (edges, 2) along the cut."""
        inside = field[self.triangles] > 0
        count = inside.sum(axis=1)
        crossed = (count == 1) | (count == 2)
        tip_kept = count[crossed] == 1
        odd_corner = np.argmax(inside[crossed] == tip_kept[:, None], axis=1)
        tip, second, third = np.take_along_axis(self.triangles[crossed], (odd_corner[:, None] + range(3)) % 3, 1).T
        pairs = np.sort(np.stack([np.tile(tip, 2), np.concatenate([second, third])], axis=1), axis=1)
        edges, which = np.unique(pairs, axis=0, return_inverse=True)
        near, far = which.reshape(2, -1) + len(field)
        start, end = edges.T
        share = np.clip(field[start] / (field[start] - field[end]), 0.01, 0.99).astype(np.float32)
        positions, normals, colors, weights = (
            np.concatenate([data, mix(data[start], data[end], share)]) for data in self._vertex_data()
        )
        triangles = [
            self.triangles[count == 3],
            np.stack([tip, near, far], axis=1)[tip_kept],
            np.stack([near, second, third], axis=1)[~tip_kept],
            np.stack([near, third, far], axis=1)[~tip_kept],
        ]
        whole = Surface(positions, unit(normals), colors, weights, np.concatenate(triangles))
        kept, used = whole.keep(np.ones(len(positions), dtype=bool))
        border = np.where(tip_kept[:, None], np.stack([near, far], axis=1), np.stack([far, near], axis=1))
        return kept, np.searchsorted(used, border)

    def mirrored(self) -> "Surface":
        """The same on the other side of the body."""
        other = {"l_": "r_", "r_": "l_"}
        twins = [hanim.JOINTS.index(other.get(name[:2], name[:2]) + name[2:]) for name in hanim.JOINTS]
        flip = np.array([-1.0, 1.0, 1.0])
        return Surface(
            self.positions * flip, self.normals * flip, self.colors, self.weights[:, twins], self.triangles[:, ::-1]
        )

    def reshaded(self) -> "Surface":
        return replace(self, normals=vertex_normals(self.positions, self.triangles))

    def part(self, material: Material, expressions: Floats | None = None) -> Part:
        """Named for its material. `expressions` (face shapes, vertices, 3) become its morphs."""
        joints = np.argsort(-self.weights, axis=1, kind="stable")[:, :4]
        weights = np.take_along_axis(self.weights, joints, axis=1)
        weights = (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)
        mesh = Mesh(
            self.positions.astype(np.float32),
            unit(self.normals).astype(np.float32),
            np.clip(self.colors, 0.0, 1.0).astype(np.float32),
            np.ascontiguousarray(self.triangles, dtype=np.int32),
            material,
        )
        morphs = {}
        if expressions is not None:
            for name, deltas in zip(FACE_SHAPES, expressions, strict=True):
                moved = np.flatnonzero(np.einsum("vx,vx->v", deltas, deltas) > _STILL**2)
                if len(moved):
                    morphs[name] = Morph(moved.astype(np.int32), deltas[moved].astype(np.float32))
        return Part(material.name, mesh, np.where(weights > 0, joints, 0).astype(np.uint16), weights, morphs)


def join(surfaces: Sequence[Surface]) -> Surface:
    starts = np.cumsum([0] + [len(surface.positions) for surface in surfaces[:-1]])
    positions, normals, colors, weights = map(np.concatenate, zip(*(s._vertex_data() for s in surfaces), strict=True))
    triangles = [surface.triangles + start for surface, start in zip(surfaces, starts, strict=True)]
    return Surface(positions, normals, colors, weights, np.concatenate(triangles))
