"""The kernels of fuzzy cognitive maps, for many minds at once."""

import math

import numpy as np

from walkon.arrays import Floats, Ints, Rows
from walkon.kernels import kernel, routine

ACTIVATIONS = ("binary", "ternary", "continuous")
MOST_STEPS = 200
# A condition on a sensor, whose membership rises between the first two corners and falls between the last two.
CONDITION = np.dtype([("concept", "i8"), ("rule", "i8"), ("sensor", "i8"), ("corners", "f8", 4)])

_BINARY, _TERNARY = 0, 1
_SAME = 1e-4  # Continuous activations that differ by less are one state.


@kernel
def fuzzify(conditions: Rows, sensors: Floats, external: Floats) -> None:
    """A rule is as true as its least condition, and a concept as active as its truest rule."""
    for mind in range(len(sensors)):
        truth = 1.0
        for at in range(len(conditions)):
            own = conditions[at]
            value, corners = sensors[mind, own.sensor], own.corners
            if value < corners[1]:
                truth = min(truth, (value - corners[0]) / (corners[1] - corners[0]) if value > corners[0] else 0.0)
            elif value > corners[2]:
                truth = min(truth, (corners[3] - value) / (corners[3] - corners[2]) if value < corners[3] else 0.0)
            if at + 1 == len(conditions) or conditions[at + 1].rule != own.rule:
                external[mind, own.concept], truth = max(external[mind, own.concept], truth), 1.0


@routine
def _step(
    kind: int, gain: float, links: Ints, weights: Floats, external: Floats, before: Floats, after: Floats
) -> None:
    for concept in range(len(after)):
        after[concept] = external[concept]
    for link in range(len(links)):
        after[links[link, 1]] += weights[link] * before[links[link, 0]]
    for concept in range(len(after)):
        pull = after[concept]
        if kind == _BINARY:
            after[concept] = 1.0 * (pull > 0.5)
        elif kind == _TERNARY:
            after[concept] = 1.0 * (pull > 0.5) - 1.0 * (pull < -0.5)
        else:
            after[concept] = 1.0 / (1.0 + math.exp(gain * (0.5 - pull)))


@kernel
def settle(
    kind: int,
    gain: float,
    links: Ints,
    weights: Floats,
    external: Floats,
    most: int,
    states: Floats,
    peaks: Floats,
    periods: Ints,
) -> None:
    """Step each state until it is one that it has been in. A period of 0 says that `most` steps were not enough.

    `peaks` are the highest activations along the attractor. `weights` may have one row for all.
    """
    past = np.empty((most + 1, states.shape[1]))
    for mind in range(len(states)):
        for concept in range(states.shape[1]):
            past[0, concept] = states[mind, concept]
        step, period = 0, 0
        while step < most and period == 0:
            _step(kind, gain, links, weights[min(mind, len(weights) - 1)], external[mind], past[step], past[step + 1])
            step += 1
            period = _period(past, step)
        periods[mind] = period
        for concept in range(states.shape[1]):
            states[mind, concept] = peaks[mind, concept] = past[step, concept]
            for earlier in range(step - period + 1 if period else step // 2 + 1, step):
                peaks[mind, concept] = max(peaks[mind, concept], past[earlier, concept])


@routine
def _period(past: Floats, step: int) -> int:
    for period in range(1, step + 1):
        # A state that swings to and fro as it comes to rest nearly repeats, so a cycle has to repeat far more exactly.
        concept, same = 0, _SAME if period == 1 else _SAME**2
        while concept < past.shape[1] and abs(past[step, concept] - past[step - period, concept]) < same:
            concept += 1
        if concept == past.shape[1]:
            return period
    return 0
