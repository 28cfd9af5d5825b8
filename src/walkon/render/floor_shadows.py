"""Shadows on the floor: sharp where a foot touches it, and softer the higher the part that casts them."""

import math
from typing import NamedTuple

import numpy as np

from walkon.arrays import Floats
from walkon.geometry.lanes import LANES, at_least, lane_count, load, total
from walkon.geometry.rigid import Vec
from walkon.kernels import kernel
from walkon.render.figures import Shape
from walkon.render.raster import NEAR, SCATTERED, depth_samples, draw_parallel
from walkon.render.shadows import extent

_MOST_TEXELS = 250_000
_UNSEEN = 0.001  # of full shadow


class Softness(NamedTuple):
    """How a shadow changes with the height of its caster."""

    blur: float  # metres of radius at the floor
    blur_per_metre: float
    fade_per_metre: float
    reach: float  # metres of height above which nothing casts one


CAST = Softness(blur=0.012, blur_per_metre=0.085, fade_per_metre=0.35, reach=6.0)
CONTACT = Softness(blur=0.07, blur_per_metre=0.9, fade_per_metre=3.0, reach=0.8)


class Patch(NamedTuple):
    """A shadow on a rectangle of floor."""

    cover: Floats  # (along z, along x) float32, from 0 to 1, and 0 round the edge
    x: float  # of the first corner
    z: float
    texel: float  # metres


def floor_shadow(shape: Shape, toward_light: Vec, softness: Softness, texel: float, origin: Floats) -> Patch:
    """A shape's shadow. `origin` is the world point of its positions, and keeps the texels fixed in the world."""
    axes, low, high, blur = _spread(shape, toward_light, softness)
    while np.prod(((high - low)[:2] + 2.0 * blur) / texel) > _MOST_TEXELS:
        texel *= 2.0
    margin = math.ceil(blur / texel) + 3
    shift = origin[::2] / texel
    corner = np.floor(low[:2] / texel + shift) - shift
    columns, rows = np.ceil(high[:2] / texel - corner).astype(int) + 1
    # Seen from below, so that the lowest part wins.
    matrix = np.column_stack([axes / [[texel], [texel], [-1.0]], [*-corner, softness.reach]])
    samples = depth_samples(rows, columns, SCATTERED)
    draw_parallel(samples, matrix, shape.positions, shape.triangles)
    size = (rows + 2 * margin, columns + 2 * margin)
    bends, cover = np.zeros(size), np.empty(size, np.float32)
    _scatter(samples.nearness, softness, texel, margin, bends)
    _integrate(bends, np.zeros((2, size[1])), cover)
    return Patch(cover, (corner[0] - margin) * texel, (corner[1] - margin) * texel, texel)


def corners(shape: Shape, toward_light: Vec, softness: Softness) -> Floats:
    """(4, 3), of the floor that its shadow may fall on."""
    _, low, high, blur = _spread(shape, toward_light, softness)
    return np.array([(x, 0.0, z) for x in (low[0] - blur, high[0] + blur) for z in (low[1] - blur, high[1] + blur)])


def _spread(shape: Shape, toward_light: Vec, softness: Softness) -> tuple[Floats, Floats, Floats, float]:
    x, y, z = toward_light
    axes = np.array([[1.0, -x / y, 0.0], [0.0, -z / y, 1.0], [0.0, 1.0, 0.0]])
    low, high = extent(shape.positions, axes)
    return axes, low, high, softness.blur + softness.blur_per_metre * min(max(high[2], 0.0), softness.reach)


def darken(light: Floats, patch: Patch, eye: Floats, rays: Floats) -> None:
    """Multiply the floor's light (rows, columns) by what a patch lets through. `rays` is as for fragments."""
    _darken(light, patch.cover, patch.x, patch.z, patch.texel, eye, rays)


@kernel
def _scatter(nearness: Floats, softness: Softness, texel: float, margin: int, bends: Floats) -> None:
    """Spread each texel as a tent. Its second differences are nine numbers, however wide it is."""
    for row in range(nearness.shape[0]):
        for column in range(nearness.shape[1] // LANES):
            near = load(nearness, row, column * LANES)
            hits = lane_count(at_least(near, 1e-20))
            if hits == 0:
                continue
            height = max(softness.reach - total(near) / hits, 0.0)
            weight = hits / LANES * min(3.0 - 3.0 * height / softness.reach, 1.0)
            weight /= 1.0 + softness.fade_per_metre * height
            radius = min(max((softness.blur + softness.blur_per_metre * height) / texel, 1.0), margin - 3.0)
            for step in range(int(radius), int(radius) + 2):
                share = weight * (1.0 - abs(radius - step)) / float(step) ** 4
                for side in range(-1, 2):
                    line, middle = margin + row + side * step + 1, margin + column + 1
                    bend = share if side else -2.0 * share
                    bends[line, middle - step] += bend
                    bends[line, middle] -= 2.0 * bend
                    bends[line, middle + step] += bend


@kernel
def _integrate(bends: Floats, running: Floats, cover: Floats) -> None:
    """Sum twice along each axis."""
    for row in range(bends.shape[0]):
        slope = value = 0.0
        for column in range(bends.shape[1]):
            slope += bends[row, column]
            value += slope
            running[0, column] += value
            running[1, column] += running[0, column]
            cover[row, column] = min(max(running[1, column], 0.0), 1.0)


@kernel
def _darken(light: Floats, cover: Floats, x: float, z: float, texel: float, eye: Floats, rays: Floats) -> None:
    last_u, last_v = cover.shape[1] - 1.001, cover.shape[0] - 1.001
    for row in range(light.shape[0]):
        # The camera is level, so a row of pixels is a straight line on the floor, in even steps.
        depth = -eye[1] / (rays[1, 1] * (row + 0.5) + rays[1, 2])
        if not NEAR < depth < 1e6:
            continue
        u = (eye[0] + depth * (rays[0, 0] * 0.5 + rays[0, 1] * (row + 0.5) + rays[0, 2]) - x) / texel - 0.5
        v = (eye[2] + depth * (rays[2, 0] * 0.5 + rays[2, 1] * (row + 0.5) + rays[2, 2]) - z) / texel - 0.5
        du, dv = depth * rays[0, 0] / texel + 1e-12, depth * rays[2, 0] / texel + 1e-12
        enters = max(min(-u / du, (last_u - u) / du), min(-v / dv, (last_v - v) / dv), 0.0)
        leaves = min(max(-u / du, (last_u - u) / du), max(-v / dv, (last_v - v) / dv), light.shape[1] - 1.0)
        if not enters <= leaves:
            continue
        for column in range(math.ceil(enters), math.floor(leaves) + 1):
            at_u, at_v = u + du * column, v + dv * column
            i, j = np.uint32(int(at_v)), np.uint32(int(at_u))
            below, beside = np.uint32(i + 1), np.uint32(j + 1)
            if max(cover[i, j], cover[below, beside]) < _UNSEEN:
                continue
            across, down = np.float32(at_u - j), np.float32(at_v - i)
            upper = cover[i, j] + across * (cover[i, beside] - cover[i, j])
            lower = cover[below, j] + across * (cover[below, beside] - cover[below, j])
            light[row, np.uint32(column)] *= np.float32(1.0) - upper - down * (lower - upper)
