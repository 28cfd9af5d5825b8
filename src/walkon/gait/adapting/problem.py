"""Find the cycle nearest to a habit that keeps toes clear, joints in range and muscles within their strength.

As for normal walking, the unknowns are splines of what the stepper plays, so contact holds by construction. Here the
two legs differ, and the pelvis and trunk are free to help.
"""

import math

import numpy as np

from walkon.arrays import Floats, Row
from walkon.body import abilities as a
from walkon.body.abilities import ABDUCTION, FLEXION, ROTATION
from walkon.gait import cycles as c
from walkon.gait.adapting import figure as f
from walkon.gait.adapting import wishes as w
from walkon.gait.adapting.habit import Habit
from walkon.gait.adapting.layout import TIME, Curves
from walkon.gait.adapting.manner import Manner
from walkon.gait.adapting.moments import UPPER_LEVER, Moments
from walkon.gait.curves import bends, leg_bases, travel
from walkon.geometry.fitting import least_squares
from walkon.geometry.splines import clamped_basis, periodic_basis
from walkon.motion import posture as p

_DEGREES = 180 / math.pi
# For the pelvis's offset, its orientation and the chest's.
_BODY_CONTROLS = (16, 6, 24, 8, 6, 12, 10, 4, 10)
_CHEST_SHARE = 0.68  # of the upper body's lean; the pelvis gives the rest


def adapt_cycle(habit: Habit, manner: Manner, start: Floats | None = None) -> tuple[Row, Floats]:
    """The cycle, and unknowns from which a like one is soon found."""
    problem = _Problem(habit, manner)
    unknowns = least_squares(problem.residuals, np.zeros(problem.splits[-1] + 1) if start is None else start, 3e-3, 24)
    return problem.cycle(unknowns), unknowns


class _Problem:
    """The unknowns are changes to the habit. Residuals are in degrees of joint angle, or what is worth as much."""

    def __init__(self, habit: Habit, manner: Manner) -> None:
        self.manner, self.layout = manner, habit.layout
        self.habit = self.layout.curves()
        self.bases = [*_body_bases(TIME), *_leg_bases(self.layout.phase[0]), *_leg_bases(self.layout.phase[1])]
        self.splits = np.cumsum([basis.shape[1] for basis in self.bases])
        self.usual, self.wishes, self.moments = [], [], []
        usual = habit.usual.curves()
        for side in (0, 1):
            measured = habit.usual.measure(usual, side)
            self.usual.append(habit.retimed(measured[:, 0]))
            angles = habit.retimed(_angles(measured, usual.legs[side])[:, 0])
            angles[w.HIP] += (self.habit.body[p.PELVIS_PITCH] - usual.body[p.PELVIS_PITCH].mean()).mean()
            angles[w.HIP_OUT] = self.layout.measure(self.habit, side)[f.HIP_ABDUCTION, 0]
            self.wishes.append(w.wishes_of(manner, side, angles, self.layout.phase[side]))
            self.moments.append(Moments(manner, side, self.layout.phase[side]))

    def changes(self, unknowns: Floats, bases: list[Floats]) -> list[Floats]:
        return [part @ basis.T for part, basis in zip(np.split(unknowns, self.splits, axis=-1), bases, strict=False)]

    def residuals(self, unknowns: Floats) -> Floats:
        changes = np.array(self.changes(unknowns, self.bases))
        body, left, right = np.split(changes, (p.HEAD_PITCH, p.HEAD_PITCH + c.LEG_CHANNELS))
        lead = unknowns[:, -1:]
        legs = (self.habit.legs[0] + left, self.habit.legs[1] + right)
        curves = Curves(self.habit.body + body, legs, self.habit.lead + np.array([lead, -lead]))
        lean = body[p.PELVIS_PITCH : p.CHEST_PITCH] * (1 - _CHEST_SHARE) + body[p.CHEST_PITCH :] * _CHEST_SHARE
        stride = abs(self.layout.row["stride"])
        steps_evenly = self.manner.assistance.step_to is None and stride > 0
        terms = [*self._body_terms(curves.body, body, lean), (250 / max(stride, 0.05) if steps_evenly else 1e5) * lead]
        for side, change in enumerate((left, right)):
            terms += self._leg_terms(side, curves, change, lean)
        # A rough spline costs something even where the samples are too few to show it.
        terms.append(20 * np.diff(unknowns[:, self.splits[p.HEAD_PITCH - 1] : -1], 2))
        return np.concatenate(terms, axis=1)

    def _body_terms(self, body: Floats, change: Floats, lean: Floats) -> list[Floats]:
        abilities = self.manner.abilities
        pelvis, chest = slice(p.PELVIS_PITCH, p.CHEST_PITCH), slice(p.CHEST_PITCH, None)
        upright = np.array([0.7, 1.5, 0.7 + 7 * abilities["drops_pelvis"].max()])[:, None, None]
        level = np.array([2.0, 1.2, 2.4])[:, None, None]
        supple = 1.0 + 5 * abilities["stiffness"][a.TRUNK]
        bent = body[chest] - body[pelvis]
        least, most = abilities["ranges"][a.TRUNK, [FLEXION, ROTATION, ABDUCTION]].T[..., None, None]
        least[2], most[2] = -most[2], -least[2].copy()
        over_feet = change[p.FORE] + UPPER_LEVER * lean[0]
        few = (Ellipsis, slice(None, None, 2))  # These curves are too smooth to need every sample.
        return [
            *(1.4 * _DEGREES * upright * change[chest][few]),
            *(1.4 * _DEGREES * level * change[pelvis][few]),
            *(1.4 * _DEGREES * supple * (change[chest] - change[pelvis])[few]),
            *(10 * _DEGREES * (bent - np.clip(bent, least, most))[few]),
            *(14 * _DEGREES * bends(change[[p.CHEST_PITCH, p.CHEST_ROLL]])[few]),
            70 * _DEGREES * bends(change[p.PELVIS_ROLL])[few],
            # The centre of mass keeps its path over the feet.
            350 * (change[p.SIDE] - 0.6 * UPPER_LEVER * lean[2])[few],
            (60 if self.layout.row["stride"] else 300) * over_feet[few],
            1500 * over_feet.mean(axis=1, keepdims=True),
            4000 * bends(body[p.HEIGHT]),
            6000 * bends(change[p.FORE]),
        ]

    def _leg_terms(self, side: int, curves: Curves, change: Floats, lean: Floats) -> list[Floats]:
        wishes, usual, swing = self.wishes[side], self.usual[side], self.layout.swing[side]
        measured, airborne = self.layout.measure(curves, side), swing > 0
        angles = _angles(measured, curves.legs[side])
        error = angles - wishes.angles[:, None]
        beyond = angles - np.clip(angles, wishes.least[:, None], wishes.most[:, None])
        # A leg that is lifted by its hip swings out with the pelvis.
        hike = np.maximum((measured[f.HIP_LIFT] - usual[f.HIP_LIFT])[:, airborne].mean(axis=1, keepdims=True), 0.0)
        round_about = (4 + 14 * self.manner.abilities["swings_wide"][side]) * hike * np.sin(np.pi * swing) ** 2
        knee_ahead = measured[f.KNEE_AHEAD] - usual[f.KNEE_AHEAD]
        stride = self.layout.row["stride"]
        return [
            *(_DEGREES * wishes.weights[:, None] * error),
            *(12 * _DEGREES * beyond),
            *(_DEGREES * np.array([8.0, 7.0, 3.0])[:, None, None] * bends(error[:3])),
            10000 * measured[f.GAP],
            4000 * np.maximum(wishes.clearance - measured[f.LOWEST], 0.0)[:, airborne],
            1200 * (change[c.BOW] - round_about)[:, airborne],
            (40 * abs(stride) + 5 if stride else 1000) * change[c.PROGRESS][:, airborne],
            3000 * max(abs(stride), 0.4) * bends(change[c.PROGRESS]),
            *(250 * lack for lack in self.moments[side].shortfalls(lean[0], lean[2], -error[w.HIP_OUT], knee_ahead)),
        ]

    def cycle(self, unknowns: Floats) -> Row:
        row = self.layout.row.copy()
        leg_bases = _leg_bases(np.linspace(0.0, 2.0, 2 * c.LEG_INTERVALS + 1))
        changes = self.changes(unknowns, [*_body_bases(self.layout.step_times().ravel()), *leg_bases, *leg_bases])
        body = np.reshape(changes[: p.HEAD_PITCH], (p.HEAD_PITCH, 2, -1)).transpose(1, 2, 0)
        row["body"][..., : p.HEAD_PITCH] += body
        # The head goes part of the way with a lurch.
        row["body"][..., [p.HEAD_PITCH, p.HEAD_ROLL]] += 0.35 * body[..., [p.CHEST_PITCH, p.CHEST_ROLL]]
        # An arm on the side of a lean hangs away from the body, and the other rests against it.
        for arm, lean in zip(p.ARM, (-body[..., p.CHEST_ROLL], body[..., p.CHEST_ROLL]), strict=True):
            row["body"][..., arm + p.ABDUCTION] += np.maximum(0.7 * lean, 0.55 * lean)
        row["legs"] += np.reshape(changes[p.HEAD_PITCH :], (2, c.LEG_CHANNELS, -1)).transpose(0, 2, 1)
        row["lead"] += unknowns[-1] * np.array([1, -1])
        return row


def _angles(measured: Floats, leg: Floats) -> Floats:
    """In the order of `Wishes`."""
    hip, ankle, hip_out = measured[[f.HIP_FLEXION, f.DORSIFLEXION, f.HIP_ABDUCTION]]
    return np.array([hip, leg[c.KNEE], ankle, hip_out, leg[c.PITCH]])


def _body_bases(time: Floats) -> list[Floats]:
    return [periodic_basis(time, controls) for controls in _BODY_CONTROLS]


def _leg_bases(phase: Floats) -> list[Floats]:
    return [*leg_bases(phase), clamped_basis(travel(np.maximum(phase - 1.0, 0.0)), 7)[:, 2:-2]]
