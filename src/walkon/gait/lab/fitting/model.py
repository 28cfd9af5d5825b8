"""The walk that a list of deficits gives, in the terms in which a measured one is known."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq

from walkon.arrays import Floats, Row
from walkon.body.deficits import abilities_of
from walkon.body.equipment import Assistance
from walkon.body.impairments import read_deficit
from walkon.gait import cycles as c
from walkon.gait.adapting import figure
from walkon.gait.adapting.gait import walking_cycle
from walkon.gait.adapting.habit import usual_cycle
from walkon.gait.adapting.layout import TIME, Layout
from walkon.gait.adapting.manner import USUAL_SPEED, Manner, in_walking
from walkon.gait.lab.bands import standing_tilt
from walkon.gait.lab.fitting.traits import Entry, deficit
from walkon.gait.lab.measures import CYCLE
from walkon.gait.lab.trial import OUTWARD
from walkon.gait.repertoire import normal_gait
from walkon.motion import posture as p

_CHEST_SHARE = 0.7  # of the lean of the line from the hips to the shoulders
_MOST_SEVERE = 0.92


@dataclass(frozen=True, slots=True)
class Pace:
    """Dimensionless."""

    speed: float
    stride: float


@dataclass(frozen=True, slots=True, eq=False)
class Walk:
    curves: Mapping[str, Floats]  # clinical angles (2, CYCLE), by side
    stance: Floats  # per cent, by side
    unknowns: Floats | None = None  # the solver's, from which a like walk is soon found


def manner_of(entries: Sequence[Entry]) -> Manner:
    return Manner(in_walking(abilities_of(map(read_deficit, entries)), Assistance()), Assistance())


def walk_of(entries: Sequence[Entry], near: Walk | None = None) -> Walk:
    manner = manner_of(entries)
    return _measured(*walking_cycle(normal_gait(), manner, manner.pace * USUAL_SPEED, near.unknowns if near else None))


def normal_walk(stride: float) -> Walk:
    return _measured(usual_cycle(normal_gait(), stride))


def paced(entries: Sequence[Entry], pace: Pace) -> list[Entry]:
    """The deficits, and those that bring the stride and the speed which they give to the measured ones."""

    def close(entries: list[Entry], excess: Callable[[Manner], float], less: tuple[str, str], more: str) -> list[Entry]:
        before = excess(manner_of(entries))
        kind, site = less if before > 0 else (more, "body")

        def after(severity: float) -> float:
            return excess(manner_of([*entries, deficit(kind, site, "both", severity)]))

        reached = after(_MOST_SEVERE) * before < 0
        severity = brentq(after, 0, _MOST_SEVERE, xtol=1e-4) if reached else _MOST_SEVERE * bool(before)
        return [*entries, deficit(kind, site, "both", severity)]

    strided = close(list(entries), lambda it: it.stride(pace.speed) - pace.stride, ("smallness", "hip"), "long-steps")
    return close(strided, lambda it: it.pace * USUAL_SPEED - pace.speed, ("slowness", "leg"), "hurry")


def _measured(row: Row, unknowns: Floats | None = None) -> Walk:
    layout, sides = Layout(row), []
    curves = layout.curves()
    body = curves.body[:, 0]
    trunk = _CHEST_SHARE * body[p.CHEST_PITCH :] + (1 - _CHEST_SHARE) * body[p.PELVIS_PITCH : p.CHEST_PITCH]
    for side in (0, 1):
        leg = layout.measure(curves, side)[:, 0]
        radians = {
            "pelvis_tilt": body[p.PELVIS_PITCH] + math.radians(standing_tilt()),
            "pelvis_obliquity": body[p.PELVIS_ROLL] * OUTWARD[side],
            "hip_flexion": leg[figure.HIP_FLEXION] + math.radians(standing_tilt()),
            "knee_flexion": curves.legs[side][c.KNEE, 0],
            "ankle_dorsiflexion": leg[figure.DORSIFLEXION],
            "trunk_tilt": trunk[0],
            "trunk_side_lean": -trunk[2] * OUTWARD[side],
        }
        times = CYCLE + layout.starts[side]
        sides.append({name: np.degrees(np.interp(times, TIME, angle, period=1)) for name, angle in radians.items()})
    return Walk({name: np.array([each[name] for each in sides]) for name in sides[0]}, 100 * row["stance"], unknowns)
