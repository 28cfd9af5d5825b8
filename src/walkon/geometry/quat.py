"""Unit quaternions as arrays, x y z w, with any leading axes. Angles are radians."""

import numpy as np
from numpy.typing import ArrayLike

from walkon.arrays import Floats


def identity(*shape: int) -> Floats:
    """No rotation, (*shape, 4)."""
    result = np.zeros((*shape, 4))
    result[..., 3] = 1.0
    return result


def mul(a: Floats, b: Floats) -> Floats:
    """The rotation `b` and then `a`."""
    vector = a[..., 3:] * b[..., :3] + b[..., 3:] * a[..., :3] + np.cross(a[..., :3], b[..., :3])
    scalar = a[..., 3:] * b[..., 3:] - np.sum(a[..., :3] * b[..., :3], axis=-1, keepdims=True)
    return np.concatenate([vector, scalar], axis=-1)


def inverse(q: Floats) -> Floats:
    return np.concatenate([-q[..., :3], q[..., 3:]], axis=-1)


def rotate(q: Floats, v: Floats) -> Floats:
    """Turn vectors (..., 3)."""
    twice_cross = 2.0 * np.cross(q[..., :3], v)
    return v + q[..., 3:] * twice_cross + np.cross(q[..., :3], twice_cross)


def from_axis_angle(axis: ArrayLike, angle: ArrayLike) -> Floats:
    """Axes (..., 3), of any length, and angles (...)."""
    axes = np.asarray(axis, dtype=float)
    half = np.asarray(angle, dtype=float)[..., None] / 2.0
    vector = axes / np.linalg.norm(axes, axis=-1, keepdims=True) * np.sin(half)
    return np.concatenate([vector, np.broadcast_to(np.cos(half), (*vector.shape[:-1], 1))], axis=-1)


def to_matrix(q: Floats) -> Floats:
    """Matrices (..., 3, 3) for column vectors."""
    return np.swapaxes(rotate(q[..., None, :], np.eye(3, dtype=q.dtype)), -1, -2)
