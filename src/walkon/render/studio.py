"""The setting: an endless pale floor, ruled in metres, that fades into a plain backdrop."""

import math

import numpy as np

from walkon.arrays import Bytes, Floats, Ints
from walkon.kernels import kernel

# The setting is painted, not lit, so these are sRGB from 0 to 255.
_FLOOR = (229.0, 226.0, 221.0)
_HORIZON = (212.0, 217.0, 224.0)
_ZENITH = (178.0, 191.0, 208.0)
# How much of each channel a full shadow takes. The key is warm, so its shadow is cool.
_CAST_SHADE = (0.30, 0.28, 0.235)
_CONTACT_SHADE = 0.66

_LINE_WIDTH = 0.010  # metres
_LINE_SHADE = 0.15


def paint_studio(picture: Bytes, key: Floats, sky: Floats, eye: Floats, rays: Floats, radius: float) -> None:
    """Fill a picture (rows, columns, 4), given how much of each light (rows, columns) reaches the floor.

    Positions are measured from a crossing of the grid, and `rays` is as for fragments. The floor starts to fade
    `radius` metres from the eye. The two lights are left at 1, ready for the next frame.
    """
    _paint(picture.view(np.uint32)[..., 0].reshape(key.shape), key, sky, eye, rays, radius)


@kernel
def _on_line(place: np.float32, footprint: np.float32) -> np.float32:
    """How much of a pixel, which spans `footprint` metres, a grid line covers."""
    width, half = np.float32(_LINE_WIDTH), np.float32(0.5)
    overlap = min(half * (width + footprint) - abs(place - np.rint(place)), min(width, footprint))
    # Lines that crowd together fade out before they can flicker.
    return np.float32(max(overlap, np.float32(0.0)) / footprint * max(np.float32(1.0) - footprint, np.float32(0.0)))


@kernel
def _paint(picture: Ints, key: Floats, sky: Floats, eye: Floats, rays: Floats, radius: float) -> None:
    single = np.float32
    one = single(1.0)
    for row in range(picture.shape[0]):
        rise = rays[1, 1] * (row + 0.5) + rays[1, 2]
        up = 1.0 - math.exp(-4.0 * max(rise, 0.0) ** 1.3)
        far_red = single(_HORIZON[0] + up * (_ZENITH[0] - _HORIZON[0]))
        far_green = single(_HORIZON[1] + up * (_ZENITH[1] - _HORIZON[1]))
        far_blue = single(_HORIZON[2] + up * (_ZENITH[2] - _HORIZON[2]))
        row_dither = single(row * 0.5698403 % 1.0)
        depth, clear = 1.0, single(0.0)
        if rise < -1e-6 and eye[1] > 0.0:
            depth = -eye[1] / rise
            clear = single(math.exp(-((max(depth / radius - 1.0, 0.0) * 0.8) ** 1.5)))
        ray_x = rays[0, 0] * 0.5 + rays[0, 1] * (row + 0.5) + rays[0, 2]
        ray_z = rays[2, 0] * 0.5 + rays[2, 1] * (row + 0.5) + rays[2, 2]
        x, z = single((eye[0] + depth * ray_x) % 1.0), single((eye[2] + depth * ray_z) % 1.0)
        dx, dz = single(depth * rays[0, 0]), single(depth * rays[2, 0])
        # From one row to the next, a pixel's place on the floor moves by this, plus `stretch` of its way along the row.
        stretch = single(-rays[1, 1] / min(rise, -1e-6))
        row_x, row_z = single(depth * (rays[0, 1] + stretch * ray_x)), single(depth * (rays[2, 1] + stretch * ray_z))
        for column in range(picture.shape[1]):
            along_x, along_z = dx * single(np.int32(column)), dz * single(np.int32(column))
            line = max(
                _on_line(x + along_x, abs(dx) + abs(row_x + stretch * along_x) + single(1e-6)),
                _on_line(z + along_z, abs(dz) + abs(row_z + stretch * along_z) + single(1e-6)),
            )
            hidden = one - sky[row, column] * sky[row, column]  # Squared, or a sole's own outline hides most of it.
            bright = (one - single(_LINE_SHADE) * line) * (one - single(_CONTACT_SHADE) * hidden)
            shade = one - key[row, column]
            red = far_red + clear * (single(_FLOOR[0]) * bright * (one - single(_CAST_SHADE[0]) * shade) - far_red)
            green = single(_FLOOR[1]) * bright * (one - single(_CAST_SHADE[1]) * shade)
            green = far_green + clear * (green - far_green)
            blue = far_blue + clear * (single(_FLOOR[2]) * bright * (one - single(_CAST_SHADE[2]) * shade) - far_blue)
            # Rounding up or down by an even scatter keeps such gentle gradients free of bands.
            dither = single(np.int32(column)) * single(0.7548777) + row_dither
            dither = (dither - np.floor(dither)) * single(0.99)
            picture[row, column] = (
                np.int32(red + dither) | np.int32(green + dither) << 8 | np.int32(blue + dither) << 16 | 0xFF000000
            )
            key[row, column] = sky[row, column] = one
