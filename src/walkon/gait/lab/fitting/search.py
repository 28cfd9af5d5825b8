"""Finds the few deficits whose solved walk is nearest to a measured one.

The walk is a rough function of its deficits: a limit does nothing until it bites, and a heel either lands or does not.
So each round probes every deficit with a wide nudge, and tries both the best probe and steps along all the slopes.
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from walkon.arrays import Floats
from walkon.gait.lab.fitting.likeness import Likeness
from walkon.gait.lab.fitting.model import Walk
from walkon.progress import report

# What a deficit costs at its fullest, in squared degrees summed over the curves, and what the slightest must earn.
_PRICE, _FEE = 12.0, 1.2
_NUDGES = (0.12, -0.12, 0.25, -0.06, 0.06, -0.25)  # one for each round, in turn
_RADII = (0.45, 0.22, 0.08)
_PROBES_IN_STEPS = 10  # what a round's cold solves are worth
_GAIN, _PATIENCE = 0.02, 3  # It stops after so many rounds in a row that take less than this share off the cost.


class Attempt(NamedTuple):
    amounts: Floats
    walk: Walk
    errors: Floats
    cost: float


def nearest(likeness: Likeness, start: Floats, probes: int, label: str) -> Attempt:
    """`probes` bounds the work."""
    best, idle, rounds = _attempt(likeness, start), 0, max(1, probes // (len(start) + _PROBES_IN_STEPS))
    for turn in range(rounds):
        before = best
        for amounts in _candidates(likeness, best, turn, rounds, label):
            best = min(best, _attempt(likeness, likeness.netted(amounts)), key=lambda each: each.cost)
        idle = idle + 1 if best.cost > before.cost - max(_GAIN * before.cost, _FEE / 2) else 0
        if idle == _PATIENCE:
            break
    for index in np.argsort(best.amounts):
        if best.amounts[index]:
            fewer = _attempt(likeness, best.amounts * (np.arange(len(best.amounts)) != index))
            best = fewer if fewer.cost < best.cost + _FEE * likeness.burdens[index] else best
    report(label, 1, 1)
    return best


def _attempt(likeness: Likeness, amounts: Floats, near: Walk | None = None) -> Attempt:
    """With nothing `near`, it is solved from cold, as it will be when it is played."""
    walk = likeness.walk(amounts, near)
    errors = likeness.errors(walk)
    return Attempt(amounts, walk, errors, float(errors @ errors + _PRICE * likeness.burdens @ amounts))


def _candidates(likeness: Likeness, at: Attempt, turn: int, rounds: int, label: str) -> list[Floats]:
    near = likeness.walk(at.amounts, at.walk)
    base = _attempt(likeness, at.amounts, near)  # The solver goes further from a warm start, so the base has one too.
    nudge, count = _NUDGES[turn % len(_NUDGES)], len(at.amounts)
    nudges = np.where(np.abs(at.amounts + nudge - 0.5) <= 0.5, nudge, -nudge)
    nudges = np.where(at.amounts == 0, np.maximum(nudges, likeness.plain()), nudges)
    probes = []
    for index, change in enumerate(np.diag(nudges)):
        report(label, turn * count + index, rounds * count)
        probes.append(_attempt(likeness, at.amounts + change, near))
    slopes = np.array([probe.errors - base.errors for probe in probes]).T / nudges
    steps = [_step(at, slopes, _PRICE * likeness.burdens, radius) for radius in _RADII]
    return [min(probes, key=lambda probe: probe.cost).amounts, *steps]


def _step(at: Attempt, slopes: Floats, prices: Floats, radius: float) -> Floats:
    """The least cost within a radius, if the errors were linear. Amounts are never negative, so their price is too."""

    def cost(amounts: Floats) -> tuple[float, Floats]:
        change = amounts - at.amounts
        errors, damping = at.errors + slopes @ change, 1.0 / radius**2
        total = errors @ errors + prices @ amounts + damping * change @ change
        return float(total), 2 * slopes.T @ errors + prices + 2 * damping * change

    bounds = np.clip(np.column_stack([at.amounts - radius, at.amounts + radius]), 0, 1)
    return np.asarray(minimize(cost, at.amounts, jac=True, bounds=bounds, method="L-BFGS-B").x)
