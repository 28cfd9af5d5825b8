"""Skinning by dual quaternions (Kavan and others, 2007), which keeps a twisted limb from collapsing."""

import math

import numpy as np

from walkon.arrays import Floats, Ints
from walkon.geometry import quat
from walkon.geometry.rigid import add, inverse, mul, put_vec, rotate, scale, vec_at
from walkon.kernels import kernel


def blend_dual(matrices: Floats, joints: Ints, weights: Floats, positions: Floats, normals: Floats) -> None:
    """In place, by the joints' matrices (joints, 3, 4). Any scale or shear in those is blended linearly."""
    turns = quat.from_matrix(matrices[..., :3])
    stretches = quat.to_matrix(quat.inverse(turns)) @ matrices[..., :3]
    duals = 0.5 * quat.mul(np.pad(matrices[..., 3], ((0, 0), (0, 1))), turns)
    _blend(np.hstack([turns, duals, stretches.reshape(-1, 9)]), joints, weights, positions, normals)


@kernel
def _blend(table: Floats, joints: Ints, weights: Floats, positions: Floats, normals: Floats) -> None:
    m = np.empty(table.shape[1])
    for vertex in range(len(positions)):
        m[:] = 0.0
        for slot in range(4):
            joint, weight, side = joints[vertex, slot], weights[vertex, slot], 0.0
            for part in range(4):
                side += m[part] * table[joint, part]
            for part in range(len(m)):
                m[part] += table[joint, part] * (-weight if side < 0.0 and part < 8 else weight)
        size = 1.0 / math.sqrt(m[0] ** 2 + m[1] ** 2 + m[2] ** 2 + m[3] ** 2)
        turn = m[0] * size, m[1] * size, m[2] * size, m[3] * size
        sx, sy, sz, _ = mul((m[4], m[5], m[6], m[7]), inverse(turn))
        x, y, z = vec_at(positions, vertex)
        bound = m[8] * x + m[9] * y + m[10] * z, m[11] * x + m[12] * y + m[13] * z, m[14] * x + m[15] * y + m[16] * z
        put_vec(positions, vertex, add(rotate(turn, bound), scale((sx, sy, sz), 2.0 * size)))
        put_vec(normals, vertex, rotate(turn, vec_at(normals, vertex)))
