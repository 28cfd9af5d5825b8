"""Lighter meshes, for people who are small in the picture and for soft shadows."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from walkon.arrays import Floats, Ints
from walkon.body.model import Morph, Part, Skin
from walkon.geometry.mesh import Mesh

_FINEST_STILL = 0.02  # metres
_WORN, _FINEST_WORN = (
    ("top", "trousers", "shoes", "hair"),
    0.015,
)  # Clothes and hair have no detail as fine as a face's.


def simplified(skin: Skin, cell: float, unit: float = 1.0) -> Skin:
    """Merge the vertices in each cube of a grid, `cell` metres wide. On a coarse one the face no longer moves.

    `unit` is the metres in one of the vertices' own.
    """
    cells = ((max(cell, _FINEST_WORN) if part.name in _WORN else cell) / unit for part in skin.parts)
    return replace(skin, parts=tuple(map(_simplified_part, skin.parts, cells)))


def coarse_triangles(positions: Floats, triangles: Ints, cell: float) -> tuple[Ints, Ints]:
    """One vertex from each cube of a grid, and the triangles (fewer, 3) between them, wound either way."""
    order = np.argsort(positions[:, 1], kind="stable")  # The lowest is kept, so that soles still touch the floor.
    cubes = _cubes(positions, cell)
    occupied, first = np.unique(cubes[order], return_index=True)
    return order[first], _distinct(np.sort(np.searchsorted(occupied, cubes)[triangles], axis=1))


@lru_cache(maxsize=512)
def _simplified_part(part: Part, cell: float) -> Part:
    mesh = part.mesh
    if mesh.material.texture:  # Merging would tear it along the seams of its picture.
        return part
    # Vertices that face apart stay apart, or a thin limb would collapse to a line.
    sides = np.argmax(np.column_stack([mesh.normals, -mesh.normals]), axis=1)
    _, kept, merged = np.unique(_cubes(mesh.positions, cell) * 6 + sides, return_index=True, return_inverse=True)
    counts = np.bincount(merged)

    def mean(rows: Floats) -> Floats:
        return np.stack([np.bincount(merged, column) / counts for column in rows.T], axis=1).astype(np.float32)

    positions, normals = mean(mesh.positions), mean(mesh.normals)
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    # The middle of a curved patch lies inside it, which would make everyone thinner.
    positions += normals * mean(np.sum((mesh.positions - positions[merged]) * mesh.normals, axis=1, keepdims=True))
    lighter = Mesh(positions, normals, mean(mesh.colors), _distinct(merged[mesh.triangles]), mesh.material)
    morphs = {}
    for name, morph in part.morphs.items() if cell < _FINEST_STILL else ():
        moved, places = np.unique(merged[morph.vertices], return_inverse=True)
        sums = np.stack([np.bincount(places, column, len(moved)) for column in morph.deltas.T], axis=1)
        morphs[name] = Morph(moved.astype(np.int32), (sums / counts[moved, None]).astype(np.float32))
    return Part(part.name, lighter, part.joints[kept], part.weights[kept], morphs)


def _cubes(positions: Floats, cell: float) -> Ints:
    # The offset keeps the faces of cubes off the midline, where rounding would split a seam.
    return np.asarray((np.floor(positions / cell + 0.47).astype(np.int64) + 2**15) @ [1 << 32, 1 << 16, 1])


def _distinct(triangles: Ints) -> Ints:
    """Leave out triangles that repeat another, or a corner of their own."""
    a, b, c = triangles[(triangles != np.roll(triangles, 1, axis=1)).all(axis=1)].astype(np.int64).T
    rotations = np.array([a << 42 | b << 21 | c, b << 42 | c << 21 | a, c << 42 | a << 21 | b])
    keys = np.unique(rotations.min(axis=0))
    return np.asarray(keys[:, None] >> [42, 21, 0] & (1 << 21) - 1, dtype=np.int32)
