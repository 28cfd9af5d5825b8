"""What point masses run into: the ground, boxes, capsules and each other."""

import math

import numpy as np

from walkon.arrays import Floats, Ints, Row, Rows
from walkon.geometry.rigid import (
    Vec,
    add,
    as_quat,
    between,
    dot,
    inverse,
    length,
    put_vec,
    rotate,
    scale,
    sub,
    vec_at,
)
from walkon.kernels import kernel, routine
from walkon.world.ground import OVERHEAD, ground_plane

# A capsule runs between its two `ends`, with a radius at each. A box has its middle and its half sizes there.
SOLID = np.dtype(
    [
        *((name, "f8", (2, 3)) for name in ("ends", "speeds")),
        ("radii", "f8", 2),
        ("turn", "f8", 4),
        ("box", "?"),
        ("arm", "?"),
    ],
    align=True,
)
_CLIMBED = 0.1  # metres; ground that is higher above a point is a ceiling to it, or a wall


def boxes(middles: Floats, halves: Floats, turns: Floats) -> Rows:
    rows = np.zeros(len(middles), SOLID)
    rows["ends"][:, 0], rows["ends"][:, 1], rows["turn"], rows["box"] = middles, halves, turns, True
    return rows


def near(solids: Rows, points: Floats, margin: float) -> Rows:
    """Those whose bounds come within a margin of the points' bounds."""
    if not (len(solids) and len(points)):
        return solids[:0]
    first, second, box = solids["ends"][:, 0], solids["ends"][:, 1], solids["box"][:, None]
    reach = np.where(box, np.linalg.norm(second, axis=1, keepdims=True), solids["radii"].max(axis=1, keepdims=True))
    second, reach = np.where(box, first, second), reach + margin
    within = (np.minimum(first, second) - reach < points.max(axis=0)) & (
        np.maximum(first, second) + reach > points.min(axis=0)
    )
    return solids[within.all(axis=1)]


@routine
def surface(solid: Row, at: Vec, ago: float) -> tuple[float, Vec, Vec]:
    """A point's distance, negative inside, with the way out and the surface's speed, as it was `ago` seconds back."""
    speed = vec_at(solid.speeds, 0)
    start = sub(vec_at(solid.ends, 0), scale(speed, ago))
    if solid.box:
        x, y, z = rotate(inverse(as_quat(solid.turn)), sub(at, start))
        a, b, c = sub((abs(x), abs(y), abs(z)), vec_at(solid.ends, 1))
        gap, out = max(a, b, c), (max(a, 0.0), max(b, 0.0), max(c, 0.0))
        if gap > 1e-12:
            gap = length(out)
            out = scale(out, 1.0 / gap)
        else:
            out = (0.0, 1.0, 0.0) if b >= gap else (1.0, 0.0, 0.0) if a >= gap else (0.0, 0.0, 1.0)
        out = math.copysign(out[0], x), math.copysign(out[1], y), math.copysign(out[2], z)
        return gap, rotate(as_quat(solid.turn), out), speed
    axis = sub(sub(vec_at(solid.ends, 1), scale(vec_at(solid.speeds, 1), ago)), start)
    share = min(max(dot(sub(at, start), axis) / (dot(axis, axis) + 1e-12), 0.0), 1.0)
    out = sub(sub(at, start), scale(axis, share))
    away = length(out) + 1e-12
    radius = solid.radii[0] + share * (solid.radii[1] - solid.radii[0])
    return away - radius, scale(out, 1.0 / away), between(speed, vec_at(solid.speeds, 1), share)


@routine
def floor(ground: Rows, at: Vec) -> tuple[float, Vec]:
    """A point's distance from the ground, and the way out."""
    height, by_x, by_z = ground_plane(ground, at[0], at[2], at[1] + _CLIMBED - OVERHEAD)
    up = 1.0 / math.sqrt(1.0 + by_x * by_x + by_z * by_z)
    return (at[1] - height) * up, (-by_x * up, up, -by_z * up)


@routine
def rebound(speed: Vec, out: Vec, own: Vec, bounce: float, friction: float) -> Vec:
    """The speed after meeting a surface that has its `own`, with Coulomb's friction."""
    relative = sub(speed, own)
    into = min(dot(relative, out), 0.0)
    along = sub(relative, scale(out, dot(relative, out)))
    slowed = min(-friction * (1.0 + bounce) * into / (length(along) + 1e-12), 1.0)
    return sub(sub(speed, scale(out, (1.0 + bounce) * into)), scale(along, slowed))


@kernel
def collide(ground: Rows, solids: Rows, state: Floats, radius: float, bounce: float, friction: float) -> None:
    places, speeds = state[0], state[1]
    for point in range(len(places)):
        at, speed = vec_at(places, point), vec_at(speeds, point)
        for number in range(len(solids) + 1):
            if number < len(solids):
                gap, out, own = surface(solids[number], at, 0.0)
            else:
                (gap, out), own = floor(ground, at), (0.0, 0.0, 0.0)
            if gap < radius:
                at, speed = add(at, scale(out, radius - gap)), rebound(speed, out, own, bounce, friction)
        put_vec(places, point, at)
        put_vec(speeds, point, speed)


@kernel
def close_pairs(places: Floats, within: float, most: int) -> Ints:
    """The pairs of points (pairs, 2) that are within a distance, through a hash of cells. At most `most`."""
    bits, count = int(math.log2(len(places) + 1)) + 3, 0
    latest, earlier, pairs = np.full(1 << bits, -1), np.full(len(places), -1), np.empty((most, 2), np.int64)
    cells = np.empty(len(places), np.int64)
    for point in range(len(places)):
        # Cells are twice the distance wide, so that only eight can hold a neighbour.
        at = vec_at(places, point)
        x, y, z = scale(at, 0.5 / within)
        i, j, k = math.floor(x - 0.5), math.floor(y - 0.5), math.floor(z - 0.5)
        for around in range(8):
            cell = _cell(i + (around & 1), j + (around >> 1 & 1), k + (around >> 2))
            other = latest[_slot(cell, bits)]
            while other >= 0 and count < most:
                way = sub(vec_at(places, other), at)
                pairs[count, 0], pairs[count, 1] = other, point
                count += (dot(way, way) < within * within) & (cells[other] == cell)
                other = earlier[other]
        cell = cells[point] = _cell(math.floor(x), math.floor(y), math.floor(z))
        earlier[point], latest[_slot(cell, bits)] = latest[_slot(cell, bits)], point
    return pairs[:count]


@routine
def _cell(x: int, y: int, z: int) -> int:
    return (x << 42) + (y << 21) + z


@routine
def _slot(cell: int, bits: int) -> int:
    return (cell * 0x1E3779B97F4A7C15 >> (63 - bits)) & ((1 << bits) - 1)


@kernel
def jostle(pairs: Ints, state: Floats, apart: float, bounce: float) -> None:
    """Equal balls that overlap part and rebound, keeping their momentum."""
    places, speeds = state[0], state[1]
    for pair in range(len(pairs)):
        a, b = pairs[pair, 0], pairs[pair, 1]
        way = sub(vec_at(places, b), vec_at(places, a))
        size = length(way) + 1e-12
        push = scale(way, max(apart - size, 0.0) / (2.0 * size))
        closing = min(dot(sub(vec_at(speeds, b), vec_at(speeds, a)), way), 0.0) / (size * size)
        kick = scale(way, (1.0 + bounce) * closing / 2.0)
        put_vec(places, a, sub(vec_at(places, a), push))
        put_vec(places, b, add(vec_at(places, b), push))
        put_vec(speeds, a, add(vec_at(speeds, a), kick))
        put_vec(speeds, b, sub(vec_at(speeds, b), kick))
