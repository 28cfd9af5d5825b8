"""The sailor who steers the logs. They share nothing with the helmsman: no map, no affordances and no equation 1."""

import math
from collections import deque

import numpy as np

from walkon.arrays import Floats
from walkon.mind.sailing.yacht import COURSE, RATE, Yacht

_REACTION = 1  # readings, on top of the one that a rate takes


def logged(seed: int, seconds: float) -> Floats:
    """Readings (ticks, 7). The sailor sees the waves, works the boat's speed, reacts late and is not quite steady."""
    yacht, random = Yacht(seed), np.random.default_rng([seed % 2**32, 8])
    readings, wishes = [yacht.sail(0.0)] * 3, deque([0.0] * _REACTION)
    trim = unsteady = 0.0
    for _ in range(round(seconds * RATE)):
        now, before = readings[-1], readings[-3]
        turn, heeling = (now.compass - before.compass) * RATE / 2, (now.roll - before.roll) * RATE / 2
        off = COURSE + 7.0 * math.tanh((now.speed - 4.4) / 0.6) - now.compass
        trim += 0.004 * off
        unsteady += 0.15 * (random.normal(0.0, 0.7) - unsteady)
        alarm = max(now.roll + 0.5 * heeling - 14.0, 0.0) - max(4.0 - now.roll - 0.5 * heeling, 0.0)
        wishes.append(trim + 7.0 * math.tanh(off / 12.0) - 0.8 * turn + 8.0 * yacht.slope + 0.6 * alarm + unsteady)
        readings.append(yacht.sail(wishes.popleft()))
    return np.array(readings[3:])
