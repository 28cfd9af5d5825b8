"""Particles and a tint, laid over a finished picture in linear light."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from walkon.arrays import Bytes, Floats
from walkon.geometry.lanes import LANES
from walkon.kernels import kernel
from walkon.motion.effects import AT, COLOR, OPACITY, RADIUS, TAIL, Sprites
from walkon.render.fragments import FROM_SRGB, TO_SRGB
from walkon.render.raster import NEAR

_THINNEST = 0.7  # pixels of radius; a finer particle is drawn so wide, and fainter
_LAMP = 0.6  # what a glowing particle sheds on its surroundings, for each unit of its area and brightness


@dataclass(frozen=True, slots=True, eq=False)
class Air:
    """All that is drawn after the solid things of one picture."""

    tint: Floats
    swarms: Sequence[tuple[Sprites, Floats]]  # their particles are measured as figures are


def depths_of(nearness: Floats, columns: int, eye: Floats, rays: Floats) -> Floats:
    """Of the nearest surface at each pixel, which may be the floor."""
    rows = np.arange(len(nearness), dtype=np.float32)[:, None] + 0.5
    floor = -(rays[1, 1] * rows + rays[1, 2] + rays[1, 0] * columns / 2.0) / eye[1]
    return np.asarray(1.0 / np.maximum(np.maximum(nearness[:, : columns * LANES : LANES], floor), 1e-6), np.float32)


def lay_air(picture: Bytes, air: Air, depths: Floats, matrix: Floats, eye: Floats) -> None:
    splats, lamps = [np.zeros((0, 13))], []
    focal = math.hypot(*np.cross(matrix[0], matrix[2]))
    for look, rows in air.swarms:
        rows = rows[rows[:, OPACITY] > 0.0].astype(float)
        heads = (rows[:, AT : AT + 3] - eye) @ matrix.T
        tails = heads + rows[:, TAIL : TAIL + 3] @ matrix.T
        kinds = np.tile([look.drawn == "volume", look.glows], (len(rows), 1))
        ends = [heads[:, :2] / heads[:, 2:], tails[:, :2] / tails[:, 2:], heads[:, 2]]
        found = np.column_stack([*ends, focal * rows[:, RADIUS] / heads[:, 2], rows[:, RADIUS:], kinds])
        splats.append(found[np.minimum(heads[:, 2], tails[:, 2]) > NEAR])
        if look.glows and len(rows):
            powers = rows[:, OPACITY] * rows[:, RADIUS] ** 2 + 1e-12
            middle = np.average(rows[:, :3], 0, powers)
            spread = np.average(np.sum((rows[:, :3] - middle) ** 2, axis=1), 0, powers)
            lamps.append([*middle - eye, 6.0 * spread + 0.01, *_LAMP * powers @ rows[:, COLOR:OPACITY]])
    ordered, light = np.vstack(splats), np.empty((*depths.shape, 3), np.float32)
    rays = np.ascontiguousarray(np.linalg.inv(matrix))
    _tint(picture, FROM_SRGB, air.tint, np.reshape(lamps, (-1, 7)).astype(float), depths, rays, light)
    _splat(ordered[np.argsort(-ordered[:, 4], kind="stable")], depths, light)
    _encode(light, TO_SRGB, picture)


@kernel
def _tint(
    picture: Bytes, linear: Floats, tint: Floats, lamps: Floats, depths: Floats, rays: Floats, light: Floats
) -> None:
    """A lamp is a place, a squared size and a colour."""
    for row in range(light.shape[0]):
        for column in range(light.shape[1]):
            red, green, blue = tint[0], tint[1], tint[2]
            for lamp in range(len(lamps)):
                away = lamps[lamp, 3]
                for axis in range(3):
                    at = (rays[axis, 0] * column + rays[axis, 1] * row + rays[axis, 2]) * depths[row, column]
                    away += (at - lamps[lamp, axis]) ** 2
                red, green, blue = (
                    red + lamps[lamp, 4] / away,
                    green + lamps[lamp, 5] / away,
                    blue + lamps[lamp, 6] / away,
                )
            for channel, share in enumerate((red, green, blue)):
                light[row, column, channel] = linear[picture[row, column, channel]] * min(share, 1.1)


@kernel
def _splat(splats: Floats, depths: Floats, light: Floats) -> None:
    """Each is a capsule on the picture, from far to near, which fades where it meets a surface."""
    for splat in splats:
        x, y, to_x, to_y, depth = splat[0], splat[1], splat[2] - splat[0], splat[3] - splat[1], splat[4]
        radius, metres, soft, glows = max(splat[5], _THINNEST), splat[6], splat[11] > 0.0, splat[12]
        opacity, long = splat[10] * splat[5] / radius, 1.0 / (to_x * to_x + to_y * to_y + 1e-9)
        left, right = (
            int(max(x + min(to_x, 0.0) - radius - 1.0, 0.0)),
            min(x + max(to_x, 0.0) + radius + 2.0, light.shape[1]),
        )
        top, bottom = (
            int(max(y + min(to_y, 0.0) - radius - 1.0, 0.0)),
            min(y + max(to_y, 0.0) + radius + 2.0, len(light)),
        )
        for row in range(top, int(bottom)):
            for column in range(left, int(right)):
                across, down = column + 0.5 - x, row + 0.5 - y
                along = min(max((across * to_x + down * to_y) * long, 0.0), 1.0)
                away = (across - along * to_x) ** 2 + (down - along * to_y) ** 2
                cover = max(1.0 - away / radius**2, 0.0) ** 2 if soft else min(radius + 0.5 - math.sqrt(away), 1.0)
                if cover > 0.0:
                    cover *= (
                        opacity * (1.0 - 0.8 * along) * min(max((depths[row, column] - depth) / metres + 0.7, 0.0), 1.0)
                    )
                    for channel in range(3):
                        behind = light[row, column, channel] * (1.0 - cover * (1.0 - 0.85 * glows))
                        light[row, column, channel] = behind + cover * splat[7 + channel]


@kernel
def _encode(light: Floats, to_srgb: Bytes, picture: Bytes) -> None:
    steps = len(to_srgb) - 1
    for row in range(light.shape[0]):
        for column in range(light.shape[1]):
            for channel in range(3):
                picture[row, column, channel] = to_srgb[min(int(light[row, column, channel] * steps + 0.5), steps)]
