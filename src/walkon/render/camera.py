"""A level pinhole camera."""

import math
from dataclasses import dataclass

import numpy as np

from walkon.arrays import Floats
from walkon.errors import InputError

Point = tuple[float, float, float]
Size = tuple[int, int]  # width and height in pixels


@dataclass(frozen=True, slots=True)
class Camera:
    """Looks from `eye` at `target`, with the horizon level."""

    eye: Point
    target: Point
    fov_deg: float = 26.0  # from the bottom of the picture to the top

    def __post_init__(self) -> None:
        if np.shape(self.eye) != (3,) or np.shape(self.target) != (3,) or not 0.0 < self.distance < math.inf:
            raise InputError(f"A camera's eye and target must be two points [x, y, z]: got {self.eye}, {self.target}.")
        if not 0.0 < self.fov_deg < 180.0:
            raise InputError(f"A camera's field of view must lie between 0 and 180 degrees: got {self.fov_deg}.")

    @property
    def distance(self) -> float:
        return math.dist(self.eye, self.target)

    def axes(self) -> Floats:
        """The rows are the picture's right, its down and the line of sight."""
        return axes_along(np.subtract(self.target, self.eye))

    def focal_length(self, size: Size) -> float:
        """In pixels."""
        return size[1] / 2.0 / math.tan(math.radians(self.fov_deg) / 2.0)

    def matrix(self, size: Size) -> Floats:
        """(3, 3): takes an offset from the eye to (column x depth, row x depth, depth)."""
        focal = self.focal_length(size)
        lens = np.array([[focal, 0.0, size[0] / 2.0], [0.0, focal, size[1] / 2.0], [0.0, 0.0, 1.0]])
        return np.asarray(lens @ self.axes())

    def project(self, points: Floats, size: Size) -> Floats:
        """The column, row and depth (..., 3) of world points (..., 3)."""
        seen: Floats = (points - np.array(self.eye)) @ self.matrix(size).T
        seen[..., :2] /= seen[..., 2:]
        return seen


def axes_along(sight: Floats) -> Floats:
    """Rows right, down and forward for a line of sight. Looking straight down, +X is to the right."""
    x, y, z = sight / math.hypot(*sight)
    level = math.hypot(x, z)
    east, south = (x / level, z / level) if level > 1e-9 else (0.0, -1.0)
    return np.array([[-south, 0.0, east], [y * east, -level, y * south], [x, y, z]])


def direction(bearing_deg: float, elevation_deg: float) -> Floats:
    """A unit vector. The bearing is measured as a person's facing is: 0 is +Z and 90 is +X."""
    bearing, elevation = math.radians(bearing_deg), math.radians(elevation_deg)
    level = math.cos(elevation)
    return np.array([level * math.sin(bearing), math.sin(elevation), level * math.cos(bearing)])
