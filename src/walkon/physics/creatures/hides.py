"""A creature's smooth skin, each vertex of which is a fixed blend of its masses."""

import numpy as np
from scipy.interpolate import CubicSpline, PchipInterpolator

from walkon.arrays import Floats
from walkon.body.human.surface import grid_triangles
from walkon.geometry.mesh import Material, Mesh, vertex_normals
from walkon.physics.creatures.plans import MASSES, NOSE, SECTIONS, TAIL

_RINGS, _SIDES = 61, 14
# From nose to tail: the share of the length, and the width and height as shares of the masses' own.
_PROFILES = {
    "worm": (
        (0, 0, 0),
        (0.015, 0.5, 0.5),
        (0.08, 0.95, 1),
        (0.3, 1.05, 1.1),
        (0.9, 0.9, 0.95),
        (0.985, 0.45, 0.45),
        (1, 0, 0),
    ),
    "snake": (
        *((0, 0, 0), (0.01, 0.6, 0.4), (0.05, 1.15, 0.75), (0.1, 0.7, 0.7), (0.4, 1, 1), (0.75, 0.75, 0.8)),
        *((0.95, 0.22, 0.25), (1, 0, 0)),
    ),
    "fish": (
        *((0, 0, 0), (0.02, 0.55, 1.1), (0.15, 1.5, 3.6), (0.36, 1.7, 4.7), (0.6, 1.2, 3.2), (0.79, 0.5, 1.0)),
        *((0.86, 0.2, 1.9), (0.99, 0.08, 4.8), (1, 0, 4.8)),
    ),
}


def hide_of(kind: str, plan: Floats, color: Floats, places: Floats) -> tuple[Floats, Mesh]:
    """The blends (vertices, masses), and the mesh of creatures whose masses are at `places` (creatures, masses, 3)."""
    masses, along = np.eye(MASSES), np.linspace(0.0, 1.0, _RINGS)
    along = along - 0.1 * np.sin(2.0 * np.pi * along) * 0.8  # The ends need more rings.
    corners = masses[:NOSE].reshape(SECTIONS, 4, MASSES)
    knots = 0.5 - np.r_[0.5, plan[:NOSE:4, 2], -0.5]
    spine = CubicSpline(knots, np.vstack([masses[NOSE], corners.mean(axis=1), masses[TAIL]]), bc_type="natural")
    left, up = (
        CubicSpline(knots[1:-1], np.einsum("c,scm->sm", signs, corners) / 4.0)(np.clip(along, knots[1], knots[-2]))
        for signs in ((1, 1, -1, -1), (-1, 1, -1, 1))
    )
    profile = np.array(_PROFILES[kind], float)
    width, height = PchipInterpolator(profile[:, 0], profile[:, 1:])(along).T[..., None]
    share, turn = along[:, None], np.arange(_SIDES) * 2.0 * np.pi / _SIDES
    across, rise, reach = width * np.sin(turn), height * np.cos(turn), np.broadcast_to(share, (_RINGS, _SIDES)).copy()
    shade = np.ones((_RINGS, _SIDES))
    if kind == "fish":
        rise[:, 0] += 2.6 * np.interp(along, (0.27, 0.36, 0.62, 0.68), (0, 1, 0.45, 0))
        rise[:, _SIDES // 2] -= 1.3 * np.interp(along, (0.55, 0.62, 0.72), (0, 1, 0))
        reach -= 0.09 * np.clip((share - 0.86) / 0.14, 0.0, 1.0) * (1.0 - np.abs(np.cos(turn)))  # a forked tail
        shade = np.where((share > 0.82) | (turn == 0.0), 0.5, 1.0)
    elif kind == "snake":
        shade = np.where((np.abs(share * 14 % 1 - 0.5) > np.abs(np.sin(turn / 2)) * 0.9) & (share > 0.1), 0.15, 1.0)
    else:
        rings = np.arange(_RINGS)[:, None] % 2
        across, rise, shade = across * (1 - 0.07 * rings), rise * (1 - 0.07 * rings), shade * (1 - 0.3 * rings)
    blends = (spine(reach) + across[..., None] * left[:, None] + rise[..., None] * up[:, None]).reshape(-1, MASSES)
    belly = np.clip(-np.cos(turn), 0.0, 1.0)[:, None] * (0.0 if kind == "worm" else 0.6)
    colors = shade[..., None] * color * (1.0 - belly) + 0.8 * belly
    if kind != "worm":
        eye = int(np.searchsorted(along, 0.09 if kind == "fish" else 0.025))
        colors[eye - 1 : eye + 2, [3, -3] if kind == "fish" else [2, -2]] = 0.005
    triangles = np.ascontiguousarray(grid_triangles(len(places), _RINGS, _SIDES, True), np.int32)
    shown = (blends @ places).reshape(-1, 3).astype(np.float32)
    colors = np.tile(colors.reshape(-1, 3), (len(places), 1)).astype(np.float32)
    return blends, Mesh(shown, vertex_normals(shown, triangles), colors, triangles, Material(kind, 0.4, True))
