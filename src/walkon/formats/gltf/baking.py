"""Effects as what glTF has: morph targets for a mesh, and for particles a mesh in each frame."""

from dataclasses import replace

import numpy as np

from walkon.arrays import Floats
from walkon.formats.gltf.document import VERTEX_DATA, Document, Json
from walkon.formats.gltf.surfaces import primitive_of
from walkon.geometry.mesh import Material, Mesh, vertex_normals
from walkon.motion.effects import AT, COLOR, OPACITY, RADIUS, TAIL, Sprites

MOST_MORPHS, MOST_SOLIDS = 64, 600
_CLOSE_ENOUGH = 0.001  # metres RMS
_CORNERS = np.array([(0, 1, 0), (0.94, -0.33, 0), (-0.47, -0.33, -0.82), (-0.47, -0.33, 0.82)])
_FACES = np.array([(0, 1, 2), (0, 2, 3), (0, 3, 1), (1, 3, 2)], np.int32)


def morphing_mesh(document: Document, name: str, mesh: Mesh, states: Floats) -> tuple[int, Floats]:
    """The mesh, and its weights (frames, morphs). The morphs are the principal components of its motion."""
    moves = (states - states[0]).reshape(len(states), -1)
    basis = np.linalg.svd(moves[:: len(moves) // 300 + 1], full_matrices=False)[2][:MOST_MORPHS]
    weights = (moves @ basis.T).astype(float)
    left = np.sum(moves.astype(float) ** 2) - np.cumsum(np.sum(weights**2, axis=0))
    count = min(1 + int(np.sum(left > _CLOSE_ENOUGH**2 * moves.size / 3)), len(basis))
    sizes = np.maximum(np.abs(weights[:, :count]).max(axis=0), 1e-9)
    weights, basis = weights[:, :count] / sizes, basis[:count] * sizes[:, None]
    normals = np.array([vertex_normals(each, mesh.triangles) for each in states])
    turns = np.linalg.pinv(weights, 1e-4).astype(np.float32) @ (normals - normals[0]).reshape(len(states), -1)
    primitive = primitive_of(document, replace(mesh, positions=states[0], normals=normals[0]))
    primitive["targets"] = [
        {
            key: document.accessor(values.reshape(-1, 3).astype(np.float32), VERTEX_DATA, bounds=True)
            for key, values in (("POSITION", move), ("NORMAL", turn))
        }
        for move, turn in zip(basis, turns, strict=True)
    ]
    return document.add("meshes", {"name": name, "primitives": [primitive], "weights": [0] * count}), weights


def particle_mesh(document: Document, name: str, look: Sprites, rows: Floats) -> int | None:
    """Up to MOST_SOLIDS small see-through tetrahedra, or None if there is no particle."""
    rows = rows[:: (len(rows) - 1) // MOST_SOLIDS + 1]
    if not len(rows := rows[rows[:, OPACITY] > 0.0]):
        return None
    corners = rows[:, None, AT : AT + 3] + rows[:, None, RADIUS:COLOR] * _CORNERS
    corners[:, 1] += rows[:, TAIL : TAIL + 3]
    triangles = (_FACES + 4 * np.arange(len(rows))[:, None, None]).reshape(-1, 3)
    x, y, z = np.clip(rows[:, COLOR:OPACITY].mean(axis=0), 0.0, 1.0).round(1).tolist()
    material = Material(name, 1.0, True, alpha_mode="BLEND", emissive=(x, y, z) if look.glows else (0.0, 0.0, 0.0))
    up = np.tile([0.0, 1.0, 0.0], (4 * len(rows), 1))
    primitive: Json = primitive_of(document, Mesh(corners.reshape(-1, 3), up, np.ones_like(up), triangles, material))
    primitive["attributes"]["COLOR_0"] = document.accessor(
        np.repeat(rows[:, COLOR:].clip(0, 1), 4, axis=0), VERTEX_DATA
    )
    return document.add("meshes", {"name": name, "primitives": [primitive]})
