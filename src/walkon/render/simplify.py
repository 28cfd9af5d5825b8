"""Lighter skins for people who are small in the picture."""

import numpy as np

from walkon.body.model import Part, Skin
from walkon.geometry.mesh import Mesh


def simplified(skin: Skin, cell: float) -> Skin:
    """Merge the vertices in each cube of a grid, `cell` metres wide. The face no longer moves."""
    return Skin(tuple(_simplified_part(part, cell) for part in skin.parts), skin.inverse_bind)


def _simplified_part(part: Part, cell: float) -> Part:
    mesh = part.mesh
    cubes = np.floor(mesh.positions / cell).astype(np.int64) + 2**15
    # Vertices that face apart stay apart, or a thin limb would collapse to a line.
    keys = ((cubes[:, 0] << 32 | cubes[:, 1] << 16 | cubes[:, 2]) << 3) + (mesh.normals > 0.0) @ [1, 2, 4]
    _, kept, merged, counts = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
    triangles = merged[mesh.triangles]
    triangles = triangles[(triangles != np.roll(triangles, 1, axis=1)).all(axis=1)]
    positions, normals, colors = (
        np.stack([np.bincount(merged, column) / counts for column in rows.T], axis=1).astype(np.float32)
        for rows in (mesh.positions, mesh.normals, mesh.colors)
    )
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    lighter = Mesh(positions, normals, colors, triangles.astype(np.int32), mesh.material)
    return Part(part.name, lighter, part.joints[kept], part.weights[kept])
