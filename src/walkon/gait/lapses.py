"""What no cycle can hold, because it differs from step to step: straying, festination, freezing and tiring.

Each is keyed on the person and the count of their steps, so a forecast meets the same lapses as the walk.
`habits` is any row of the walker's gait. Lengths are in leg lengths.
"""

import math

from walkon.arrays import Row, Rows
from walkon.gait import cycles as c
from walkon.geometry.easing import ease, ramp
from walkon.geometry.noise import drift, scatter
from walkon.kernels import routine
from walkon.motion import posture as p

# Noise streams, as offsets from a person's key.
_LENGTH, _TIME, _ASIDE, _REEL, _HURRY, _FREEZE = range(3, 9)
_HURRY_STEPS, _THAWED_STEPS = 18, 14
_TIRING_SECONDS, _RECOVERY_SECONDS = 90.0, 60.0
_TREMBLE_HERTZ = 4.5


@routine
def stray(walker: Row, habits: Row) -> tuple[float, float, float]:
    """Factors on this step's length and time, and how far to the left it errs. Each error is mended in the next."""
    key, count, degree = walker.key, walker.count, habits.straying
    longer = 0.24 * degree * (scatter(key + _LENGTH, count + 1) - 0.5 * scatter(key + _LENGTH, count))
    slower = 0.5 * longer + 0.22 * degree * scatter(key + _TIME, count)
    return 1.0 + longer, 1.0 + slower, degree * (_off_course(key, count + 1) - _off_course(key, count))


@routine
def _off_course(key: int, count: int) -> float:
    """Mostly a slow weaving, and now and then a lurch."""
    return 0.13 * drift(key + _ASIDE, count / 3.0, 0.0) + 0.09 * scatter(key + _ASIDE, count + 1000) ** 5


@routine
def reel(walker: Row, habits: Row) -> tuple[float, float]:
    """The trunk's error in pitch and roll at the end of this step."""
    most = math.radians(8.0) * habits.reeling
    return 0.6 * most * scatter(walker.key + _REEL, 2 * walker.count), most * scatter(
        walker.key + _REEL, 2 * walker.count + 1
    )


@routine
def festination(walker: Row, habits: Row) -> float:
    """A factor on the rhythm. In some runs of steps, each is quicker and so shorter than the last."""
    if habits.festination == 0.0:
        return 1.0
    run, step = divmod(walker.count + int(9.0 + 9.0 * scatter(walker.key + _HURRY, -1)), _HURRY_STEPS)
    comes = scatter(walker.key + _HURRY, run) < 1.6 * habits.festination - 0.6
    return float(1.0 - 0.36 * habits.festination * comes * (ramp(step, 7.0, 14.0) - ramp(step, 15.0, 18.0)))


@routine
def freezes(walker: Row, habits: Row, setting_off: bool, turn: float) -> bool:
    """Whether the feet stick at this step. They do so on setting off and in turns."""
    if habits.freezing == 0.0 or walker.count < walker.thawed_until or walker.speed > 0.35:
        return False
    chance = habits.freezing * (0.7 if setting_off else 0.25 * ramp(abs(turn), 0.4, 1.0))
    return bool(scatter(walker.key + _FREEZE, walker.count) < 2.0 * chance - 1.0)


@routine
def freeze_seconds(walker: Row, habits: Row) -> float:
    walker.thawed_until = walker.count + _THAWED_STEPS
    return float(1.2 + habits.freezing * (1.6 + 1.2 * scatter(walker.key + _FREEZE, walker.count + 1000)))


@routine
def tremble(walker: Row, feet: Rows, posture: Row, phase: float) -> None:
    """A frozen walker's knees shake by turns, and their body goes on ahead of their feet."""
    since = phase * walker.seconds
    degree = ease(since, 0.0, 0.5) * ease(walker.seconds - since, 0.0, 0.5)
    shake = degree * math.sin(math.tau * _TREMBLE_HERTZ * since)
    for side in range(2):
        feet[side].channels[c.KNEE] += math.radians(8.0) * degree + math.radians(2.5) * shake * (2 * side - 1)
    posture.angles[p.PELVIS_ROLL] += math.radians(1.0) * shake
    posture.angles[p.CHEST_PITCH] += math.radians(4.0) * degree


@routine
def tire(walker: Row, habits: Row) -> None:
    """Count the rest before this step, and the step."""
    if habits.fatigue > 0.0:
        walker.tired *= math.exp(-max(walker.began - walker.tired_at, 0.0) / _RECOVERY_SECONDS)
        walker.tired += (1.0 - walker.tired) * (1.0 - math.exp(-walker.seconds / _TIRING_SECONDS))
        walker.tired_at = walker.began + walker.seconds


@routine
def vigour(walker: Row, habits: Row) -> float:
    """The share of their pace that a walker keeps up."""
    return float(1.0 - 0.7 * habits.fatigue * walker.tired)
