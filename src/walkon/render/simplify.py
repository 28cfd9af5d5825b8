"""Lighter meshes, for people who are small in the picture and for soft shadows."""

import numpy as np

from walkon.arrays import Floats, Ints
from walkon.body.model import Part, Skin
from walkon.geometry.mesh import Mesh


def simplified(skin: Skin, cell: float) -> Skin:
    """Merge the vertices in each cube of a grid, `cell` metres wide. The face no longer moves."""
    return Skin(tuple(_simplified_part(part, cell) for part in skin.parts), skin.inverse_bind)


def coarse_triangles(positions: Floats, triangles: Ints, cell: float) -> tuple[Ints, Ints]:
    """One vertex from each cube of a grid, and the triangles (fewer, 3) between them, wound either way."""
    order = np.argsort(positions[:, 1], kind="stable")  # The lowest is kept, so that soles still touch the floor.
    cubes = _cubes(positions, cell)
    occupied, first = np.unique(cubes[order], return_index=True)
    merged = np.sort(_with_area(np.searchsorted(occupied, cubes)[triangles]), axis=1)
    _, distinct = np.unique(merged @ [1 << 42, 1 << 21, 1], return_index=True)
    return order[first], merged[distinct].astype(np.int32)


def _cubes(positions: Floats, cell: float) -> Ints:
    return np.asarray((np.floor(positions / cell).astype(np.int64) + 2**15) @ [1 << 32, 1 << 16, 1])


def _with_area(triangles: Ints) -> Ints:
    return np.asarray(triangles[(triangles != np.roll(triangles, 1, axis=1)).all(axis=1)])


def _simplified_part(part: Part, cell: float) -> Part:
    mesh = part.mesh
    # Vertices that face apart stay apart, or a thin limb would collapse to a line.
    keys = _cubes(mesh.positions, cell) * 8 + (mesh.normals > 0.0) @ [1, 2, 4]
    _, kept, merged, counts = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
    triangles = _with_area(merged[mesh.triangles])
    positions, normals, colors = (
        np.stack([np.bincount(merged, column) / counts for column in rows.T], axis=1).astype(np.float32)
        for rows in (mesh.positions, mesh.normals, mesh.colors)
    )
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    lighter = Mesh(positions, normals, colors, triangles.astype(np.int32), mesh.material)
    return Part(part.name, lighter, part.joints[kept], part.weights[kept])
