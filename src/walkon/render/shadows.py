"""The soft shadows that people and things cast on themselves and each other."""

import math
from dataclasses import dataclass

import numpy as np

from walkon.arrays import Bools, Floats
from walkon.geometry.lanes import LANES, at_least, least, load, most, store, total
from walkon.kernels import kernel
from walkon.render.camera import axes_along
from walkon.render.figures import Shape
from walkon.render.fragments import NORMAL, POSITION, Fragments
from walkon.render.raster import IN_A_ROW, depth_samples, draw_parallel

_MOST_TEXELS = 3_000_000
_STEEPEST = 2.5  # a surface's slope, seen from the light
_SURE = 2.0  # texels: anything this far above a surface shadows it fully

# The rows of `_receive`'s scratch, which has a lane for each fragment.
_STEP, _LEFT, _TOP, _FIRST_OFFSET, _LEVEL, _RISE_ACROSS, _RISE_DOWN, _BLOCKED, _HEIGHTS, _ROW_WEIGHT = range(10)
_SCRATCH_ROWS = _ROW_WEIGHT + LANES


@dataclass(frozen=True, slots=True, eq=False)
class ShadowMap:
    """What a distant light sees. All its measures are in texels, of which a penumbra is eight wide."""

    nearness: Floats  # (rows, columns) float32
    matrix: Floats  # (3, 4): takes a position to column, row and nearness
    texel: float  # metres
    used: Bools  # (rows / 8, columns / 8): whether anything lies in that block, or in the three right of and below it


def shadow_map(
    shape: Shape,
    two_sided: Bools | None,
    toward_light: Floats,
    penumbra: float,
    origin: Floats,
    beyond: Floats | None = None,
) -> ShadowMap:
    """The penumbra, in metres, widens if the shape is very large. `origin` is the world point of its positions.

    `beyond` (n, 3) holds points outside the shape that are to receive its shadow.
    """
    axes = axes_along(-toward_light) * [[1.0], [1.0], [-1.0]]
    low, high = extent(shape.positions, axes)
    if beyond is not None:
        low[2] = min(low[2], extent(beyond, axes)[0][2])
    texel = penumbra / LANES
    while np.prod((high - low)[:2] / texel + 3 * LANES) > _MOST_TEXELS:
        texel *= 2.0
    # Texels are fixed in the world, or the shadows of things at rest would crawl as the camera moves.
    shift = axes @ origin / texel
    corner = np.floor(low / texel + shift) - shift - LANES
    columns, rows, _ = np.ceil(high / texel - corner).astype(int) + LANES
    matrix = np.column_stack([axes / texel, -corner])
    samples = depth_samples(rows, columns // LANES + 1, IN_A_ROW)
    draw_parallel(samples, np.diag([1.0 / LANES, 1.0, 1.0]) @ matrix, shape.positions, shape.triangles, two_sided)
    used = np.zeros((rows // LANES + 1, columns // LANES + 1), np.bool_)
    _mark(samples.nearness, used)
    return ShadowMap(samples.nearness, matrix, texel, used)


def receive(shadows: ShadowMap, reach: float, fragments: Fragments, field: int) -> None:
    """Set a field of each fragment to the share of the light that gets there. Shadows halve `reach` metres away."""
    scratch = np.empty((_SCRATCH_ROWS, LANES), np.float32)
    scratch[_STEP] = np.arange(LANES)
    matrix = shadows.matrix.astype(np.float32)
    _receive(
        shadows.nearness, shadows.used, matrix, shadows.texel, reach, scratch, fragments.table, fragments.count, field
    )


def extent(positions: Floats, axes: Floats) -> tuple[Floats, Floats]:
    """The least and the greatest (3,) that positions (n, 3) reach along each row of `axes` (3, 3)."""
    rows = np.zeros((5, LANES), np.float32)
    rows[:3, :3] = axes.T
    _extent(positions, rows)
    return rows[3, :3].astype(float), rows[4, :3].astype(float)


@kernel
def _extent(positions: Floats, rows: Floats) -> None:
    """The first three rows are the axes' x, y and z, and the next two receive the least and the greatest."""
    x, y, z = load(rows, 0, 0), load(rows, 1, 0), load(rows, 2, 0)
    low, high = x * 0.0 + math.inf, x * 0.0 - math.inf
    for vertex in range(len(positions)):
        along = x * positions[vertex, 0] + y * positions[vertex, 1] + z * positions[vertex, 2]
        low, high = least(low, along), most(high, along)
    store(rows, 3, 0, low)
    store(rows, 4, 0, high)


@kernel
def _mark(nearness: Floats, used: Bools) -> None:
    for row in range(len(nearness)):
        for block in range(nearness.shape[1] // LANES):
            if at_least(load(nearness, row, block * LANES), 1e-20):
                line, above, left = row // LANES, max(row // LANES - 1, 0), max(block - 1, 0)
                used[line, block] = used[above, block] = used[line, left] = used[above, left] = True


@kernel
def _receive(
    nearness: Floats,
    used: Bools,
    m: Floats,
    texel: float,
    reach: float,
    scratch: Floats,
    table: Floats,
    count: int,
    field: int,
) -> None:
    """Compare each fragment with the 8 x 8 texels round it, under a tent. Eight fragments are set up at a time."""
    steps, half = load(scratch, _STEP, 0), LANES // 2
    for at in range(0, count, LANES):
        x, y, z = load(table, POSITION, at), load(table, POSITION + 1, at), load(table, POSITION + 2, at)
        nx, ny, nz = load(table, NORMAL, at), load(table, NORMAL + 1, at), load(table, NORMAL + 2, at)
        across = (m[0, 0] * nx + m[0, 1] * ny + m[0, 2] * nz) * texel
        down = (m[1, 0] * nx + m[1, 1] * ny + m[1, 2] * nz) * texel
        facing = (m[2, 0] * nx + m[2, 1] * ny + m[2, 2] * nz) * texel
        # The point is lifted a texel off its surface, and texels are compared with its tangent plane: so no acne.
        column = m[0, 0] * x + m[0, 1] * y + m[0, 2] * z + m[0, 3] + across - 0.5
        row = m[1, 0] * x + m[1, 1] * y + m[1, 2] * z + m[1, 3] + down - 0.5
        level = m[2, 0] * x + m[2, 1] * y + m[2, 2] * z + m[2, 3] + facing + 0.5
        steepness = -1.0 / most(facing, 1.0 / _STEEPEST)
        left = least(most(math.floor(column) - (half - 1), 0.0), nearness.shape[1] - LANES)
        top = least(most(math.floor(row) - (half - 1), 0.0), nearness.shape[0] - LANES)
        store(scratch, _LEFT, 0, left)
        store(scratch, _TOP, 0, top)
        shaded = False
        for lane in range(LANES):
            shaded |= used[np.uint32(scratch[_TOP, lane]) >> 3, np.uint32(scratch[_LEFT, lane]) >> 3]
        if not shaded:
            store(table, field, at, 1.0)
            continue
        store(scratch, _FIRST_OFFSET, 0, left - column)
        store(scratch, _LEVEL, 0, level + (top - row) * down * steepness)
        store(scratch, _RISE_ACROSS, 0, across * steepness)
        store(scratch, _RISE_DOWN, 0, down * steepness)
        for step in range(LANES):
            offset = top - row + step
            store(scratch, _ROW_WEIGHT + step, 0, most(least(half + offset, half - offset), 0.0))
        for lane in range(LANES):
            first_column, first_row = int(scratch[_LEFT, lane]), int(scratch[_TOP, lane])
            offsets = steps + scratch[_FIRST_OFFSET, lane]
            plane = offsets * scratch[_RISE_ACROSS, lane] + scratch[_LEVEL, lane]
            blocked = heights = steps * 0.0
            for step in range(LANES):
                above = most(load(nearness, first_row + step, first_column) - plane, 0.0)
                blocked = blocked + least(above, _SURE) * scratch[_ROW_WEIGHT + step, lane]
                heights = heights + above * scratch[_ROW_WEIGHT + step, lane]
                plane = plane + scratch[_RISE_DOWN, lane]
            tent = most(least(half + offsets, half - offsets), 0.0)
            scratch[_BLOCKED, lane], scratch[_HEIGHTS, lane] = total(blocked * tent), total(heights * tent)
        blocked = load(scratch, _BLOCKED, 0) / _SURE
        far = load(scratch, _HEIGHTS, 0) / (blocked + 1e-6) * (texel / reach)
        store(table, field, at, 1.0 - blocked / (half**4 * (1.0 + far * far)))
