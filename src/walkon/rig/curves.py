"""Curves through keys. Along time they are animation, and along an attribute they are driven keys."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from walkon.arguments import number
from walkon.arrays import Floats
from walkon.errors import InputError, suggest
from walkon.geometry.easing import hermite
from walkon.kernels import kernel, routine

# `auto` is a spline that never overshoots. `step` holds its value until the next key.
TANGENTS = ("auto", "spline", "linear", "flat", "step")
LARGEST = 1e9
_X, _Y, _IN, _OUT, _HOLDS = range(5)


class Key(NamedTuple):
    x: float
    value: float
    tangent: str | float = "auto"  # a number is the slope


def checked_key(x: object, value: object, tangent: object = "auto") -> Key:
    if isinstance(tangent, str) and tangent.lower() not in TANGENTS:
        raise InputError(f"there is no tangent '{tangent}'. {suggest(tangent, TANGENTS)}")
    return Key(
        number("a key's place", x, -LARGEST, LARGEST),
        number("a key's value", value, -LARGEST, LARGEST),
        tangent.lower() if isinstance(tangent, str) else number("a tangent's slope", tangent, -LARGEST, LARGEST),
    )


def table_of(keys: Sequence[Key]) -> Floats:
    """(keys, 5), for `value_at`. The keys are in order, at distinct places."""
    x, y = np.array([key[:2] for key in keys], dtype=float).T
    chords = np.diff(y) / np.diff(x)
    before, after = np.r_[0.0, chords], np.r_[chords, 0.0]
    places, values = np.r_[x[0], x, x[-1]], np.r_[y[0], y, y[-1]]
    spline = (values[2:] - values[:-2]) / np.maximum(places[2:] - places[:-2], 1e-300)
    # Three times the lesser chord is the most that keeps a cubic monotonic (Fritsch and Carlson, 1980).
    steepest = 3.0 * np.minimum(np.abs(before), np.abs(after)) * (before * after > 0.0)
    slopes = {"auto": np.clip(spline, -steepest, steepest), "spline": spline, "flat": 0.0 * x, "step": 0.0 * x}
    table = np.column_stack([x, y, before, after, [key.tangent == "step" for key in keys]])
    for at, key in enumerate(keys):
        if key.tangent != "linear":
            table[at, _IN] = table[at, _OUT] = slopes[key.tangent][at] if isinstance(key.tangent, str) else key.tangent
    return table


def sample(keys: Sequence[Key], places: Floats) -> Floats:
    """Beyond its ends, a curve is level."""
    values = np.empty(len(places))
    _sample(table_of(keys), np.array(places, dtype=float), values)
    return values


def fit(places: Floats, values: Floats, tolerance: float) -> list[Key]:
    """Few keys whose curve passes within `tolerance` of every sample."""
    if np.ptp(values) <= tolerance:
        return [Key(float(places[0]), float(values.mean()))]
    kept = np.zeros(len(places), bool)
    kept[[0, -1]] = True
    while True:
        keys = [Key(x, y, "spline") for x, y in zip(places[kept].tolist(), values[kept].tolist(), strict=True)]
        errors = np.abs(sample(keys, places) - values)
        if errors.max() <= tolerance:
            return keys
        span = np.cumsum(kept) - 1
        kept |= (errors == np.maximum.reduceat(errors, np.flatnonzero(kept))[span]) & (errors > tolerance)


@routine
def value_at(table: Floats, first: int, last: int, x: float) -> float:
    if x <= table[first, _X] or x >= table[last, _X]:
        return float(table[first if x <= table[first, _X] else last, _Y])
    while last - first > 1:
        middle = (first + last) // 2
        first, last = (middle, last) if table[middle, _X] <= x else (first, middle)
    if table[first, _HOLDS]:
        return float(table[first, _Y])
    span = table[last, _X] - table[first, _X]
    share = (x - table[first, _X]) / span
    return hermite(table[first, _Y], span * table[first, _OUT], table[last, _Y], span * table[last, _IN], share)


@kernel
def _sample(table: Floats, places: Floats, values: Floats) -> None:
    for at in range(len(places)):
        values[at] = value_at(table, 0, len(table) - 1, places[at])
