"""Vectors and quaternions as tuples, for use inside kernels, where they cost no allocation."""

import math
from typing import TypeAlias

from walkon.arrays import Floats
from walkon.kernels import routine

Vec: TypeAlias = tuple[float, float, float]
Quat: TypeAlias = tuple[float, float, float, float]  # x y z w

NO_TURN = (0.0, 0.0, 0.0, 1.0)


@routine
def add(a: Vec, b: Vec) -> Vec:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


@routine
def sub(a: Vec, b: Vec) -> Vec:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@routine
def scale(a: Vec, factor: float) -> Vec:
    return a[0] * factor, a[1] * factor, a[2] * factor


@routine
def dot(a: Vec, b: Vec) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@routine
def cross(a: Vec, b: Vec) -> Vec:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@routine
def length(a: Vec) -> float:
    return math.sqrt(dot(a, a))


@routine
def unit(a: Vec) -> Vec:
    """The direction of a vector; zero for the zero vector."""
    return scale(a, 1.0 / math.sqrt(dot(a, a) + 1e-24))


@routine
def between(a: Vec, b: Vec, share: float) -> Vec:
    return add(a, scale(sub(b, a), share))


@routine
def mul(a: Quat, b: Quat) -> Quat:
    """The rotation `b` and then `a`."""
    return (
        a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1],
        a[3] * b[1] + a[1] * b[3] + a[2] * b[0] - a[0] * b[2],
        a[3] * b[2] + a[2] * b[3] + a[0] * b[1] - a[1] * b[0],
        a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2],
    )


@routine
def inverse(q: Quat) -> Quat:
    return -q[0], -q[1], -q[2], q[3]


@routine
def rotate(q: Quat, v: Vec) -> Vec:
    axis = (q[0], q[1], q[2])
    twice_cross = scale(cross(axis, v), 2.0)
    return add(add(v, scale(twice_cross, q[3])), cross(axis, twice_cross))


@routine
def about_x(angle: float) -> Quat:
    return math.sin(angle / 2), 0.0, 0.0, math.cos(angle / 2)


@routine
def about_y(angle: float) -> Quat:
    return 0.0, math.sin(angle / 2), 0.0, math.cos(angle / 2)


@routine
def about_z(angle: float) -> Quat:
    return 0.0, 0.0, math.sin(angle / 2), math.cos(angle / 2)


@routine
def normalized(q: Quat) -> Quat:
    size = 1.0 / math.sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3])
    return q[0] * size, q[1] * size, q[2] * size, q[3] * size


@routine
def small_turn(x: float, y: float, z: float) -> Quat:
    """The rotation by a rotation vector, without trigonometry: good to 0.01 degree up to 45 degrees."""
    square = x * x + y * y + z * z
    tangent = 0.5 + square * (1.0 / 24.0 + square / 240.0)
    return normalized((x * tangent, y * tangent, z * tangent, 1.0))


@routine
def blend(a: Quat, b: Quat, share: float) -> Quat:
    """Part of the shorter way from `a` to `b`."""
    keep = 1.0 - share
    if a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3] < 0.0:
        share = -share
    return normalized(
        (a[0] * keep + b[0] * share, a[1] * keep + b[1] * share, a[2] * keep + b[2] * share, a[3] * keep + b[3] * share)
    )


@routine
def from_axes(x: Vec, y: Vec, z: Vec) -> Quat:
    """The rotation that takes the world's axes to these, which must be orthonormal and right-handed."""
    if x[0] + y[1] + z[2] > 0.0:
        return normalized((y[2] - z[1], z[0] - x[2], x[1] - y[0], 1.0 + x[0] + y[1] + z[2]))
    if x[0] > y[1] and x[0] > z[2]:
        return normalized((1.0 + x[0] - y[1] - z[2], x[1] + y[0], z[0] + x[2], y[2] - z[1]))
    if y[1] > z[2]:
        return normalized((x[1] + y[0], 1.0 - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]))
    return normalized((z[0] + x[2], y[2] + z[1], 1.0 - x[0] - y[1] + z[2], x[1] - y[0]))


@routine
def vec_at(rows: Floats, row: int) -> Vec:
    """Row `row` of a (rows, 3) array, in double precision."""
    return rows[row, 0] + 0.0, rows[row, 1] + 0.0, rows[row, 2] + 0.0


@routine
def quat_at(rows: Floats, row: int) -> Quat:
    """Row `row` of a (rows, 4) array, in double precision."""
    return rows[row, 0] + 0.0, rows[row, 1] + 0.0, rows[row, 2] + 0.0, rows[row, 3] + 0.0


@routine
def put_vec(rows: Floats, row: int, v: Vec) -> None:
    rows[row, 0], rows[row, 1], rows[row, 2] = v


@routine
def put_quat(rows: Floats, row: int, q: Quat) -> None:
    rows[row, 0], rows[row, 1], rows[row, 2], rows[row, 3] = q


@routine
def as_vec(field: Floats) -> Vec:
    return float(field[0]), float(field[1]), float(field[2])


@routine
def as_quat(field: Floats) -> Quat:
    return float(field[0]), float(field[1]), float(field[2]), float(field[3])
