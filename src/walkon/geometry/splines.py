"""Cubic B-splines as matrices from control values to samples."""

import numpy as np

from walkon.arrays import Floats


def periodic_basis(phase: Floats, controls: int) -> Floats:
    """(samples, controls), for a curve that repeats once per unit of phase."""
    apart = np.abs((phase[:, None] * controls - np.arange(controls) + controls / 2) % controls - controls / 2)
    return np.asarray((np.maximum(2 - apart, 0) ** 3 - 4 * np.maximum(1 - apart, 0) ** 3) / 6)


def clamped_basis(x: Floats, controls: int) -> Floats:
    """(samples, controls), for a curve that has its first control's value up to x = 0 and its last's from x = 1."""
    knots = np.clip((np.arange(controls + 4) - 3) / (controls - 3), 0.0, 1.0)
    at = np.clip(x, 0.0, 1.0 - 1e-12)[:, None]
    basis = ((knots[:-1] <= at) & (at < knots[1:])).astype(float)
    for degree in (1, 2, 3):
        rising = (at - knots[:-degree]) / np.maximum(knots[degree:] - knots[:-degree], 1e-12)
        basis = rising[:, :-1] * basis[:, :-1] + (1 - rising[:, 1:]) * basis[:, 1:]
    return np.asarray(basis)
