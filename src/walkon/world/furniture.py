"""Seats, about the point on the ground below their middle, facing +Z."""

from functools import cache

from walkon.geometry import solids
from walkon.geometry.mesh import Mesh

DEPTH = 0.36
_WOOD, _STEEL = (0.42, 0.24, 0.1), (0.1, 0.11, 0.13)


@cache
def stool(height: float) -> Mesh:
    parts = [solids.rounded_box((0.42, 0.035, DEPTH), 0.015, _WOOD, (0.0, height - 0.0175, 0.0))]
    for x in (-1, 1):
        frame = [(0.21, 0.005, 0.16), (0.19, height - 0.045, 0.14), (0.19, height - 0.045, -0.14), (0.21, 0.005, -0.18)]
        parts.append(solids.tube([(x * a, y, z) for a, y, z in frame], 0.011, _STEEL, bend=0.04))
    return solids.merged(parts)


def chair(height: float) -> Mesh:
    parts = [stool(height), solids.rounded_box((0.42, 0.15, 0.022), 0.01, _WOOD, (0.0, height + 0.3, -0.235))]
    for x in (-0.15, 0.15):
        post = [(x, height - 0.045, -0.1), (x, height - 0.045, -0.22), (x, height + 0.33, -0.255)]
        parts.append(solids.tube(post, 0.011, _STEEL, bend=0.05))
    return solids.merged(parts)
