"""Solved gait cycles as tables, which is the form that the stepper plays.

A gait is a run of rows, one cycle each, in a fixed order. Lengths are in leg lengths. A fractional row number lies
between two cycles.
"""

import numpy as np

from walkon.arrays import Floats, Rows
from walkon.geometry.easing import mix, ramp
from walkon.kernels import routine
from walkon.motion.posture import CHANNELS

# Dimensionless speeds.
WALK_SPEEDS = (0.03, 0.06, 0.1, 0.17, 0.25, 0.33, 0.42, 0.5, 0.58, 0.66, 0.76)
RUN_SPEEDS = (0.5, 0.75, 1.05, 1.4, 1.85, 2.4)
STANDING, BACKWARD, ON_THE_SPOT, FIRST_WALK = range(4)
LAST_WALK = FIRST_WALK + len(WALK_SPEEDS) - 1
FIRST_RUN = LAST_WALK + 1
LAST_RUN = FIRST_RUN + len(RUN_SPEEDS) - 1

# A leg's channels. Its phase runs from 0 to 1 on the ground, and from 1 to 2 in the air.
PITCH, KNEE, PROGRESS, LIFT, BOW = range(5)
LEG_CHANNELS = 5
LEG_INTERVALS = 50  # for each unit of phase
STEP_INTERVALS = 32

ROWS = LAST_RUN + 1
HABITS = (
    "dwelling",  # how much longer than usual a step on the spot takes, as a share
    "shortening",  # the share that side and back steps lose
    "small_turns",  # the share that a step's turn loses
    "straying",  # errors in the length, direction and timing of steps
    "reeling",  # errors in the trunk's lean
    "freezing",
    "festination",
    "fatigue",
)

CYCLE = np.dtype(
    [
        ("speed", "f8"),
        ("stride", "f8"),
        ("width", "f8"),  # between the ankles
        ("running", "f8"),  # 1 or 0
        # Of the whole gait, so the same in each of its rows. All are 0 in normal walking.
        *((habit, "f8") for habit in HABITS),
        # By side.
        ("toe_out", "f8", 2),
        ("lead", "f8", 2),  # how far ahead of its station the foot lands
        ("stance", "f8", 2),  # the share of the cycle that the foot is on the ground
        ("step", "f8", 2),  # the share of the cycle from its landing to the other foot's
        ("passed", "f8", 2),  # the share of a step's length that the pelvis has covered when the foot lands
        ("legs", "f4", (2, 2 * LEG_INTERVALS + 1, LEG_CHANNELS)),
        # A posture's channels through the step that begins as this side's foot lands.
        ("body", "f4", (2, STEP_INTERVALS + 1, CHANNELS)),
    ],
    align=True,
)


@routine
def row_at(cycles: Rows, first: int, last: int, value: float, by_stride: bool) -> float:
    """The fractional row, from `first` to `last`, that has this stride or else this speed."""
    below = cycles[first].stride if by_stride else cycles[first].speed
    for row in range(first, last):
        above = cycles[row + 1].stride if by_stride else cycles[row + 1].speed
        if value <= above:
            return row + ramp(value, below, above)
        below = above
    return float(last)


@routine
def neighbours(cycles: Rows, row: float) -> tuple[int, int, float]:
    """The rows on either side of a fractional one, and the share of the second."""
    below = int(row)
    return below, min(below + 1, len(cycles) - 1), row - below


@routine
def stride_at(cycles: Rows, row: float) -> float:
    slower, faster, share = neighbours(cycles, row)
    return mix(cycles[slower].stride, cycles[faster].stride, share)


@routine
def timing_at(cycles: Rows, row: float, side: int) -> tuple[float, float]:
    """One side's `stance` and `step`."""
    slower, faster, share = neighbours(cycles, row)
    stance = mix(cycles[slower].stance[side], cycles[faster].stance[side], share)
    return stance, mix(cycles[slower].step[side], cycles[faster].step[side], share)


@routine
def add_leg(cycles: Rows, row: float, weight: float, side: int, phase: float, channels: Floats) -> None:
    """Add a share of one leg's channels at a phase to `channels`."""
    slower, faster, share = neighbours(cycles, row)
    _add_sample(cycles[slower].legs[side], cycles[faster].legs[side], share, phase * LEG_INTERVALS, weight, channels)


@routine
def add_body(cycles: Rows, row: float, weight: float, side: int, phase: float, channels: Floats) -> None:
    """Add a share of the body's channels, at a phase of the step that `side` began, to `channels`."""
    slower, faster, share = neighbours(cycles, row)
    _add_sample(cycles[slower].body[side], cycles[faster].body[side], share, phase * STEP_INTERVALS, weight, channels)


@routine
def _add_sample(slower: Floats, faster: Floats, share: float, place: float, weight: float, channels: Floats) -> None:
    if weight == 0.0:
        return
    node = min(int(place), len(slower) - 2)
    ahead = place - node
    slow_weight, fast_weight = weight * (1.0 - share), weight * share
    for channel in range(len(channels)):
        here = slower[node, channel] * slow_weight + faster[node, channel] * fast_weight
        after = slower[node + 1, channel] * slow_weight + faster[node + 1, channel] * fast_weight
        channels[channel] += mix(here, after, ahead)


def blended(first: Rows, second: Rows, share: float) -> Rows:
    """New rows, each part of the way from one of the first to its like in the second."""
    rows = first.copy()
    for field in CYCLE.names or ():
        rows[field] += share * (second[field] - first[field])
    return rows
