"""Simple coloured solids, from which equipment is put together. Colours are linear RGB, and axles lie along X."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from walkon.arrays import Floats
from walkon.geometry import quat
from walkon.geometry.mesh import Material, Mesh
from walkon.geometry.rigid import NO_TURN, Vec

EQUIPMENT = Material("equipment", roughness=0.45)
_STEPS_IN_A_BEND = 6


def tube(path: ArrayLike, radius: ArrayLike, color: Vec, *, bend: float = 0.0, sides: int = 10) -> Mesh:
    """A round tube with domed ends along points (n, 3), with one radius or one for each point.

    Each corner is rounded off from `bend` metres before it, where there is room. No two neighbours may coincide.
    """
    points = np.asarray(path, dtype=float)
    line = np.column_stack([points, np.broadcast_to(radius, len(points))])
    line = _bent(line, bend) if bend else line
    points, radii = line[:, :3], line[:, 3]
    legs = _unit(np.diff(points, axis=0))
    along = _unit(np.concatenate([legs[:1], legs[:-1] + legs[1:], legs[-1:]]))
    # Each ring's axes are carried over from the ring before, so that the tube does not twist.
    across = [np.eye(3)[np.argmin(np.abs(along[0]))]]
    for direction in along:
        across.append(_unit(across[-1] - direction * (across[-1] @ direction)))
    first = np.array(across[1:])
    turn = np.arange(sides)[:, None] * 2.0 * np.pi / sides
    outward = first[:, None] * np.cos(turn) + np.cross(along, first)[:, None] * np.sin(turn)
    rings = points[:, None] + radii[:, None, None] * outward

    def dome(end: int, sign: float) -> tuple[Floats, Floats]:
        width, rise = np.array([0.75, 0.0])[:, None, None], sign * np.array([0.35, 0.45])[:, None, None]
        shell = points[end] + radii[end] * (width * outward[end] + rise * along[end])
        return shell, _unit(0.6 * width * outward[end] + sign * along[end])

    (start, start_normals), (end, end_normals) = dome(0, -1.0), dome(-1, 1.0)
    normals = np.concatenate([start_normals[::-1], outward, end_normals])
    return _sheet(np.concatenate([start[::-1], rings, end]), color, normals)


def turned(profile: ArrayLike, color: Vec, *, sides: int = 24) -> Mesh:
    """Spin a line of (x, radius) about the X axis. The outside is where the line runs toward +X.

    A point given twice makes a sharp edge.
    """
    line = np.asarray(profile, dtype=float)
    legs = _unit(np.diff(line, axis=0))
    along = _unit(np.concatenate([legs[:1], legs[:-1] + legs[1:], legs[-1:]]))
    if np.allclose(line[0], line[-1]):
        along[0] = along[-1] = _unit(legs[0] + legs[-1])
    turn = np.arange(sides) * 2.0 * np.pi / sides

    def spun(x: Floats, radius: Floats) -> Floats:
        return np.stack(
            [np.outer(x, np.ones(sides)), np.outer(radius, np.cos(turn)), np.outer(radius, np.sin(turn))], -1
        )

    return _sheet(spun(line[:, 0], line[:, 1]), color, spun(-along[:, 1], along[:, 0]))


def ring(radius: float, thickness: float, color: Vec, *, width: float | None = None, sides: int = 40) -> Mesh:
    """A hoop about the X axis. `radius` is to its middle, and `width` is along X: by default its thickness."""
    turn = np.linspace(0.0, 2.0 * np.pi, 9)
    section = [(width or thickness) / 2.0 * np.sin(turn), radius + thickness / 2.0 * np.cos(turn)]
    return turned(np.column_stack(section), color, sides=sides)


def wheel(radius: float, width: float, tyre: Vec, hub: Vec, *, spokes: int = 5) -> Mesh:
    """A moulded wheel about the X axis, with a round tyre. Its spokes show it turning."""
    depth = min(width, 0.5 * radius)
    inner = radius - depth
    parts = [
        ring(radius - depth / 2.0, depth, tyre, width=width, sides=28 if radius < 0.12 else 48),
        ring(inner, 0.4 * depth, hub, width=0.8 * width, sides=20),
        tube([(-0.45 * width, 0.0, 0.0), (0.45 * width, 0.0, 0.0)], 0.3 * inner, hub),
    ]
    for turn in np.arange(spokes) * 2.0 * np.pi / spokes:
        spoke = tube([(0.0, 0.0, 0.0), (0.0, inner * np.cos(turn), inner * np.sin(turn))], 0.13 * inner, hub, sides=6)
        parts.append(spoke)
    return merged(parts)


def rounded_box(size: ArrayLike, rounding: float, color: Vec, at: ArrayLike = (0.0, 0.0, 0.0)) -> Mesh:
    """A box of whole width, height and depth `size` about `at`, its edges rounded to a radius."""
    half = np.asarray(size, dtype=float) / 2.0
    rounding = min(rounding, float(half.min()))
    # A ball, cut in eight and pulled apart. The directions on each cut come twice, once for each side.
    quarter = np.linspace(0.0, np.pi / 2.0, 4)
    turn = np.concatenate([quarter + part * np.pi / 2.0 for part in range(4)])
    tilt = np.concatenate([[0.0], quarter, quarter + np.pi / 2.0, [np.pi]])[:, None]
    outward = np.stack(np.broadcast_arrays(-np.cos(tilt), np.sin(tilt) * np.cos(turn), np.sin(tilt) * np.sin(turn)), -1)
    inner = np.r_[0.0, np.ones(8), 0.0][:, None]
    signs = (
        np.repeat([-1.0, 1.0], 5)[:, None],
        inner * np.repeat([1.0, -1.0, -1.0, 1.0], 4),
        inner * np.repeat([1.0, -1.0], 8),
    )
    corners = np.stack(np.broadcast_arrays(*signs), -1) * (half - rounding)
    return _sheet(corners + rounding * outward + np.asarray(at), color, outward)


def moved(mesh: Mesh, at: ArrayLike = (0.0, 0.0, 0.0), rotation: ArrayLike = NO_TURN) -> Mesh:
    """Turned by a quaternion, and then shifted."""
    turn = quat.to_matrix(np.asarray(rotation, dtype=float)).T
    positions, normals = mesh.positions @ turn + np.asarray(at), mesh.normals @ turn
    return replace(mesh, positions=positions.astype(np.float32), normals=normals.astype(np.float32))


def mirrored(mesh: Mesh) -> Mesh:
    """Left for right."""
    flip = np.array([-1.0, 1.0, 1.0], np.float32)
    triangles = np.ascontiguousarray(mesh.triangles[:, ::-1])
    return replace(mesh, positions=mesh.positions * flip, normals=mesh.normals * flip, triangles=triangles)


def merged(meshes: Iterable[Mesh], material: Material = EQUIPMENT) -> Mesh:
    parts = list(meshes)
    firsts = np.cumsum([0, *(len(part.positions) for part in parts[:-1])])
    return Mesh(
        np.concatenate([part.positions for part in parts]),
        np.concatenate([part.normals for part in parts]),
        np.concatenate([part.colors for part in parts]),
        np.concatenate([part.triangles + first for part, first in zip(parts, firsts, strict=True)]).astype(np.int32),
        material,
    )


def _sheet(rings: Floats, color: Vec, normals: Floats) -> Mesh:
    """The surface through rings (rings, sides, 3), each of which runs anticlockwise seen from the next."""
    positions = rings.reshape(-1, 3).astype(np.float32)
    grid = np.arange(len(positions), dtype=np.int32).reshape(rings.shape[:2])
    beside = np.roll(grid, -1, axis=1)
    corners = [(grid[:-1], beside[:-1], beside[1:]), (grid[:-1], beside[1:], grid[1:])]
    triangles = np.concatenate([np.stack(corner, axis=-1).reshape(-1, 3) for corner in corners])
    a, b, c = positions[triangles].transpose(1, 0, 2)
    triangles = triangles[np.linalg.norm(np.cross(b - a, c - a), axis=1) > 1e-11]
    outward = normals.reshape(-1, 3).astype(np.float32)
    return Mesh(positions, outward, np.tile(np.array(color, np.float32), (len(positions), 1)), triangles, EQUIPMENT)


def _bent(line: Floats, bend: float) -> Floats:
    """Replace each corner of a line (n, 4), whose last column is its radius, by a parabola."""
    lengths = np.linalg.norm(np.diff(line[:, :3], axis=0), axis=1)
    share = np.linspace(0.0, 1.0, _STEPS_IN_A_BEND + 1)[:, None]
    parts = [line[:1]]
    for corner in range(1, len(line) - 1):
        before, here, after = line[corner - 1 : corner + 2]
        reach = min(bend, 0.49 * lengths[corner - 1], 0.49 * lengths[corner])
        back, on = (before - here) * reach / lengths[corner - 1], (after - here) * reach / lengths[corner]
        parts.append(here + (1.0 - share) ** 2 * back + share**2 * on)
    return np.concatenate([*parts, line[-1:]])


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-30))
