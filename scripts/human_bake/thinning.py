"""Takes triangles out where MakeHuman has more than a whole figure on screen needs."""

import heapq

import numpy as np

from walkon.arrays import Bools, Floats, Ints
from walkon.geometry.mesh import vertex_normals


def _facing(corners: Floats) -> tuple[Floats, Floats]:
    """Unit normals, and a roundness that falls toward 0 for slivers."""
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    areas = np.linalg.norm(normals, axis=1) + 1e-18
    return normals / areas[:, None], areas / np.sum((corners - np.roll(corners, 1, axis=1)) ** 2, axis=(1, 2))


def thin(triangles: Ints, positions: Floats, removable: Bools, removals: int) -> Ints:
    """Merge `removals` vertices into neighbours, shortest and flattest edges first. No vertex moves."""
    faces = triangles.copy()
    alive = np.ones(len(faces), dtype=bool)
    normals = vertex_normals(positions, triangles)
    around: dict[int, set[int]] = {}
    for face, corners in enumerate(faces.tolist()):
        for vertex in corners:
            around.setdefault(vertex, set()).add(face)

    def neighbours(vertex: int) -> set[int]:
        return set(faces[list(around[vertex])].ravel().tolist()) - {vertex}

    def entry(gone: int, kept: int) -> tuple[float, int, int]:
        bend = 1.0 - normals[gone] @ normals[kept]
        return float(np.sum((positions[gone] - positions[kept]) ** 2) * (1.0 + 6.0 * bend)), gone, kept

    free = {vertex for vertex in around if removable[vertex] and len(neighbours(vertex)) == len(around[vertex])}
    queue = sorted(entry(vertex, other) for vertex in free for other in neighbours(vertex))
    while removals and queue:
        _, gone, kept = heapq.heappop(queue)
        shared = around[gone] & around[kept]
        if len(shared) != 2 or len(neighbours(gone) & neighbours(kept)) != 2:
            continue
        stretched = sorted(around[gone] - shared)
        after = np.where(faces[stretched] == gone, kept, faces[stretched])
        (was, was_round), (becomes, roundness) = _facing(positions[faces[stretched]]), _facing(positions[after])
        if np.sum(was * becomes, axis=1).min() < 0.8 or roundness.min() < min(0.12, was_round.min()):
            continue
        for face in shared:
            alive[face] = False
            for vertex in faces[face]:
                around[vertex].discard(face)
        faces[stretched] = after
        around[kept].update(stretched)
        around[gone].clear()
        removals -= 1
        for other in neighbours(kept):
            for pair in ((kept, other), (other, kept)):
                if pair[0] in free:
                    heapq.heappush(queue, entry(*pair))
    return faces[alive]
