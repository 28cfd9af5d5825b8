"""Locks of hair as tapered ribbons."""

import numpy as np
from numpy.typing import ArrayLike

from walkon.arrays import Floats
from walkon.body import hanim
from walkon.body.human.surface import Surface, bound_to, grid_triangles, smoothstep, unit

_EDGES = np.array([-0.5, 0.5])[:, None]


def ribbons(paths: Floats, outward: Floats, width: ArrayLike, shade: ArrayLike, rng: np.random.Generator) -> Surface:
    """Ribbons along paths (locks, points, 3) that lie flat to `outward`, in greys that the hair's colour will tint.

    They take their normals from `outward`, so that light falls on the hair as one mass and not lock by lock.
    """
    locks, points = paths.shape[:2]
    along = np.linspace(0.0, 1.0, points)
    across = unit(np.cross(np.gradient(paths, axis=1), outward))
    widths = np.multiply(width, np.interp(along, [0, 0.18, 0.65, 0.88, 1], [0.3, 1, 1, 0.75, 0.15]))
    positions = paths[:, :, None] + (across * widths[..., None])[:, :, None] * _EDGES
    lean = 0.45 * _EDGES + rng.normal(0.0, 0.1, (locks, 1, 1, 1))
    normals = unit(outward[:, :, None] + across[:, :, None] * lean)
    streaks = rng.lognormal(0.0, 0.13, (locks, 1, 1)) * rng.lognormal(0.0, 0.17, (locks, 1, 2))
    greys = streaks * np.multiply(shade, 0.78 + 0.3 * smoothstep(0.0, 0.5, along))[..., None]
    return Surface(
        positions.reshape(-1, 3),
        normals.reshape(-1, 3),
        np.repeat(greys.reshape(-1, 1), 3, axis=1),
        np.broadcast_to(bound_to(hanim.SKULL), (greys.size, hanim.JOINT_COUNT)),
        grid_triangles(locks, points, 2),
    )


def mass(grid: Floats, shade: ArrayLike, closed: bool = False) -> Surface:
    """The darker body of the hair, which shows between its locks."""
    return Surface.loft(grid, np.asarray(shade)[..., None], bound_to(hanim.SKULL), closed)


def waves(values: Floats, frequency: float, rng: np.random.Generator) -> Floats:
    """Smooth noise of vectors (..., n), mostly between -1 and 1. Neighbouring locks share it, and so form clumps."""
    directions = rng.normal(0.0, frequency, (6, values.shape[-1]))
    phases = np.sum(values[..., None, :] * directions, axis=-1) + rng.uniform(0.0, 2 * np.pi, 6)
    return np.asarray(np.sin(phases).sum(axis=-1) / 3.0)
