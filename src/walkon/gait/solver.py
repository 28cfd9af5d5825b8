"""Find the cycle nearest to a pattern that a skeleton can walk without its feet sliding, sinking or tripping.

Mean joint curves played on a skeleton do not close the chain. So the unknowns are splines of what the stepper plays:
the pelvis, and each foot's pitch and path, in which contact holds by construction. The knee is an unknown too, tied to
the distance from hip to ankle by a stiff residual, which keeps the problem smooth where a straight leg is singular.
"""

import math

import numpy as np

from walkon.arrays import Floats, Row
from walkon.gait import cycles as c
from walkon.gait.curves import ARCHETYPE, LEAST_KNEE, bends, bow, clearance, even_progress, leg_bases
from walkon.gait.foot import roll
from walkon.gait.normal import to_standard_phase
from walkon.gait.patterns import Pattern
from walkon.geometry.fitting import least_squares
from walkon.geometry.rigid import add, length, rotate, small_turn, sub
from walkon.geometry.splines import periodic_basis
from walkon.kernels import kernel
from walkon.motion import posture as p
from walkon.motion.limbs import limb_length, upper_bone_lead

_SAMPLES = 100
_TOE_OUT = math.radians(6.5)
_PELVIS_CONTROLS = 12
_HIP, _ANKLE, _GAP, _LOWEST = range(4)


def solve_cycle(pattern: Pattern) -> Row:
    problem = _Problem(pattern)
    return problem.cycle(least_squares(problem.residuals, problem.guess()))


class _Problem:
    """One symmetric cycle, seen from the left leg. Methods take a batch of unknowns, (batch, unknowns)."""

    def __init__(self, pattern: Pattern) -> None:
        self.pattern = pattern
        self.time = np.arange(_SAMPLES) / _SAMPLES
        self.phase = np.interp(self.time, (0.0, pattern.stance, 1.0), (0.0, 1.0, 2.0))
        self.swing = np.maximum(self.phase - 1.0, 0.0)
        self.wanted = np.radians(pattern.legs(to_standard_phase(self.time, pattern.stance)))
        self.body = pattern.body(self.time)
        self.bases = [*_pelvis_bases(self.time), *leg_bases(self.phase)]
        self.splits = np.cumsum([basis.shape[1] for basis in self.bases])[:-1]

    def guess(self) -> Floats:
        hip, knee, ankle = self.wanted
        pitch = hip - self.body[:, p.PELVIS_PITCH] - knee + ankle
        curves = (0 * hip, 0 * hip + 0.97, pitch, knee, 0 * hip, 0 * hip + 0.03)
        fits = [np.linalg.lstsq(basis, curve, rcond=None)[0] for basis, curve in zip(self.bases, curves, strict=True)]
        return np.concatenate(fits)

    def channels(self, unknowns: Floats, bases: list[Floats]) -> list[Floats]:
        """Pelvis forward and up, foot pitch, knee, the foot's lead over an even swing, and its lift."""
        return [part @ basis.T for part, basis in zip(np.split(unknowns, self.splits, axis=-1), bases, strict=True)]

    def residuals(self, unknowns: Floats) -> Floats:
        """In degrees of joint angle, or what is worth as much."""
        pattern, swing = self.pattern, self.swing
        fore, height, pitch, knee, lead, lift = self.channels(unknowns, self.bases)
        progress = even_progress(swing) + lead
        ahead = pattern.stride * (0.25 + progress - self.time) - fore
        aside = pattern.width / 2 + bow(swing) - self.body[:, p.SIDE]
        measured = np.empty((4, *pitch.shape))
        _measure_leg(ARCHETYPE, self.body, swing, aside, ahead, lift - height, pitch, knee, measured)
        lowest = measured[_LOWEST] + lift
        ankle_path = pattern.stride * progress
        flat = (pattern.flat[0] <= self.phase) & (self.phase <= pattern.flat[1])
        degrees = 180 / math.pi
        bounce = self.body[:, p.HEIGHT]
        terms = (
            1.3 * degrees * (measured[_HIP] - self.wanted[0]),
            degrees * (knee - self.wanted[1]),
            1.6 * degrees * (measured[_ANKLE] - self.wanted[2]),
            6000 * measured[_GAP],
            20 * degrees * pitch[:, flat],
            10 * degrees * np.maximum(LEAST_KNEE - knee, 0.0),
            4000 * np.maximum(clearance(swing) - lowest, 0.0)[:, swing > 0],
            # Smoothness, so that the splines spend no freedom on ripples.
            4.0 * degrees * bends(knee - self.wanted[1]),
            3.0 * degrees * bends(measured[_ANKLE] - self.wanted[2]),
            8.0 * degrees * bends(measured[_HIP] - self.wanted[0]),
            4000 * bends(height - bounce),
            8000 * bends(fore),
            200 * np.diff(ankle_path, 2),
            (1.0 if pattern.stride else 1000.0) * lead,
            (100 if pattern.stride else 2000) * (fore - (fore.mean(axis=1, keepdims=True) if pattern.stride else 0)),
            400 * pattern.running * (height - height.mean(axis=1, keepdims=True) - bounce),
        )
        return np.concatenate(terms, axis=1)

    def cycle(self, unknowns: Floats) -> Row:
        pattern = self.pattern
        phase = np.linspace(0.0, 2.0, 2 * c.LEG_INTERVALS + 1)
        time = np.linspace(0.0, 0.5, c.STEP_INTERVALS + 1)
        swing = np.maximum(phase - 1.0, 0.0)
        fore, height, pitch, knee, lead, lift = self.channels(unknowns, [*_pelvis_bases(time), *leg_bases(phase)])
        row = np.zeros(1, c.CYCLE).view(np.recarray)[0]
        row.speed, row.stride, row.width, row.stance = pattern.speed, pattern.stride, pattern.width, pattern.stance
        row.running, row.toe_out, row.step = pattern.running, _TOE_OUT, 0.5
        mean_fore = fore[:-1].mean()
        row.passed = 0.5 + (2 * mean_fore / pattern.stride if pattern.stride else 0.0)
        row.legs = np.column_stack([pitch, knee, even_progress(swing) + lead, lift, bow(swing)])
        for side in (0, 1):
            row.body[side] = pattern.body(time + side / 2)
            row.body[side, :, p.FORE], row.body[side, :, p.HEIGHT] = fore - mean_fore, height
        return row


def _pelvis_bases(time: Floats) -> list[Floats]:
    return [periodic_basis(2 * time, _PELVIS_CONTROLS)] * 2


@kernel
def _measure_leg(
    size: Row, body: Floats, swing: Floats, x: Floats, z: Floats, y: Floats, pitch: Floats, knee: Floats, out: Floats
) -> None:
    """The left leg, with its footprint at x, y, z from the pelvis."""
    for sample in range(len(body)):
        angles = body[sample]
        pelvis = small_turn(angles[p.PELVIS_PITCH], angles[p.PELVIS_YAW], angles[p.PELVIS_ROLL])
        hip = rotate(pelvis, (size.hip, 0.0, 0.0))
        for trial in range(len(pitch)):
            at = trial, sample
            forward, up, lowest = roll(size, pitch[at], swing[sample])
            rolled = (forward * math.sin(_TOE_OUT), up, forward * math.cos(_TOE_OUT))
            leg = sub(add((x[sample], y[at], z[at]), rolled), hip)
            thigh = math.atan2(leg[2], -leg[1]) + upper_bone_lead(size.thigh, size.shank, knee[at])
            out[_HIP][at] = thigh + angles[p.PELVIS_PITCH]
            out[_ANKLE][at] = pitch[at] - thigh + knee[at]
            out[_GAP][at] = length(leg) - limb_length(size.thigh, size.shank, knee[at])
            out[_LOWEST][at] = lowest
