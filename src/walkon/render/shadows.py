"""The soft shadows that people and things cast on themselves and each other."""

import math
from dataclasses import dataclass

import numpy as np

from walkon.arrays import Floats
from walkon.kernels import kernel
from walkon.render.camera import axes_along
from walkon.render.figures import Figure
from walkon.render.fragments import NORMAL, POSITION, Fragments
from walkon.render.lanes import LANES, least, load, most, total
from walkon.render.raster import IN_A_ROW, depth_samples, draw_parallel

_MOST_TEXELS = 3_000_000
_STEPS = np.arange(LANES, dtype=np.float32)[None]
_STEEPEST = 2.5  # a surface's slope, seen from the light


@dataclass(frozen=True, slots=True, eq=False)
class ShadowMap:
    """What a distant light sees. All its measures are in texels, of which a penumbra is eight wide."""

    nearness: Floats  # (rows, columns) float32
    axes: Floats  # (3, 3): the directions of columns, rows and nearness
    matrix: Floats  # (3, 4): takes a position to column, row and nearness
    texel: float  # metres


def shadow_map(figure: Figure, toward_light: Floats, penumbra: float, origin: Floats) -> ShadowMap:
    """The penumbra, in metres, widens if the figure is very large. `origin` is the world point of its positions."""
    axes = axes_along(-toward_light) * [[1.0], [1.0], [-1.0]]
    low, high = extent(figure.positions, axes)
    texel = penumbra / LANES
    while np.prod((high - low)[:2] / texel + 3 * LANES) > _MOST_TEXELS:
        texel *= 2.0
    # Texels are fixed in the world, or the shadows of things at rest would crawl as the camera moves.
    shift = axes @ origin / texel
    corner = np.floor(low / texel + shift) - shift - LANES
    columns, rows, _ = np.ceil(high / texel - corner).astype(int) + LANES
    matrix = np.column_stack([axes / texel, -corner])
    samples = depth_samples(rows, columns // LANES + 1, IN_A_ROW)
    draw_parallel(samples, matrix / [[LANES], [1.0], [1.0]], figure.positions, figure.surface.triangles)
    return ShadowMap(samples.nearness, axes, matrix, texel)


def receive(shadows: ShadowMap, reach: float, fragments: Fragments, field: int) -> None:
    """Set a field of each fragment to the share of the light that gets there. Shadows halve `reach` metres away."""
    fade = shadows.texel / reach
    _receive(shadows.nearness, shadows.axes, shadows.matrix, fade, _STEPS, fragments.table, fragments.count, field)


def extent(positions: Floats, axes: Floats) -> tuple[Floats, Floats]:
    """The least and the greatest (3,) that positions (n, 3) reach along each row of `axes` (3, 3)."""
    along = axes.astype(np.float32) @ positions.T
    return along.min(axis=1).astype(float), along.max(axis=1).astype(float)


@kernel
def _receive(
    nearness: Floats, axes: Floats, m: Floats, fade: float, steps: Floats, table: Floats, count: int, field: int
) -> None:
    lanes = load(steps, 0, 0)
    half = LANES // 2
    for index in range(count):
        x, y, z = table[POSITION, index], table[POSITION + 1, index], table[POSITION + 2, index]
        nx, ny, nz = table[NORMAL, index], table[NORMAL + 1, index], table[NORMAL + 2, index]
        across = axes[0, 0] * nx + axes[0, 1] * ny + axes[0, 2] * nz
        down = axes[1, 0] * nx + axes[1, 1] * ny + axes[1, 2] * nz
        facing = axes[2, 0] * nx + axes[2, 1] * ny + axes[2, 2] * nz
        # The point is lifted a texel off its surface, and texels are compared with its tangent plane: so no acne.
        column = m[0, 0] * x + m[0, 1] * y + m[0, 2] * z + m[0, 3] + across - 0.5
        row = m[1, 0] * x + m[1, 1] * y + m[1, 2] * z + m[1, 3] + down - 0.5
        level = m[2, 0] * x + m[2, 1] * y + m[2, 2] * z + m[2, 3] + facing
        steepness = -1.0 / max(facing, 1.0 / _STEEPEST)
        left = min(max(math.floor(column) - half + 1, 0), nearness.shape[1] - LANES)
        top = min(max(math.floor(row) - half + 1, 0), nearness.shape[0] - LANES)
        offsets = lanes + (left - column)
        plane = offsets * (across * steepness) + (level + 0.5 + (top - row) * down * steepness)
        blocked = lanes * 0.0
        for step in range(LANES):
            above = most(load(nearness, top + step, left) - plane, 0.0)
            far = above * fade
            blocked = blocked + least(above * 0.5, 1.0) * (half - abs(top + step - row)) / (1.0 + far * far)
            plane = plane + down * steepness
        tent = least(half + offsets, half - offsets)
        table[field, index] = 1.0 - total(blocked * tent) / half**4
