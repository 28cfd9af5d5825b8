"""Triangles to samples: which triangle is nearest at each of a cell's eight sample points."""

import math
from dataclasses import dataclass

import numpy as np

from walkon.arrays import Bools, Floats, Ints
from walkon.geometry.lanes import LANES, at_least, least, load, store_where
from walkon.kernels import kernel, routine
from walkon.render.textures import Coating, coverage, level_of, sees_through

NEAR = 0.02  # metres: a camera sees nothing closer

# Patterns are the x and the y of each sample in a cell. In this one no two share a row or column.
SCATTERED = (np.array([[4, 3, 6, 2, 1, 0, 5, 7], [2, 5, 4, 1, 6, 3, 7, 0]], dtype=np.float32) + 0.5) / LANES
# Here a cell is eight texels of a plain depth map.
IN_A_ROW = np.array([(np.arange(LANES) + 0.5) / LANES, np.full(LANES, 0.5)], dtype=np.float32)

# Corners snap to a grid this much finer than a cell. Edge tests are then exact, so neighbours leave no crack.
_SNAP = 4096.0
# What is see-through takes some of a cell's samples: these, by their number. Neighbouring cells round it differently.
_SOME_LANES = tuple(sum(1 << lane for lane in (0, 1, 2, 4, 6, 5, 3, 7)[:count]) for count in range(LANES + 1))
_WORTH_A_SPAN = 5  # cells
_SPARE_CELLS = 6  # Rows a multiple of 4 KB long would all compete for the same lines of the cache.


@dataclass(frozen=True, slots=True, eq=False)
class Samples:
    """What is drawn so far. Nearness is any positive measure that is linear across the picture, and 0 for nothing."""

    pattern: Floats  # (2, 8) float32
    nearness: Floats  # (rows, at least columns x 8) float32
    triangle: Ints  # the same shape, int32, or empty where only nearness matters
    touched: Bools  # (rows, columns), or empty likewise: false where no sample is set


def depth_samples(rows: int, columns: int, pattern: Floats) -> Samples:
    nearness = np.zeros((rows, columns * LANES), np.float32)
    return Samples(pattern, nearness, np.empty((0, 0), np.int32), np.empty((0, 0), np.bool_))


def picture_samples(rows: int, columns: int) -> Samples:
    shape = (rows, (columns + _SPARE_CELLS) * LANES)
    return Samples(SCATTERED, np.zeros(shape, np.float32), np.zeros(shape, np.int32), np.zeros((rows, columns), bool))


def draw_parallel(
    samples: Samples, matrix: Floats, positions: Floats, triangles: Ints, two_sided: Bools | None = None
) -> None:
    """Draw triangles, by default both sides, under a matrix (3, 4) that gives column, row and nearness."""
    sides = np.empty(0, np.bool_) if two_sided is None else two_sided
    _draw(samples, _project(matrix, positions, False), triangles, sides, np.empty(0, np.int32))


def draw_perspective(
    samples: Samples, matrix: Floats, positions: Floats, triangles: Ints, two_sided: Bools, coat: Coating | None = None
) -> None:
    """Draw triangles under a matrix (3, 4) that gives column x depth, row x depth and depth. Nearness is 1 / depth."""
    corners = _project(matrix, positions, True)
    _draw(samples, corners, triangles, two_sided, np.empty(0, np.int32), coat)
    if len(corners) and corners[:, 2].min() <= 0.0:
        _crossing(corners, triangles, crosses := np.empty(len(triangles), np.bool_))
        cut = np.flatnonzero(crosses)
        pieces = _clip_near(
            positions[triangles[cut]] @ matrix[:, :3].T + matrix[:, 3], corners[triangles[cut], 2] <= 0.0
        )
        fans = 4 * np.arange(len(cut))[:, None, None] + np.array([[0, 1, 2], [0, 2, 3]])
        owners = np.repeat(cut, 2).astype(np.int32)
        corners = _project(np.eye(3, 4), pieces.reshape(-1, 3).astype(np.float32), True)
        _draw(samples, corners, fans.reshape(-1, 3).astype(np.int32), two_sided[owners], owners)


def _draw(
    samples: Samples, corners: Floats, triangles: Ints, two_sided: Bools, labels: Ints, coat: Coating | None = None
) -> None:
    buffers = samples.pattern, samples.nearness, samples.triangle, samples.touched
    _fill(corners, triangles, two_sided, labels, *buffers, coat)


def _clip_near(corners: Floats, behind: Bools) -> Floats:
    """The quadrilaterals (n, 4, 3) left of triangles (n, 3, 3) that cross the near plane; a corner may repeat."""
    one_behind = behind.sum(axis=1) == 1
    odd = np.argmax(behind == one_behind[:, None], axis=1)
    a, b, c = (corners[np.arange(len(corners)), (odd + step) % 3] for step in range(3))

    def crossing(other: Floats) -> Floats:
        point: Floats = a + (other - a) * (NEAR - a[:, 2:]) / (other[:, 2:] - a[:, 2:])
        point[:, 2] = NEAR * 1.000001  # Rounding must not put it behind again.
        return point

    ab, ac = crossing(b), crossing(c)
    return np.where(one_behind[:, None, None], np.stack([ab, b, c, ac], axis=1), np.stack([a, ab, ac, ac], axis=1))


@kernel
def _transform(m: Floats, positions: Floats, perspective: bool, corners: Floats) -> None:
    for vertex in range(len(positions)):
        x, y, z = positions[vertex, 0], positions[vertex, 1], positions[vertex, 2]
        column = m[0, 0] * x + m[0, 1] * y + m[0, 2] * z + m[0, 3]
        row = m[1, 0] * x + m[1, 1] * y + m[1, 2] * z + m[1, 3]
        nearness = m[2, 0] * x + m[2, 1] * y + m[2, 2] * z + m[2, 3]
        if perspective:
            nearness = 1.0 / nearness if nearness >= NEAR else 0.0
            column, row = column * nearness, row * nearness
        corners[vertex, 0], corners[vertex, 1] = np.rint(column * _SNAP) / _SNAP, np.rint(row * _SNAP) / _SNAP
        corners[vertex, 2] = nearness


def _project(matrix: Floats, positions: Floats, perspective: bool) -> Floats:
    corners = np.empty((len(positions), 3))
    _transform(np.ascontiguousarray(matrix, dtype=np.float64), positions, perspective, corners)
    return corners


@routine
def _inside(first: float, last: float, dx: float, dy: float, x: float, below: float) -> tuple[float, float]:
    """Narrow a row's columns to those that may be on the inner side of an edge, which passes x, `below` rows above."""
    meets = x - dy * (below + (dy > 0.0)) / dx
    return (max(first, meets - 1.0) if dx > 0.0 else first), (min(last, meets + 1.0) if dx < 0.0 else last)


@kernel
def _crossing(corners: Floats, triangles: Ints, crosses: Bools) -> None:
    for at in range(len(triangles)):
        a, b, c = corners[triangles[at, 0], 2], corners[triangles[at, 1], 2], corners[triangles[at, 2], 2]
        crosses[at] = min(a, b, c) <= 0.0 < max(a, b, c)


@kernel
def _fill(
    corners: Floats,
    triangles: Ints,
    two_sided: Bools,
    labels: Ints,
    pattern: Floats,
    nearness: Floats,
    winners: Ints,
    touched: Bools,
    coat: Coating | None,
) -> None:
    """With `two_sided` empty, all are. With `labels` empty, a triangle's label is its index."""
    rows, columns = touched.shape if len(touched) else (nearness.shape[0], nearness.shape[1] // LANES)
    across, down = load(pattern, 0, 0), load(pattern, 1, 0)
    inset_x, inset_y = 0.5, 0.5
    for lane in range(LANES):
        inset_x, inset_y = min(inset_x, pattern[0, lane]), min(inset_y, pattern[1, lane])
    for index in range(len(triangles)):
        a, b, c = np.uint32(triangles[index, 0]), np.uint32(triangles[index, 1]), np.uint32(triangles[index, 2])
        ax, ay, bx, by = corners[a, 0], corners[a, 1], corners[b, 0], corners[b, 1]
        cx, cy = corners[c, 0], corners[c, 1]
        area = (cx - ax) * (by - ay) - (bx - ax) * (cy - ay)
        if len(two_sided) and area < 0.0 and not two_sided[index]:
            continue
        top = max(math.ceil(min(ay, by, cy) - 1.0 + inset_y), 0)
        bottom = min(math.floor(max(ay, by, cy) - inset_y), rows - 1)
        left = max(math.ceil(min(ax, bx, cx) - 1.0 + inset_x), 0)
        right = min(math.floor(max(ax, bx, cx) - inset_x), columns - 1)
        an, bn, cn = corners[a, 2], corners[b, 2], corners[c, 2]
        if top > bottom or left > right or not (abs(area) > 0.0 and min(an, bn, cn) > 0.0):
            continue
        # Each edge function is zero on one edge, and equals the area at the corner opposite.
        sign = math.copysign(1.0, area)
        a_dx, a_dy, b_dx, b_dy = sign * (cy - by), sign * (bx - cx), sign * (ay - cy), sign * (cx - ax)
        c_dx, c_dy = sign * (by - ay), sign * (ax - bx)
        a_offsets, b_offsets = across * a_dx + down * a_dy, across * b_dx + down * b_dy
        c_offsets = across * c_dx + down * c_dy
        b_rise, c_rise = (bn - an) / abs(area), (cn - an) / abs(area)
        label = labels[index] if len(labels) else index
        for row in range(top, bottom + 1):
            first, last = float(left), float(right)
            if right - left > _WORTH_A_SPAN:
                first, last = _inside(first, last, a_dx, a_dy, bx, row - by)
                first, last = _inside(first, last, b_dx, b_dy, cx, row - cy)
                first, last = _inside(first, last, c_dx, c_dy, ax, row - ay)
            for column in range(int(min(first, right + 1.0)), int(max(last, -1.0) + 1.0)):
                a_share = a_offsets + (a_dx * (column - bx) + a_dy * (row - by))
                b_share = b_offsets + (b_dx * (column - cx) + b_dy * (row - cy))
                c_share = c_offsets + (c_dx * (column - ax) + c_dy * (row - ay))
                near = b_share * b_rise + c_share * c_rise + an
                lead = near - load(nearness, row, column * LANES)
                won = at_least(least(least(a_share, b_share), least(c_share, lead)), 0.0)
                if coat is not None:  # noqa: SIM102, since numba drops this branch only if it stands alone
                    if won and sees_through(coat[3], coat[1][index]):
                        x, y, uvs = column + 0.5, row + 0.5, coat[0]
                        wa = max(a_dx * (x - bx) + a_dy * (y - by), 0.0) * an
                        wb = max(b_dx * (x - cx) + b_dy * (y - cy), 0.0) * bn
                        wc = max(c_dx * (x - ax) + c_dy * (y - ay), 0.0) * cn
                        u = (wa * uvs[a, 0] + wb * uvs[b, 0] + wc * uvs[c, 0]) / (wa + wb + wc)
                        v = (wa * uvs[a, 1] + wb * uvs[b, 1] + wc * uvs[c, 1]) / (wa + wb + wc)
                        share = coverage(coat[3], coat[1][index], u, v, level_of(coat[2][index] / abs(area)))
                        won &= _SOME_LANES[int(share * LANES + (2 * ((row + column) & 1) + (row & 1) + 0.5) / 4.0)]
                store_where(nearness, row, column * LANES, near, won)
                if len(winners):
                    store_where(winners, row, column * LANES, label, won)
                    touched[np.uint32(row), np.uint32(column)] = True
