"""Posing a skin: face shapes first, then linear blend skinning, as in glTF, or dual quaternions."""

import math
from dataclasses import dataclass

import numpy as np

from walkon.arrays import Floats, Ints
from walkon.body.face import FACE_SHAPES
from walkon.body.model import Skin
from walkon.geometry.lanes import LANES, load, store
from walkon.geometry.rigid import quat_at, rotate
from walkon.kernels import kernel
from walkon.motion.dual_skinning import blend_dual


@dataclass(frozen=True, slots=True, eq=False)
class PackedSkin:
    """The vertices of all of a skin's parts, one part after another."""

    positions: Floats  # (vertices, 3) float32, in the bind pose
    normals: Floats  # (vertices, 3) float32
    joints: Ints  # (vertices, 4) uint16
    weights: Floats  # (vertices, 4) float32
    inverse_bind: Floats  # (joints, 4, 4)
    other_shapes: tuple[str, ...]  # the morphs that follow the face shapes
    morph_starts: Ints  # (shapes + 1,), where each shape's rows begin in the next two
    morph_vertices: Ints  # (rows,) int32
    morph_deltas: Floats  # (rows, 3) float32
    dual: bool


def pack_skin(skin: Skin) -> PackedSkin:
    """Lay a skin out for posing many times."""
    firsts = np.cumsum([0, *(len(part.mesh.positions) for part in skin.parts)])
    vertices: list[Ints] = [np.empty(0, np.int32)]
    deltas: list[Floats] = [np.empty((0, 3), np.float32)]
    starts = [0]
    others = tuple(dict.fromkeys(name for part in skin.parts for name in part.morphs if name not in FACE_SHAPES))
    for shape in (*FACE_SHAPES, *others):
        starts.append(starts[-1])
        for first, part in zip(firsts, skin.parts, strict=False):
            if morph := part.morphs.get(shape):
                vertices.append(morph.vertices + first)
                deltas.append(morph.deltas)
                starts[-1] += len(morph.vertices)

    def joined(arrays: list[Floats]) -> Floats:
        return np.ascontiguousarray(np.concatenate(arrays), dtype=np.float32)

    return PackedSkin(
        positions=joined([part.mesh.positions for part in skin.parts]),
        normals=joined([part.mesh.normals for part in skin.parts]),
        joints=np.ascontiguousarray(np.concatenate([part.joints for part in skin.parts]), dtype=np.uint16),
        weights=joined([part.weights for part in skin.parts]),
        inverse_bind=np.array(skin.inverse_bind, dtype=np.float32),
        other_shapes=others,
        morph_starts=np.array(starts),
        morph_vertices=np.concatenate(vertices).astype(np.int32),
        morph_deltas=joined(deltas),
        dual=skin.dual,
    )


def pose_skin(skin: PackedSkin, places: Floats, turns: Floats, face: Floats) -> tuple[Floats, Floats]:
    """Positions and unit normals, each (vertices, 3) float32.

    `places` (joints, 3) and `turns` (joints, 4) are one frame of `world_pose`, and `face` (52,) one of a clip.
    The weights of the skin's other shapes may follow in `face`.
    Far from the origin, subtract a point nearby from `places` first: float32 resolves only 1 mm at 10 km.
    """
    matrices = np.empty((len(places), 3, 4), np.float32)
    _joint_matrices(places, turns, skin.inverse_bind, matrices)
    positions, normals = skin.positions.copy(), skin.normals.copy()
    _morph(skin.morph_starts, skin.morph_vertices, skin.morph_deltas, np.array(face, dtype=np.float32), positions)
    if skin.dual:
        blend_dual(matrices, skin.joints, skin.weights, positions, normals)
    else:
        _blend(matrices, skin.joints, skin.weights, positions, normals)
    return positions, normals


@kernel
def _joint_matrices(places: Floats, turns: Floats, inverse_bind: Floats, matrices: Floats) -> None:
    for joint in range(len(places)):
        for column in range(4):
            bound = inverse_bind[joint, 0, column], inverse_bind[joint, 1, column], inverse_bind[joint, 2, column]
            turned = rotate(quat_at(turns, joint), (bound[0] + 0.0, bound[1] + 0.0, bound[2] + 0.0))
            for row in range(3):
                matrices[joint, row, column] = turned[row] + (places[joint, row] if column == 3 else 0.0)


@kernel
def _morph(starts: Ints, vertices: Ints, deltas: Floats, face: Floats, positions: Floats) -> None:
    for shape in range(len(face)):
        if face[shape] != 0.0:
            for row in range(starts[shape], starts[shape + 1]):
                for axis in range(3):
                    positions[vertices[row], axis] += face[shape] * deltas[row, axis]


@kernel
def _blend(matrices: Floats, joints: Ints, weights: Floats, positions: Floats, normals: Floats) -> None:
    """A matrix's twelve numbers are blended as two sets of lanes, which overlap."""
    flat, m = matrices.reshape(-1, 12), np.empty((2, LANES), np.float32)
    for vertex in range(np.uint64(len(positions))):
        upper = lower = load(flat, 0, 0) * 0.0
        for slot in range(4):
            weight, joint = weights[vertex, slot], joints[vertex, slot]
            upper, lower = upper + weight * load(flat, joint, 0), lower + weight * load(flat, joint, 4)
        store(m, 0, 0, upper)
        store(m, 1, 0, lower)
        x, y, z = positions[vertex, 0], positions[vertex, 1], positions[vertex, 2]
        u, v, w = normals[vertex, 0], normals[vertex, 1], normals[vertex, 2]
        positions[vertex, 0] = m[0, 0] * x + m[0, 1] * y + m[0, 2] * z + m[0, 3]
        positions[vertex, 1] = m[0, 4] * x + m[0, 5] * y + m[0, 6] * z + m[0, 7]
        positions[vertex, 2] = m[1, 4] * x + m[1, 5] * y + m[1, 6] * z + m[1, 7]
        nx, ny = m[0, 0] * u + m[0, 1] * v + m[0, 2] * w, m[0, 4] * u + m[0, 5] * v + m[0, 6] * w
        nz = m[1, 4] * u + m[1, 5] * v + m[1, 6] * w
        size = math.sqrt(nx * nx + ny * ny + nz * nz + np.float32(1e-20))
        normals[vertex, 0], normals[vertex, 1], normals[vertex, 2] = nx / size, ny / size, nz / size
