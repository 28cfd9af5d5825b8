"""Cuts a walk into strides, and tells the steady ones from those of starts, stops and turns."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from walkon.arrays import Bools, Floats
from walkon.gait.lab.series import LEVEL, length, median, runs, sample
from walkon.gait.lab.trial import Trial
from walkon.motion.capture import FootEvent

_TURN = np.radians(20)  # in one stride
_PAUSE, _CUT_SHORT = 1.6, 0.75  # usual stride times
_HALTED = 0.2  # of the usual speed
_UP_TO_SPEED = 0.92
_STRIDES_TO_STOP = 3


@dataclass(frozen=True, slots=True)
class Stride:
    """From one strike of a foot to its next, in seconds. Times of the other foot are NaN if it took no single step."""

    side: int
    start: float
    foot_off: float
    end: float
    other_off: float  # the start of the swing that ends in `other_strike`; before `start` in running
    other_strike: float


def find_strides(trial: Trial, events: Sequence[FootEvent]) -> list[Stride]:
    """Every stride in which the foot was seen throughout, in order of time."""

    def times(side: int, strike: bool) -> list[float]:
        return [event.time for event in events if (event.side, event.strike) == (side, strike)]

    def between(times: list[float], start: float, end: float) -> list[float]:
        return times[bisect_right(times, start) : bisect_left(times, end)]

    strides = []
    for side in (0, 1):
        offs, other_offs, other_strikes = times(side, False), times(1 - side, False), times(1 - side, True)
        seen = np.isfinite(trial["heel"][:, side, 0] + trial["toe"][:, side, 0])
        for start, end in pairwise(times(side, True)):
            own, others = between(offs, start, end), between(other_strikes, start, end)
            if len(own) != 1 or not seen[max(0, int(start * trial.fps)) : int(end * trial.fps) + 2].all():
                continue
            other_strike = others[0] if len(others) == 1 else np.nan
            before = between(other_offs, other_strike - (end - start), other_strike) if len(others) == 1 else []
            strides.append(Stride(side, start, own[0], end, before[-1] if before else np.nan, other_strike))
    return sorted(strides, key=lambda stride: stride.start)


def steady(trial: Trial, strides: Sequence[Stride]) -> Bools:
    """Which strides count. A slow one is dropped only next to a halt or a turn, so that an uneven gait stays uneven."""
    starts, ends = np.array([(stride.start, stride.end) for stride in strides]).T
    pelvis, durations = trial.pelvis() * LEVEL, ends - starts
    speeds = length(sample(pelvis, ends * trial.fps) - sample(pelvis, starts * trial.fps)) / durations
    usual_time = median(durations)
    broken = (durations > _PAUSE * usual_time) | (np.abs(_turns(trial, starts, ends)) > _TURN)
    # A stumble or a marker's jump can cut a stride in two, and the other foot then takes no step in one part.
    lone, sides = np.isnan([stride.other_strike for stride in strides]), np.array([stride.side for stride in strides])
    for cut in np.flatnonzero(lone & (durations < _CUT_SHORT * usual_time)):
        touching = (sides == sides[cut]) & (starts <= ends[cut]) & (ends >= starts[cut])
        broken |= touching & (durations < _CUT_SHORT * usual_time)
    if broken.all():
        return np.asarray(~broken)
    # By distance, the few full strides of a short walk outvote the short ones at its ends.
    by_speed = np.flatnonzero(~broken)[np.argsort(speeds[~broken])]
    covered = np.cumsum((speeds * durations)[by_speed])
    usual_speed = speeds[by_speed[np.searchsorted(covered, covered[-1] / 2)]]

    frames, reach = np.arange(len(pelvis)), usual_time * trial.fps / 4
    earlier, later = np.maximum(frames - reach, 0), np.minimum(frames + reach, len(pelvis) - 1)
    pace = length(sample(pelvis, later) - sample(pelvis, earlier)) * trial.fps / (later - earlier)
    halts = frames[pace < _HALTED * usual_speed] / trial.fps
    near_halt = np.searchsorted(halts, ends + usual_time) > np.searchsorted(halts, starts - usual_time)
    slow = speeds < _UP_TO_SPEED * usual_speed
    dropped = broken.copy()
    for first, stop in runs(slow & ~broken):
        # Anyone slows to stop. Steps that shrink for longer, and quicken as they do, are festination: the gait itself.
        dwindling = stop - first > _STRIDES_TO_STOP and median(durations[first:stop]) < usual_time
        beside = near_halt[first:stop].any() or broken[max(first - 1, 0) : stop + 1].any()
        dropped[first:stop] = beside and not dwindling
    return np.asarray(~dropped)


def _turns(trial: Trial, starts: Floats, ends: Floats) -> Floats:
    """Radians that the body turns in each stride, or NaN if nothing shows it."""
    turns = np.full(len(starts), np.nan)
    for name in ("asis", "hip", "psis", "shoulder"):
        across = trial[name][:, 0] - trial[name][:, 1]
        before, after = (sample(across, times * trial.fps) for times in (starts, ends))
        turned = np.arctan2(np.cross(before, after)[:, 1], (before * after * LEVEL).sum(axis=1))
        turns = np.where(np.isnan(turns), turned, turns)
    return turns
