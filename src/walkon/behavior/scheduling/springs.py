"""The resting place of points on a line, joined by springs that have stops.

This is a convex quadratic programme, solved by the method of multipliers: a stop is a very stiff spring, and Newton
steps alternate with moving each stop back by as much as it yielded, until none yields.
"""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]

_STOP_STIFFNESS = 1e6
_TETHER = 1e-8  # keeps the matrix regular where points can drift together
_TOLERANCE = 2e-11
_FULL_STEPS = 12  # Full steps find many stops at once but may cycle; later ones search along the line.
_MOST_STEPS = 500
_MOST_DENSE = 150


def relax(
    places: Floats,
    earlier: Indices,
    later: Indices,
    least: Floats,
    most: Floats,
    natural: Floats,
    stiffness: Floats,
    *,
    floating: Sequence[int],
) -> Floats:
    """Move `places` (points,) to rest, all but point 0. The other arrays are (springs,).

    `floating` names one point of each group that no spring of any stiffness joins to point 0.
    """
    size = len(places)
    tether = np.zeros(size)
    tether[list(floating)] = _TETHER
    rows = np.concatenate((earlier, later, earlier, later, np.arange(size)))
    columns = np.concatenate((earlier, later, later, earlier, np.arange(size)))

    def beyond(lengths: Floats) -> Floats:
        return lengths - np.minimum(np.maximum(lengths, least), most)

    lengths = places[later] - places[earlier]
    setback = np.zeros(len(lengths))
    pressed = beyond(lengths)
    # Stops that only touch count as pressed at first, or a push would pass along a chain at one stop a step.
    held = (pressed != 0) | ((stiffness == 0) & (lengths <= least + 1e-9))
    for count in range(_MOST_STEPS):
        tension = stiffness * (lengths - natural) + _STOP_STIFFNESS * pressed
        force = np.subtract(np.bincount(earlier, tension, size), np.bincount(later, tension, size), dtype=float)
        weight = stiffness + _STOP_STIFFNESS * held
        step = _solve(rows, columns, np.concatenate((weight, weight, -weight, -weight, tether)), force)
        rounding = 4e-15 * (1 + places.max())
        change = step[later] - step[earlier]
        after = beyond(lengths + setback + change)
        # If the same stops are pressed as were assumed, the step has reached the minimum.
        settled = np.abs(after - held * (pressed + change)).max() <= rounding or np.abs(change).max() <= _TOLERANCE
        if not settled and count >= _FULL_STEPS:
            slope, curvature = float(stiffness * change @ (lengths - natural)), float(stiffness * change @ change)
            step *= _best_fraction(slope, curvature, lengths + setback, change, least, most)
        places = places + step
        lengths = places[later] - places[earlier]
        pressed = beyond(lengths + setback)
        if settled:
            if np.abs(pressed - setback).max() <= _TOLERANCE + rounding and np.abs(tether * step).max() <= 1e-12:
                break
            setback = pressed
            pressed = beyond(lengths + setback)
        held = pressed != 0
    return places


def _solve(rows: Indices, columns: Indices, entries: Floats, force: Floats) -> Floats:
    """Solve the system that is the sum of the entries, holding point 0 still."""
    size = len(force)
    step = np.zeros(size)
    if size <= _MOST_DENSE:
        matrix = np.bincount(rows * size + columns, entries, size * size).reshape(size, size)
        step[1:] = np.linalg.solve(matrix[1:, 1:], force[1:])
    else:
        # Imported here because it takes longer than a thousand ordinary blocks.
        from scipy.sparse import csc_matrix
        from scipy.sparse.linalg import spsolve

        step[1:] = spsolve(csc_matrix((entries, (rows, columns)))[1:, 1:], force[1:], permc_spec="MMD_AT_PLUS_A")
    return step


def _best_fraction(
    slope: float, curvature: float, lengths: Floats, change: Floats, least: Floats, most: Floats
) -> float:
    """How much of a step brings the energy lowest, by bisection on its derivative."""
    low, high = 0.0, 1.0
    for _ in range(48):
        middle = (low + high) / 2
        moved = lengths + middle * change
        if slope + middle * curvature + _STOP_STIFFNESS * (change @ (moved - moved.clip(least, most))) < 0:
            low = middle
        else:
            high = middle
    return high
