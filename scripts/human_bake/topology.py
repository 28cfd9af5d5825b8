"""Sparse operators on quad meshes, and rays against triangles."""

import numpy as np
from scipy import sparse

from walkon.arrays import Floats, Ints


def triangulate(quads: Ints, positions: Floats) -> Ints:
    """Split along the shorter diagonal, which keeps a symmetric mesh symmetric."""
    corners = positions[quads]
    first, second = (np.linalg.norm(corners[:, i] - corners[:, i + 2], axis=1) for i in (0, 1))
    turned = np.where((first <= second)[:, None], quads, np.roll(quads, 1, axis=1))
    return np.concatenate([turned[:, [0, 1, 2]], turned[:, [0, 2, 3]]])


def picker(rows: Ints, count: int, shares: Floats | None = None) -> sparse.csr_array:
    """The matrix that mixes the vertices in each row of `rows`, evenly or by `shares`."""
    rows = rows.reshape(len(rows), -1)
    values = np.full(rows.shape, 1 / rows.shape[1]) if shares is None else shares
    at = np.repeat(np.arange(len(rows)), rows.shape[1]), rows.ravel()
    return sparse.csr_array((values.ravel(), at), shape=(len(rows), count))


def _row_means(matrix: sparse.csr_array) -> sparse.csr_array:
    return sparse.csr_array(sparse.diags_array(1 / np.maximum(matrix.sum(axis=1), 1e-9)) @ matrix)


def _edges(quads: Ints) -> tuple[Ints, Ints, Ints]:
    pairs = np.sort(np.stack([quads, np.roll(quads, -1, axis=1)], axis=2).reshape(-1, 2), axis=1)
    edges, of_quad, uses = np.unique(pairs, axis=0, return_inverse=True, return_counts=True)
    return edges, of_quad.reshape(-1, 4), uses


def neighbour_mean(quads: Ints, count: int) -> sparse.csr_array:
    """Averages each vertex with its neighbours. One on a border looks only along the border."""
    edges, _, uses = _edges(quads)
    on_border = np.isin(np.arange(count), edges[uses == 1])
    start, end = np.concatenate([edges, edges[:, ::-1]]).T
    counted = ~on_border[start] | np.tile(uses == 1, 2)
    links = sparse.csr_array((counted.astype(float), (start, end)), shape=(count, count))
    return _row_means(links + sparse.eye_array(count))


def subdivide(quads: Ints, count: int) -> tuple[sparse.csr_array, Ints]:
    """Split each quad in four: the matrix that gives the new vertices, and the new quads."""
    edges, of_quad, _ = _edges(quads)
    used, corners = np.unique(quads, return_inverse=True)
    matrix = sparse.vstack([picker(used, count), picker(edges, count), picker(quads, count)], format="csr")
    middles = of_quad + len(used)
    centres = np.repeat(np.arange(len(quads))[:, None], 4, axis=1) + len(used) + len(edges)
    finer = np.stack([corners.reshape(-1, 4), middles, centres, np.roll(middles, 1, axis=1)], axis=2).reshape(-1, 4)
    return neighbour_mean(finer, matrix.shape[0]) @ matrix, finer


def pin(origins: Floats, directions: Floats, positions: Floats, triangles: Ints) -> sparse.csr_array:
    """The matrix that gives the last point at which each ray leaves the mesh."""
    first = positions[triangles[:, 0]]
    along, across = positions[triangles[:, 1]] - first, positions[triangles[:, 2]] - first
    rows, shares = [], []
    for origin, direction in zip(*np.broadcast_arrays(origins, directions), strict=True):
        normal, offset = np.cross(direction, across), origin - first
        area = np.sum(along * normal, axis=1) + 1e-18
        swept = np.cross(offset, along)
        u, v = np.sum(offset * normal, axis=1) / area, swept @ direction / area
        inside = (u > -1e-6) & (v > -1e-6) & (u + v < 1 + 1e-6)
        if not inside.any():
            raise ValueError(f"The ray from {origin} along {direction} misses the mesh.")
        hit = np.argmax(np.where(inside, np.sum(across * swept, axis=1) / area, -np.inf))
        rows.append(triangles[hit])
        shares.append((1 - u[hit] - v[hit], u[hit], v[hit]))
    return picker(np.array(rows), len(positions), np.array(shares))
