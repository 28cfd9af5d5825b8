"""Finds when each foot leaves the ground and lands.

A foot is down while any part of it is still. That asks nothing of which part lands first, of how high the foot lifts,
or of what the other foot does, so it holds for shuffling, toe walking, a dragged toe and running alike. Where the data
are so rough that the feet are never still, a foot lands when it is furthest ahead of the pelvis and leaves when it is
furthest behind (Zeni et al. 2008).
"""

from collections.abc import Sequence

import numpy as np

from walkon.arrays import Floats
from walkon.gait.lab.series import LEVEL, bridged, dot, known, length, low_pass, mean_of, runs, unit
from walkon.gait.lab.trial import Trial
from walkon.motion.capture import FootEvent

_MOVING = 0.09  # leg lengths a second: above the jitter of a planted marker
_SURELY_SWINGING = 0.25  # of the usual speed in swing
_SHORTEST_SWING = 0.025  # leg lengths
_SHORTEST_STANCE = 0.08  # seconds
# The shares of a swing's top speed at which the foot leaves and lands. A marker on the skin moves well before the sole
# below it does, and is still moving when the sole lands.
_SKIN_THRESHOLDS, _SOLE_THRESHOLDS = (0.25, 0.08), (0.06, 0.04)
_STILL = 0.05  # of the speed in swing
_HEADING_HERTZ, _REACH_HERTZ = 0.4, 8.0
_SAME_EVENT = 0.15  # seconds


def detect_events(trial: Trial) -> list[FootEvent]:
    """In time order. The ground must be still: see `treadmill.over_ground`."""
    speeds = [_speed(trial, side) for side in (0, 1)]
    if not trial.exact and any(map(_never_still, speeds)):
        return sorted(event for side in (0, 1) for event in _by_reach(trial, side))
    return sorted(event for side in (0, 1) for event in _by_speed(trial, side, speeds[side]))


def adopt(given: Sequence[FootEvent], detected: Sequence[FootEvent]) -> list[FootEvent]:
    """Move each detected event to a given one that is near. Files often mark only some steps, or only strikes."""
    adopted = []
    for side, strike in ((0, False), (0, True), (1, False), (1, True)):
        times = np.array([event.time for event in given if (event.side, event.strike) == (side, strike)] + [np.inf])
        for event in detected:
            if (event.side, event.strike) == (side, strike):
                nearest = float(times[np.argmin(np.abs(times - event.time))])
                adopted.append(FootEvent(nearest, side, strike) if abs(nearest - event.time) < _SAME_EVENT else event)
    return sorted(set(adopted))


def _speed(trial: Trial, side: int) -> Floats:
    """Of the foot's slowest part."""
    toe, heel, tip = (length(np.gradient(trial[name][:, side], axis=0)) * trial.fps for name in ("toe", "heel", "tip"))
    return np.asarray(np.fmin(np.minimum(toe, heel), tip))


def _never_still(speed: Floats) -> bool:
    slow, fast = np.percentile(known(speed), (20, 95)) if len(known(speed)) else (0, 0)
    return bool(slow > _STILL * fast)


def _by_reach(trial: Trial, side: int) -> list[FootEvent]:
    from scipy.signal import find_peaks  # Slow to import, and seldom needed.

    feet = bridged(mean_of(trial["toe"] - trial["heel"], axis=1) * LEVEL)
    ahead, pelvis = unit(low_pass(feet, trial.fps, _HEADING_HERTZ)), trial.pelvis()
    events = []
    for strike, part, sign in ((True, "heel", 1), (False, "toe", -1)):
        reach = low_pass(sign * dot(trial[part][:, side] - pelvis, ahead), trial.fps, _REACH_HERTZ)
        if len(known(reach)):
            least = max(2 * _SHORTEST_SWING * trial.leg_length, 0.15 * float(np.ptp(known(reach))))
            peaks = [peak for peak in find_peaks(bridged(reach), prominence=least)[0] if np.isfinite(reach[peak])]
            events += [FootEvent(int(peak) / trial.fps, side, strike) for peak in peaks]
    return events


def _by_speed(trial: Trial, side: int, speed: Floats) -> list[FootEvent]:
    toe, least = trial["toe"][:, side], _MOVING * trial.leg_length
    moving = known(speed)[known(speed) > least]
    if not len(moving):
        return []
    usual = float(np.percentile(moving, 85))
    leaving, landing = _SOLE_THRESHOLDS if trial.exact else _SKIN_THRESHOLDS
    events = []
    for start, stop in _joined(runs(speed > max(least, _SURELY_SWINGING * usual)), _SHORTEST_STANCE * trial.fps):
        swing = speed[start:stop]
        whole = start > 0 and stop < len(speed) and np.isfinite(speed[start - 1 : stop + 1]).all()
        if whole and length(toe[stop] - toe[start - 1]) < _SHORTEST_SWING * trial.leg_length:
            continue
        top = float(np.nanmax(swing)) if whole else max(usual, float(np.nanmax(swing)))
        for strike, share in ((False, leaving), (True, landing)):
            fast = start + np.flatnonzero(swing >= share * top)
            frame = (
                _slows(speed, int(fast[-1 if strike else 0]), 1 if strike else -1, share * top) if len(fast) else None
            )
            if frame is not None:
                events.append(FootEvent(frame / trial.fps, side, strike))
    return events


def _joined(stretches: list[tuple[int, int]], least_gap: float) -> list[tuple[int, int]]:
    joined: list[tuple[int, int]] = []
    for start, stop in stretches:
        if joined and start - joined[-1][1] < least_gap:
            start = joined.pop()[0]
        joined.append((start, stop))
    return joined


def _slows(speed: Floats, frame: int, step: int, threshold: float) -> float | None:
    """Where, going from `frame` by `step`, the speed falls to the threshold or stops falling. None if unseen."""
    while 0 <= frame + step < len(speed) and np.isfinite(speed[frame + step]):
        here, there = float(speed[frame]), float(speed[frame + step])
        if there < threshold:
            return frame + step * (here - threshold) / (here - there)
        if there >= here:
            return frame
        frame += step
    return None
