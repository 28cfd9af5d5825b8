"""How a thing is shown: a disc where it lies on the floor, and a small ball where it does not."""

import numpy as np

from walkon.geometry.mesh import Material, Mesh, vertex_normals
from walkon.geometry.rigid import Vec
from walkon.motion.take import Prop

_SEGMENTS = 24
_COLOR = (0.03, 0.22, 0.62)
_MATERIAL = Material("thing", roughness=0.45)


def marker(name: str, at: Vec, floor: float) -> Prop:
    if abs(at[1] - floor) < 0.03:
        # A ring, so that it hides nothing of the feet that stop in it.
        return Prop(name, at, _turned([(0.33, 0.0), (0.325, 0.003), (0.305, 0.003), (0.3, 0.0)]))
    return Prop(name, at, _turned([(0.06 * np.sin(a), -0.06 * np.cos(a)) for a in np.linspace(0.02, np.pi - 0.02, 13)]))


def _turned(profile: list[tuple[float, float]]) -> Mesh:
    """Spin a line of (radius, height) about the vertical."""
    angles = np.arange(_SEGMENTS * 2) * np.pi / _SEGMENTS
    positions = np.array([(r * np.sin(a), y, r * np.cos(a)) for r, y in profile for a in angles], dtype=np.float32)
    grid = np.arange(len(positions), dtype=np.int32).reshape(len(profile), -1)
    beside = np.roll(grid, -1, axis=1)
    corners = [(grid[:-1], beside[:-1], beside[1:]), (grid[:-1], beside[1:], grid[1:])]
    triangles = np.concatenate([np.stack(corner, axis=-1).reshape(-1, 3) for corner in corners])
    colors = np.tile(np.array(_COLOR, dtype=np.float32), (len(positions), 1))
    return Mesh(positions, vertex_normals(positions, triangles), colors, triangles, _MATERIAL)
