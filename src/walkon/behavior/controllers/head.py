"""Nods, shakes and tilts, which add to wherever the head is turned."""

import math

from walkon.arrays import Row, Rows
from walkon.behavior.controllers.tracks import (
    END,
    READY,
    RELAX,
    START,
    STROKE,
    STROKE_END,
    STROKE_START,
    track_type,
    uncut,
)
from walkon.geometry.easing import ease, mix, ramp
from walkon.kernels import kernel, routine
from walkon.motion import posture as p

HEAD = track_type(
    ("axis", "i8"),  # 0 pitch, 1 yaw, 2 roll
    ("depth", "f8"),  # radians at the stroke
    ("trunk_share", "f8"),
    ("rebound", "f8"),  # where the head swings back to, as a share of the depth
    ("repetitions", "i8"),
)

_WIND_UP = -0.18
_LAST_REPETITION = 0.65  # of the first one's size


@kernel
def move_heads(tracks: Rows, postures: Rows, now: float) -> None:
    for row in range(len(tracks)):
        track = tracks[row]
        if now <= track.gone:
            angle = track.depth * _excursion(track, now) * uncut(track, now)
            angles = postures[track.person].angles
            angles[p.HEAD_PITCH + track.axis] += angle
            angles[p.CHEST_PITCH + track.axis] += track.trunk_share * angle


@routine
def _excursion(track: Row, now: float) -> float:
    """1 at the stroke, and less at every other time."""
    times = track.times
    if now < times[STROKE]:
        return mix(_WIND_UP * ease(now, times[START], times[READY]), 1.0, ease(now, times[STROKE_START], times[STROKE]))
    gone = ramp(now, times[STROKE], times[STROKE_END])
    swing = 0.5 + 0.5 * math.cos(math.pi * (2 * track.repetitions - 1) * gone)
    size = mix(1.0, _LAST_REPETITION, ease(gone, 0.0, 1.0))
    return size * mix(track.rebound, 1.0, swing) * (1.0 - ease(now, times[RELAX], times[END]))
