"""The scalp as a map from directions to points, so that one hair style fits every head."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from walkon.arrays import Floats
from walkon.body.human import baked
from walkon.body.human.surface import mix, smoothstep, unit

USUAL_RADIUS = 0.09  # metres: styles give their lengths for a skull of this size

# Hairlines: degrees down from the crown, at degrees round from the face.
_AROUND = (0, 18, 36, 48, 58, 68, 76, 83, 90, 104, 116, 130, 150, 180)
_ROUNDED = (60, 61, 66, 76, 88, 98, 107, 106, 94, 94, 108, 124, 134, 136)
_SQUARE = (59, 58, 58, 66, 84, 96, 113, 113, 94, 94, 108, 124, 133, 135)


def heading(down_deg: ArrayLike, around_deg: ArrayLike) -> Floats:
    """The direction so far down from the crown, and so far round from the face toward the left."""
    down, around = np.radians(down_deg), np.radians(around_deg)
    parts = np.sin(down) * np.sin(around), np.cos(down), np.sin(down) * np.cos(around)
    return np.stack(np.broadcast_arrays(*parts), axis=-1)


def angles(directions: Floats) -> tuple[Floats, Floats]:
    """The inverse of `heading`."""
    x, y, z = np.moveaxis(directions, -1, 0)
    return np.degrees(np.arctan2(np.hypot(x, z), y)), np.degrees(np.arctan2(x, z))


@dataclass(frozen=True, slots=True, eq=False)
class Scalp:
    grid: Floats  # (*SCALP_GRID, 3)
    centre: Floats
    scale: float  # size over the usual
    squareness: float  # of the hairline, from 0 to 1

    @staticmethod
    def of(points: Floats, squareness: float) -> "Scalp":
        grid = points.reshape(*baked.SCALP_GRID, 3)
        level = grid[round(np.pi / 2 / baked.SCALP_REACH * (len(grid) - 1))]
        centre = level.mean(axis=0)
        return Scalp(grid, centre, float(np.linalg.norm(level - centre, axis=1).mean()) / USUAL_RADIUS, squareness)

    def place(self, directions: Floats, lift: ArrayLike = 0.0) -> Floats:
        """The points that stand `lift` off the scalp."""
        rows, columns = baked.SCALP_GRID
        down, around = angles(directions)
        row = np.minimum(np.radians(down) / baked.SCALP_REACH * (rows - 1), rows - 1.001)
        column = around % 360 / 360 * columns
        top, left = row.astype(int), column.astype(int) % columns
        edges = [mix(self.grid[r, left], self.grid[r, (left + 1) % columns], column % 1) for r in (top, top + 1)]
        return np.asarray(mix(edges[0], edges[1], row % 1) + directions * np.asarray(lift)[..., None] * self.scale)

    def directions_of(self, points: Floats) -> Floats:
        """Nearly the inverse of `place`."""
        wanted = directions = unit(points - self.centre)
        for _ in range(2):
            directions = unit(directions + wanted - unit(self.place(directions) - self.centre))
        return directions

    def hairline(self, around_deg: Floats) -> Floats:
        return np.asarray(np.interp(abs(around_deg), _AROUND, mix(_ROUNDED, _SQUARE, self.squareness)))

    def inside(self, directions: Floats, start_deg: float, end_deg: float) -> Floats:
        """From 0 to 1, between these distances inside the hairline."""
        down, around = angles(directions)
        return smoothstep(start_deg, end_deg, self.hairline(around) - down)
