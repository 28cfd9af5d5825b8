"""The cycle that a person starts from: the normal one of the same stride, in their own timing and bearing."""

import math

import numpy as np

from walkon.arrays import Floats, Row
from walkon.body import abilities as a
from walkon.body.abilities import ABDUCTION, FLEXION, ROTATION
from walkon.gait import cycles as c
from walkon.gait import patterns
from walkon.gait.adapting.layout import TIME, Layout
from walkon.gait.adapting.manner import Manner
from walkon.motion import posture as p


class Habit:
    def __init__(self, usual: Row, manner: Manner, speed: float, seconds: float) -> None:
        """`usual` is the normal cycle, and `seconds` the length of this one."""
        row = usual.copy()
        row["speed"], row["width"], row["toe_out"] = (
            speed,
            manner.width(usual["width"]),
            manner.toe_out(usual["toe_out"][0]),
        )
        row["stance"], row["step"] = manner.timing(usual["stance"][0])
        row["passed"] += 0.5 - row["step"]
        leader = manner.assistance.step_to
        if leader is not None and speed > 0:
            row["lead"][[leader, 1 - leader]] = np.array([0.22, -0.22]) * row["stride"]
        self.usual, self.layout = Layout(usual), Layout(row)
        from scipy.interpolate import PchipInterpolator  # It is slow to load, and most gaits are in the cache.

        cycles = np.arange(-1, 2)[:, None]
        self._warp = PchipInterpolator(*((cycles + each.events[:-1]).ravel() for each in (self.layout, self.usual)))

        for side, time in enumerate(self.layout.step_times()):
            row["body"][side] = self.usual.body_at(self._warp(time)).T
        usual_seconds = usual["stride"] / usual["speed"] if usual["speed"] else patterns.SPOT_CYCLE
        row["body"][..., p.SIDE] *= patterns.sway(row["width"], seconds) / patterns.sway(usual["width"], usual_seconds)
        _quieten(row["body"], manner)
        # An unsteady trunk rolls with each step.
        reeling = math.radians(8.0) * manner.habits()["reeling"]
        row["body"][..., p.CHEST_ROLL] -= reeling * np.sin(2 * np.pi * (self.layout.step_times() - 0.08))
        bear(row["body"], manner)

    def retimed(self, curves: Floats) -> Floats:
        """Curves of the normal cycle, (curves, samples), in this one's timing."""
        return np.array([np.interp(self._warp(TIME), TIME, curve, period=1.0) for curve in curves])


def bear(body: Floats, manner: Manner) -> None:
    """Add to a posture's channels how the person carries themselves, walking or standing."""
    abilities = manner.abilities
    stoop, bend, twist = abilities["held"][a.TRUNK, [FLEXION, ABDUCTION, ROTATION]]
    body[..., p.PELVIS_PITCH] += 0.25 * stoop
    body[..., p.CHEST_PITCH] += 1.25 * stoop
    body[..., p.CHEST_ROLL] -= bend
    body[..., p.CHEST_YAW] += twist
    # Those who cannot feel their feet watch them.
    body[..., p.HEAD_PITCH] += 0.45 * stoop + math.radians(34) * abilities["numbness"].max()
    for arm in p.ARM:
        body[..., arm + p.ABDUCTION] += math.radians(17) * manner.unsteadiness**2
        body[..., arm + p.ELBOW] += math.radians(48) * manner.unsteadiness**2
    body[..., p.SIDE] += 0.09 * (manner.reluctance[1] - manner.reluctance[0])


def _quieten(body: Floats, manner: Manner) -> None:
    """A rigid trunk turns less, and in one piece."""
    kept = (1 - manner.abilities["stiffness"][a.TRUNK]) * (1 - manner.abilities["smallness"][a.TRUNK])
    body[..., [p.PELVIS_YAW, p.PELVIS_ROLL]] *= 0.4 + 0.6 * kept
    for channel in (p.CHEST_YAW, p.CHEST_ROLL):
        pelvis = body[..., channel - p.CHEST_PITCH + p.PELVIS_PITCH]
        body[..., channel] = pelvis + kept * (body[..., channel] - pelvis)


def usual_cycle(gait: Row, stride: float) -> Row:
    """Between the rows of the normal gait."""
    rows = gait[c.BACKWARD : c.LAST_WALK + 1]
    place = float(np.interp(stride, rows["stride"], np.arange(len(rows))))
    below = min(int(place), len(rows) - 2)
    row = c.blended(rows[below : below + 1], rows[below + 1 : below + 2], place - below)[0]
    row["stride"] = stride
    return row
