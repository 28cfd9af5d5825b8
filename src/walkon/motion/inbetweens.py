"""Rows and poses between others, many at a time."""

import numpy as np

from walkon.arrays import Floats, Ints
from walkon.kernels import kernel

_TERMS = 12
# Of the series for sin(t a) / sin(a) in cos(a) - 1. The last term stands for all the rest too (Eberly, 2011).
_ORDERS = np.arange(1.0, _TERMS + 1)
_U = (np.r_[np.ones(_TERMS - 1), 1.89] / (_ORDERS * (2.0 * _ORDERS + 1.0))).astype(np.float32)
_V = (_U * _ORDERS**2).astype(np.float32)


def between_rows(a: Floats, from_a: Ints, b: Floats, from_b: Ints, shares: Floats) -> Floats:
    """Each is a share of the way from a row of `a` to a row of `b`."""
    kind = np.float32 if a.dtype == b.dtype == np.float32 else np.float64
    found = np.empty((len(shares), *a.shape[1:]), kind)
    _mix(_flat(a, kind), from_a, _flat(b, kind), from_b, np.array(shares, kind), _flat(found, kind))
    return found


def between_poses(a: Floats, from_a: Ints, b: Floats, from_b: Ints, shares: Floats) -> Floats:
    """The same for rotations (poses, joints, 4), at an even rate and the short way."""
    found, kind = np.empty((len(shares), *a.shape[1:]), np.float32), np.float32
    _slerp(_flat(a, kind), from_a, _flat(b, kind), from_b, np.array(shares, kind), _flat(found, kind))
    return found


def _flat(values: Floats, kind: type) -> Floats:
    return np.require(values, kind, ("C", "W")).reshape(len(values), int(np.prod(values.shape[1:])))


@kernel
def _mix(a: Floats, from_a: Ints, b: Floats, from_b: Ints, shares: Floats, found: Floats) -> None:
    for row in range(len(found)):
        first, second, out, share = a[from_a[row]], b[from_b[row]], found[row], shares[row]
        for at in range(len(out)):
            out[at] = first[at] + share * (second[at] - first[at])


@kernel
def _slerp(a: Floats, from_a: Ints, b: Floats, from_b: Ints, shares: Floats, found: Floats) -> None:
    """With no sine and no branch, the loops over joints are vectorised."""
    one, joints = np.float32(1.0), found.shape[1] // 4
    room = (joints + 31) // 32 * 32
    cosines, weights = np.zeros(room, np.float32), np.zeros((2, room), np.float32)
    for row in range(len(found)):
        p, q, out, late = a[from_a[row]], b[from_b[row]], found[row], shares[row]
        for joint in range(joints):
            at = 4 * joint
            cosines[joint] = p[at] * q[at] + p[at + 1] * q[at + 1] + p[at + 2] * q[at + 2] + p[at + 3] * q[at + 3]
        early = one - late
        for joint in range(room):
            gap, first, second = abs(cosines[joint]) - one, one, one
            for term in range(_TERMS - 1, -1, -1):
                first = one + first * gap * (_U[term] * early * early - _V[term])
                second = one + second * gap * (_U[term] * late * late - _V[term])
            weights[0, joint], weights[1, joint] = early * first, np.copysign(late, cosines[joint]) * second
        for joint in range(joints):
            first, second = weights[0, joint], weights[1, joint]
            for part in range(4):
                out[4 * joint + part] = first * p[4 * joint + part] + second * q[4 * joint + part]
