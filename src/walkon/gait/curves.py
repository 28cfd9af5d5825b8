"""The curves that the solvers build a leg's cycle from, and what they hold it to. Lengths are in leg lengths."""

import math

import numpy as np

from walkon.arrays import Floats
from walkon.body.dimensions import DIMENSIONS
from walkon.geometry.splines import clamped_basis

LEAST_KNEE = math.radians(4.5)
_CLEARANCE = 0.013
# The foot rises before it sets off and arrives before it comes down, so that it never scuffs.
_TRAVEL = (0.02, 0.95)
_BOW = 0.018
_STANCE_CONTROLS, _SWING_CONTROLS = 14, 11

# The proportions of an average adult in shoes. The stepper absorbs what differs in a real body.
ARCHETYPE = np.zeros(1, DIMENSIONS).view(np.recarray)[0]
ARCHETYPE.leg, ARCHETYPE.hip, ARCHETYPE.thigh, ARCHETYPE.shank, ARCHETYPE.ankle = 1.0, 0.095, 0.435, 0.465, 0.1
ARCHETYPE.heel, ARCHETYPE.ball, ARCHETYPE.tip = 0.062, 0.133, 0.217


def leg_bases(phase: Floats) -> list[Floats]:
    """Bases for pitch, knee, lead and lift. Stance and swing have splines of their own, which meet at their ends."""
    swing = np.maximum(phase - 1.0, 0.0)
    grounded, airborne = clamped_basis(phase, _STANCE_CONTROLS), clamped_basis(swing, _SWING_CONTROLS)
    joined = np.column_stack([grounded * (phase <= 1)[:, None], airborne[:, 1:-1]])
    joined[:, _STANCE_CONTROLS - 1] += airborne[:, 0] * (phase > 1)
    joined[:, 0] += airborne[:, -1]
    return [joined, joined, clamped_basis(travel(swing), _SWING_CONTROLS)[:, 2:-2], airborne[:, 1:-1]]


def travel(swing: Floats) -> Floats:
    return np.asarray(np.interp(swing, _TRAVEL, (0.0, 1.0)))


def even_progress(swing: Floats) -> Floats:
    return np.asarray((1 - np.cos(np.pi * travel(swing))) / 2)


def bow(swing: Floats) -> Floats:
    return np.asarray(_BOW * np.sin(np.pi * travel(swing)) ** 2)


def bends(curves: Floats) -> Floats:
    return np.roll(curves, 1, axis=-1) - 2 * curves + np.roll(curves, -1, axis=-1)


def clearance(swing: Floats) -> Floats:
    """The least height of a swinging sole."""
    return np.asarray(_CLEARANCE * np.minimum(1.0, np.minimum(swing / 0.07, (1 - swing) / 0.11)))
