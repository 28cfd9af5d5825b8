"""Rows and poses between others, many at a time."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from walkon.arrays import Floats, Ints
from walkon.geometry.lanes import (
    LANES,
    Lanes,
    at_least,
    evens,
    firsts,
    fourths,
    load,
    odds,
    seconds,
    signed_as,
    store,
    thirds,
)
from walkon.kernels import kernel, routine

_TERMS = 12
_NEAR, _TERMS_WHEN_NEAR = 0.04, 3  # Within 32 degrees, as neighbouring frames are, the rest add under 1e-7.
# Of the series for sin(t a) / sin(a) in cos(a) - 1. The last term stands for all the rest too (Eberly, 2011).
_ORDERS = np.arange(1.0, _TERMS + 1)
_U = (np.r_[np.ones(_TERMS - 1), 1.89] / (_ORDERS * (2.0 * _ORDERS + 1.0))).astype(np.float32)
_V = (_U * _ORDERS**2).astype(np.float32)

Eight: TypeAlias = tuple[Lanes, Lanes, Lanes, Lanes]  # rotations, two in each


class Moments(NamedTuple):
    """Each is a share of the way from one row to another."""

    before: Ints
    after: Ints
    shares: Floats


def moments(rows: int, places: Floats) -> Moments:
    """At fractional rows, held at both ends."""
    held = np.minimum(np.maximum(places, 0.0), rows - 1.0)
    before = held.astype(np.int64)
    return Moments(before, np.minimum(before + 1, rows - 1), held - before)


def sampled_rows(values: Floats, at: Moments) -> Floats:
    return _filled(_mix, _kind(values), values, at)


def blended_rows(a: Floats, at_a: Moments, b: Floats, at_b: Moments, shares: Floats) -> Floats:
    """From a sample of `a` at a share of 0 to one of `b` at 1."""
    return _filled(_mix_two, _kind(a, b), a, at_a, b, at_b, shares)


def sampled_poses(rotations: Floats, at: Moments) -> Floats:
    """The same for rotations (poses, joints, 4), at an even rate and the short way."""
    return np.ascontiguousarray(_filled(_slerp, np.float32, _eight_or_more(rotations), at)[:, : rotations.shape[1]])


def blended_poses(a: Floats, at_a: Moments, b: Floats, at_b: Moments, shares: Floats) -> Floats:
    found = _filled(_slerp_two, np.float32, _eight_or_more(a), at_a, _eight_or_more(b), at_b, shares)
    return np.ascontiguousarray(found[:, : a.shape[1]])


def _kind(*values: Floats) -> type:
    return np.float32 if all(each.dtype == np.float32 for each in values) else np.float64


def _eight_or_more(poses: Floats) -> Floats:
    return poses if poses.shape[1] >= LANES else np.pad(poses, ((0, 0), (0, LANES - poses.shape[1]), (0, 0)), "edge")


def _filled(fill: Callable[..., None], kind: type, values: Floats, at: Moments, *second: Any) -> Floats:
    found: Floats = np.empty((len(at.shares), *values.shape[1:]), kind)
    if second:
        other, other_at, shares = second
        second = _flat(other, kind), *other_at, np.array(shares, float)
    fill(_flat(found, kind), _flat(values, kind), *at, *second)
    return found


def _flat(values: Floats, kind: type) -> Floats:
    if values.dtype != kind or not values.flags.carray:
        values = np.array(values, kind, order="C")
    return values.reshape(len(values), math.prod(values.shape[1:]))


@kernel
def _mix(found: Floats, a: Floats, before: Ints, after: Ints, late: Floats) -> None:
    for row in range(len(found)):
        first, second, out, share = a[before[row]], a[after[row]], found[row], found.dtype.type(late[row])
        for at in range(len(out)):
            out[at] = first[at] + share * (second[at] - first[at])


@kernel
def _mix_two(
    found: Floats, a: Floats, p: Ints, q: Ints, s: Floats, b: Floats, u: Ints, v: Ints, t: Floats, shares: Floats
) -> None:
    """`p`, `q` and `s` are the moments of `a`, and `u`, `v` and `t` those of `b`."""
    for row in range(len(found)):
        a0, a1, b0, b1, out = a[p[row]], a[q[row]], b[u[row]], b[v[row]], found[row]
        in_a, in_b, share = found.dtype.type(s[row]), found.dtype.type(t[row]), found.dtype.type(shares[row])
        for at in range(len(out)):
            first = a0[at] + in_a * (a1[at] - a0[at])
            out[at] = first + share * (b0[at] + in_b * (b1[at] - b0[at]) - first)


@kernel
def _slerp(found: Floats, a: Floats, before: Ints, after: Ints, late: Floats) -> None:
    """Eight joints at a time. The last eight may overlap those before."""
    for row in range(len(found)):
        for start in range(0, found.shape[1], 4 * LANES):
            at = min(start, found.shape[1] - 4 * LANES)
            _keep(found, row, at, _between(_rotations(a, before[row], at), _rotations(a, after[row], at), late[row]))


@kernel
def _slerp_two(
    found: Floats, a: Floats, p: Ints, q: Ints, s: Floats, b: Floats, u: Ints, v: Ints, t: Floats, shares: Floats
) -> None:
    """The two samples never leave the processor's registers."""
    for row in range(len(found)):
        a0, a1, in_a, b0, b1, in_b, share = p[row], q[row], s[row], u[row], v[row], t[row], shares[row]
        for start in range(0, found.shape[1], 4 * LANES):
            at = min(start, found.shape[1] - 4 * LANES)
            first = _between(_rotations(a, a0, at), _rotations(a, a1, at), in_a)
            second = _between(_rotations(b, b0, at), _rotations(b, b1, at), in_b)
            _keep(found, row, at, _between(first, second, share))


@routine
def _between(own: Eight, other: Eight, share: float) -> Eight:
    """With no sine."""
    late, early = np.float32(share), np.float32(1.0 - share)
    halves = _pair_sums(own[0] * other[0], own[1] * other[1]), _pair_sums(own[2] * other[2], own[3] * other[3])
    cosine = _pair_sums(halves[0], halves[1])
    gap = math.fabs(cosine) - 1.0
    if at_least(gap, -_NEAR) == 2**LANES - 1:
        first, second = _weight(gap, early, _TERMS_WHEN_NEAR), _weight(gap, late, _TERMS_WHEN_NEAR)
    else:
        first, second = _weight(gap, early, _TERMS), _weight(gap, late, _TERMS)
    (a, b, c, d), (e, f, g, h) = _fourfold(first), _fourfold(signed_as(second, second * cosine))
    return a * own[0] + e * other[0], b * own[1] + f * other[1], c * own[2] + g * other[2], d * own[3] + h * other[3]


@routine
def _keep(poses: Floats, row: int, at: int, rotations: Eight) -> None:
    for part in range(4):
        store(poses, row, at + LANES * part, rotations[part])


@routine
def _rotations(poses: Floats, row: int, at: int) -> Eight:
    return load(poses, row, at), load(poses, row, at + 8), load(poses, row, at + 16), load(poses, row, at + 24)


@routine
def _pair_sums(a: Lanes, b: Lanes) -> Lanes:
    return evens(a, b) + odds(a, b)


@routine
def _weight(gap: Lanes, share: Any, terms: int) -> Lanes:
    series = 1.0 + gap * (_U[terms - 1] * share * share - _V[terms - 1])
    for term in range(terms - 2, -1, -1):
        series = 1.0 + series * (gap * (_U[term] * share * share - _V[term]))
    return series * share


@routine
def _fourfold(a: Lanes) -> Eight:
    return firsts(a, a), seconds(a, a), thirds(a, a), fourths(a, a)
