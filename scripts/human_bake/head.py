"""Points that ride on the head, for hair, brows, lashes, eyes and teeth, and the masks that colour the skin."""

import numpy as np
from scipy import sparse

from human_bake.source import Source
from human_bake.topology import neighbour_mean, picker, pin, triangulate
from walkon.arrays import Floats, Ints
from walkon.body.human.baked import BROW_GRID, SCALP_GRID, scalp_directions
from walkon.geometry.mesh import vertex_normals


def _lash_line(source: Source, group: str) -> Ints:
    """A lash cage's roots and then its tips, from the nose outward, (2, points)."""
    quads, vertices = source.quads(group), source.vertices
    uses = np.bincount(quads.ravel())
    neighbours = neighbour_mean(quads, len(vertices)).tolil().rows
    corners = np.flatnonzero(uses == 1)
    inner = corners[np.argsort(abs(vertices[corners, 0]))[:2]]
    lines = []
    for corner in inner[np.argsort(vertices[inner, 2])]:
        sides = []
        for step in set(neighbours[corner]) - {corner}:
            side = [corner, step]
            while uses[side[-1]] != 1:
                side += list(set(neighbours[side[-1]]) - set(side[-2:]))
            sides.append(side)
        lines.append(max(sides, key=len))
    return np.array(lines)


def riders(source: Source) -> dict[str, sparse.csr_array]:
    """The matrix that gives each named set of points from a figure's vertices. Left comes before right."""
    vertices, count = source.vertices, len(source.vertices)
    quads = source.quads("body")
    triangles = triangulate(quads[vertices[quads, 1].min(axis=1) > 0.55], vertices)
    eye = source.bone_end(vertices, "eye.L")

    # Hair passes over the skull, not the ears, so they are pressed flat before the scalp is pinned.
    ears = sparse.diags_array((neighbour_mean(quads, count) @ source.mask("ears") > 0.05).astype(float))
    relax = ears @ neighbour_mean(quads, count) + sparse.eye_array(count) - ears
    flatten = sparse.csr_array(relax)
    for _ in range(9):
        flatten = flatten @ flatten
        flatten.data[flatten.data < 1e-5] = 0.0
        flatten.eliminate_zeros()
        flatten = sparse.diags_array(1 / flatten.sum(axis=1)) @ flatten
    centre = np.array([0.0, eye[1] + 0.02, 0.052])
    scalp = pin(centre, scalp_directions().reshape(-1, 3), flatten @ vertices, triangles) @ flatten
    assert scalp.shape[0] == np.prod(SCALP_GRID)

    along, across = np.meshgrid(np.linspace(0, 1, BROW_GRID[0]), np.linspace(-1, 1, BROW_GRID[1]), indexing="ij")
    arch = np.polyval(np.polyfit([0, 0.3, 0.65, 1], [0.0145, 0.0178, 0.0195, 0.0135], 3), along)
    brow = np.stack([0.0095 + 0.0475 * along, eye[1] + arch + 0.007 * across, np.full_like(along, 0.08)], axis=-1)
    brows = np.concatenate([brow, brow * [-1, 1, 1]]).reshape(-1, 3)

    def lashes(number: int) -> sparse.csr_array:
        return picker(np.ravel([_lash_line(source, f"helper-{side}-eyelashes-{number}") for side in "lr"]), count)

    return {
        "scalp": sparse.csr_array(scalp),
        "brows": pin(brows, np.array([0.0, 0.0, 1.0]), vertices, triangles),
        "upper_lashes": lashes(2),
        "lower_lashes": lashes(1),
        "eyeball": picker(source.group("helper-l-eye"), count),
        "upper_teeth": picker(source.group("helper-upper-teeth"), count),
        "lower_teeth": picker(source.group("helper-lower-teeth"), count),
        "tongue": picker(source.group("helper-tongue"), count),
    }


def openness(positions: Floats, triangles: Ints, blockers: Floats) -> Floats:
    """The share of the sky that each vertex sees past a dense cloud of points, from depth maps."""
    normals = vertex_normals(positions, triangles)
    shares = np.random.default_rng(0).dirichlet(np.ones(3), 60)
    cloud = np.concatenate([np.einsum("sc,tcx->tsx", shares, positions[triangles]).reshape(-1, 3), blockers])
    cloud = cloud.astype(np.float32)
    seen, total = np.zeros(len(positions)), np.zeros(len(positions))
    cell, views = 0.001, 96
    for view in range(views):
        rise, turn = 1 - (2 * view + 1) / views, view * np.pi * (3 - np.sqrt(5))
        toward = np.array([np.cos(turn) * np.sqrt(1 - rise**2), rise, np.sin(turn) * np.sqrt(1 - rise**2)])
        axes = np.linalg.svd(toward[None])[2][1:].T
        depths = np.full(4096 * 4096, -9.0, dtype=np.float32)
        np.maximum.at(depths, (cloud @ axes / cell + 2048).astype(int) @ [4096, 1], (cloud @ toward).astype("f4"))
        lifted = positions + 0.0012 * normals
        clear = depths[(lifted @ axes / cell + 2048).astype(int) @ [4096, 1]] < lifted @ toward + 0.0005
        facing = np.maximum(normals @ toward, 0.0)
        seen += clear * facing
        total += facing
    return seen / total
