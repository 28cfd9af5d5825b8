"""Samples to fragments. A fragment is the part of a pixel that one surface covers, and is lit once.

A person's triangles are about as small as pixels, so the samples of all triangles at one depth are averaged.
"""

import math
from typing import Any

import numpy as np

from walkon.arrays import Bools, Bytes, Floats, Ints
from walkon.geometry.lanes import LANES, at_least, first_lane, lane_count, least, load, matching, store, total
from walkon.kernels import kernel, routine
from walkon.render.figures import Stage
from walkon.render.raster import Samples
from walkon.render.textures import PLAIN, Coating, level_of, texel_at

# The rows of a table of fragments. The first three each begin a run of three.
POSITION, NORMAL, COLOR, ROUGHNESS, SKIN, COVER, KEY_LIGHT, SKY_LIGHT = 0, 3, 6, 9, 10, 11, 12, 13
_FIELDS, _ALL = 14, 2**LANES - 1

_SAME_SURFACE = 6.0  # pixel widths of depth
_BURIED = -0.0005  # metres: a sole that lies on the floor still shows
_SRGB_STEPS = 4095
_LINEAR = np.linspace(0.0, 1.0, _SRGB_STEPS + 1)
_SRGB = 255 * np.where(_LINEAR > 0.0031308, 1.055 * _LINEAR ** (1 / 2.4) - 0.055, 12.92 * _LINEAR)
TO_SRGB, FROM_SRGB = np.rint(_SRGB).astype(np.uint8), np.interp(np.arange(256), _SRGB, _LINEAR)


class Fragments:
    """A table with room for the fragments of a band of pixels, in the order of their pixels."""

    def __init__(self, pixels: int) -> None:
        # The odd length keeps the rows from competing for the same cache lines.
        self.table: Floats = np.zeros((_FIELDS, (pixels + 3) * LANES), np.float32)
        self.pixels: Ints = np.zeros(pixels * LANES, np.int32)
        self.count = 0
        # What multiplies attributes on a front and a back, a row to work in, a texture's tint, and a flat triangle's.
        self._scratch = np.ones((5, LANES), np.float32)
        self._scratch[1, :3] = -1.0

    def gather(self, samples: Samples, rows: range, stage: Stage, eye: Floats, rays: Floats) -> None:
        """Take the samples of some rows, leaving them clear. `rays` (3, 3) takes (column, row, 1) to depth 1."""
        self.count = _gather(
            (samples.pattern, samples.nearness, samples.triangle, samples.touched),
            (stage.shape.positions, stage.attributes, stage.shape.triangles),
            stage.coat,
            rows.start,
            rows.stop,
            eye.astype(np.float32),
            rays.astype(np.float32),
            self._scratch,
            self.table,
            self.pixels,
        )

    def lay_over(self, picture: Bytes) -> None:
        """Blend the fragments, now lit, in linear light over an sRGB picture (rows, columns, 4)."""
        _lay_over(self.table, self.pixels, self.count, TO_SRGB, FROM_SRGB, picture.reshape(-1, 4))


@routine
def _is_flat(attributes: Floats, a: Any, b: Any, c: Any, coat: Coating | None, triangle: Any) -> bool:
    if coat is not None:  # noqa: SIM102, since numba drops this branch only if it stands alone
        if coat[1][triangle] != PLAIN:
            return False
    to_b, to_c = load(attributes, b, 0) - load(attributes, a, 0), load(attributes, c, 0) - load(attributes, a, 0)
    return bool(total(to_b * to_b + to_c * to_c) < 1e-10)


@kernel
def _gather(
    samples: tuple[Floats, Floats, Ints, Bools],
    mesh: tuple[Floats, Floats, Ints],
    coat: Coating | None,
    top: int,
    bottom: int,
    eye: Floats,
    rays: Floats,
    scratch: Floats,
    table: Floats,
    pixels: Ints,
) -> int:
    pattern, nearness, winners, touched = samples
    positions, attributes, triangles = mesh
    zero, one, tiny = np.float32(0.0), np.float32(1.0), np.float32(1e-30)
    tolerance = np.float32(_SAME_SURFACE * math.sqrt(rays[0, 0] ** 2 + rays[1, 0] ** 2 + rays[2, 0] ** 2))
    count, flat = 0, -1  # the last triangle that covered a whole pixel with one colour and normal
    for row in range(top, bottom):
        line = np.uint32(row)  # Unsigned indices spare numba a test for negative ones.
        for column in range(touched.shape[1]):
            if not touched[line, column]:
                continue
            cell = column * LANES
            near = load(nearness, row, cell)
            waiting = at_least(near, 1e-20)
            if waiting & matching(winners, row, cell, flat) == _ALL:
                depth, u, v = np.float32(LANES) / total(near), np.float32(column + 0.5), np.float32(row + 0.5)
                slot = np.uint32(count)
                for axis in range(3):
                    table[POSITION + axis, slot] = (
                        eye[axis] + (rays[axis, 0] * u + rays[axis, 1] * v + rays[axis, 2]) * depth
                    )
                if table[POSITION + 1, slot] >= _BURIED:
                    for field in range(LANES):
                        table[NORMAL + field, slot] = scratch[4, field]
                    table[COVER, slot], pixels[slot] = one, row * touched.shape[1] + column
                    count, waiting = count + 1, 0
            while waiting:
                level = nearness[line, np.uint32(cell + first_lane(waiting))]
                layer = waiting & at_least(least(near - level, level - near), -tolerance * level)
                layer |= 1 << first_lane(waiting)
                waiting &= ~layer
                cover = x = y = z = zero
                sums = near * 0.0
                while layer:
                    lane = np.uint32(first_lane(layer))
                    sample = np.uint32(cell + lane)
                    triangle = np.uint32(winners[line, sample])
                    same = layer & matching(winners, row, cell, triangle)
                    layer &= ~same
                    u, v = np.float32(column) + pattern[0, lane], np.float32(row) + pattern[1, lane]
                    depth = one / nearness[line, sample]
                    dx = (rays[0, 0] * u + rays[0, 1] * v + rays[0, 2]) * depth
                    dy = (rays[1, 0] * u + rays[1, 1] * v + rays[1, 2]) * depth
                    dz = (rays[2, 0] * u + rays[2, 1] * v + rays[2, 2]) * depth
                    if eye[1] + dy < _BURIED < eye[1]:
                        continue
                    # Where the ray meets the triangle in space, which is right under perspective and clipping alike.
                    a, b = np.uint32(triangles[triangle, 0]), np.uint32(triangles[triangle, 1])
                    c = np.uint32(triangles[triangle, 2])
                    ax, ay, az = positions[a, 0], positions[a, 1], positions[a, 2]
                    bx, by, bz = positions[b, 0] - ax, positions[b, 1] - ay, positions[b, 2] - az
                    cx, cy, cz = positions[c, 0] - ax, positions[c, 1] - ay, positions[c, 2] - az
                    ex, ey, ez = eye[0] - ax, eye[1] - ay, eye[2] - az
                    px, py, pz = dy * cz - dz * cy, dz * cx - dx * cz, dx * cy - dy * cx
                    facing = bx * px + by * py + bz * pz
                    share = np.float32(lane_count(same))
                    ratio = share / (facing + math.copysign(tiny, facing))
                    wb = min(max((ex * px + ey * py + ez * pz) * ratio, zero), share)
                    wc = (dx * (ey * bz - ez * by) + dy * (ez * bx - ex * bz) + dz * (ex * by - ey * bx)) * ratio
                    wc = min(max(wc, zero), share - wb)
                    wa = share - wb - wc
                    cover += share
                    x, y, z = x + share * dx, y + share * dy, z + share * dz
                    blend = wa * load(attributes, a, 0) + wb * load(attributes, b, 0) + wc * load(attributes, c, 0)
                    if coat is not None:  # noqa: SIM102, since numba drops this branch only if it stands alone
                        if coat[1][triangle] != PLAIN:
                            uvs, pixel = coat[0], tolerance / _SAME_SURFACE * depth
                            across = (wa * uvs[a, 0] + wb * uvs[b, 0] + wc * uvs[c, 0]) / share
                            down = (wa * uvs[a, 1] + wb * uvs[b, 1] + wc * uvs[c, 1]) / share
                            detail = level_of(coat[2][triangle] * pixel * pixel * depth / (abs(facing) + tiny))
                            red, green, blue, _ = texel_at(coat[3], coat[1][triangle], across, down, detail)
                            scratch[3, 3], scratch[3, 4], scratch[3, 5] = red, green, blue
                            blend = blend * load(scratch, 3, 0)
                    sums = sums + blend * load(scratch, int(facing < zero), 0)
                    if same == _ALL and _is_flat(attributes, a, b, c, coat, triangle):
                        flat = int(np.int64(triangle))
                        store(scratch, 4, 0, sums / share)
                if cover > zero:
                    mean, slot = one / cover, np.uint32(count)
                    table[POSITION, slot], table[POSITION + 1, slot] = eye[0] + x * mean, eye[1] + y * mean
                    table[POSITION + 2, slot], table[COVER, slot] = eye[2] + z * mean, cover / np.float32(LANES)
                    store(scratch, 2, 0, sums * mean)
                    for field in range(LANES):
                        table[NORMAL + field, slot] = scratch[2, field]
                    pixels[slot] = row * touched.shape[1] + column
                    count += 1
            store(nearness, row, cell, 0.0)
            touched[line, column] = False
    for at in range(0, count, LANES):
        nx, ny, nz = load(table, NORMAL, at), load(table, NORMAL + 1, at), load(table, NORMAL + 2, at)
        size = math.sqrt(nx * nx + ny * ny + nz * nz + 1e-20)
        for field in range(NORMAL, NORMAL + 3):
            store(table, field, at, load(table, field, at) / size)
    return count


@kernel
def _lay_over(table: Floats, pixels: Ints, count: int, to_srgb: Bytes, from_srgb: Floats, picture: Bytes) -> None:
    red = green = blue = covered = 0.0
    for index in range(np.uint64(count)):
        cover, pixel = table[COVER, index], np.uint32(pixels[index])
        if cover == 1.0:  # Most pixels hold one surface, and nothing shows through.
            for channel in range(3):
                level = int(table[COLOR + channel, index] * np.float32(_SRGB_STEPS) + np.float32(0.5))
                picture[pixel, channel] = to_srgb[np.uint32(min(max(level, 0), _SRGB_STEPS))]
            continue
        red += cover * table[COLOR, index]
        green += cover * table[COLOR + 1, index]
        blue += cover * table[COLOR + 2, index]
        covered += cover
        if index + 1 == count or pixels[index + np.uint64(1)] != pixel:
            for channel, light in enumerate((red, green, blue)):
                blended = light + (1.0 - covered) * from_srgb[picture[pixel, channel]]
                picture[pixel, channel] = to_srgb[np.uint32(min(max(int(blended * _SRGB_STEPS + 0.5), 0), _SRGB_STEPS))]
            red = green = blue = covered = 0.0
