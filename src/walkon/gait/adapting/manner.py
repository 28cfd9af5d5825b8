"""What abilities and an aid make of pace, stride, base and timing. These are rules; the cycle within them is solved.

Speeds are dimensionless and lengths are in leg lengths. Pairs are for the left leg and the right.
"""

import math

import numpy as np

from walkon.arrays import Floats, Row
from walkon.body import abilities as a
from walkon.body.abilities import ABDUCTION, FLEXION, NEGATIVE, POSITIVE, ROTATION
from walkon.body.equipment import Assistance
from walkon.gait import normal
from walkon.gait.cycles import WALK_SPEEDS

LEGS = np.array([a.HIP, a.KNEE, a.ANKLE])  # (joint, side)
HIP_PAIN, KNEE_PAIN, HEEL_PAIN, FOREFOOT_PAIN = range(4)
USUAL_SPEED = WALK_SPEEDS[6]
_SLOWEST_PACE, _FASTEST_PACE = 0.035, 0.62
# The flexion that comfortable walking uses at the hip, the knee and the ankle.
_USED = np.radians([(-18, 25), (4, 62), (-18, 13)])
_BRACED_ANKLE = np.radians((-5.0, 14.0))
_LEAST_BOTH_DOWN, _MOST_BOTH_DOWN = 0.06, 0.66


def in_walking(abilities: Row, assistance: Assistance) -> Row:
    """The abilities that bear on the walk, as the aid leaves them. Those of the arms and neck are made healthy."""
    row, whole = a.healthy(), [a.TRUNK, *LEGS.flat]
    for field in a.ABILITIES.names or ():
        if field in ("rest_tremor", "action_tremor"):
            continue
        by_joint = row[field].shape[:1] == (len(a.JOINT_NAMES),)
        if by_joint:
            row[field][whole] = abilities[field][whole]
        else:
            row[field] = abilities[field]
    row["pain"] *= 1 - np.minimum(np.array(assistance.relief)[:, None] * 1.5, 0.8)
    row["imbalance"] *= 1 - assistance.steadying
    row["held"][a.TRUNK, FLEXION] = max(row["held"][a.TRUNK, FLEXION], math.radians(assistance.stoop) or -math.inf)
    for side, (hip, knee, ankle) in enumerate(LEGS.T):
        # A painful joint is guarded, and a painful forefoot is not pushed off from.
        pain = row["pain"][side]
        row["stiffness"][[hip, knee]] += (1 - row["stiffness"][[hip, knee]]) * 0.58 * pain[[HIP_PAIN, KNEE_PAIN]]
        row["held"][knee, FLEXION] += math.radians(12) * pain[KNEE_PAIN]
        row["strength"][ankle, FLEXION, NEGATIVE] *= 1 - pain[FOREFOOT_PAIN]
        if assistance.braced[side]:
            row["strength"][ankle, FLEXION, POSITIVE], row["held"][ankle] = 1.0, 0.0
            row["ranges"][ankle, FLEXION] = np.clip(_BRACED_ANKLE, *row["ranges"][ankle, FLEXION])
    return row


class Manner:
    def __init__(self, abilities: Row, assistance: Assistance) -> None:
        """`abilities` are those of `in_walking`."""
        self.abilities, self.assistance = abilities, assistance
        self.weakness = 1 - abilities["strength"]
        self.pain = 1 - np.prod(1 - abilities["pain"], axis=1)
        self.unsteadiness = float(abilities["imbalance"].mean())
        self.smallness = float(np.clip(abilities["smallness"][list(a.HIP)].mean(), 0, 0.92))
        # How much the other leg is spared from carrying the body: pain, poor balance and weakness all shorten a stance.
        self.reluctance = 1 - (1 - 0.25 * self.pain) * (1 - 0.2 * abilities["imbalance"]) * (1 - 0.04 * self._frailty())

    @property
    def pace(self) -> float:
        """The speed that they choose, as a share of the one they would choose with no deficit and no aid."""
        slowness = self.abilities["slowness"][LEGS].max(axis=0).mean()
        losses = [self.smallness, slowness, 0.55 * self.pain.max(), 0.45 * self.unsteadiness]
        losses += [0.3 * self._frailty().max(), 0.4 * (1 - self._freedom().min())]
        pace = math.prod(1 - loss for loss in losses) * self.assistance.pace
        pace = min(pace * (1 + 2 * self.abilities["hurry"]), _FASTEST_PACE / USUAL_SPEED)
        return max(min(pace, 0.75 * (self.assistance.top_speed or math.inf) / USUAL_SPEED), _SLOWEST_PACE / USUAL_SPEED)

    @property
    def top_speed(self) -> float:
        fastest = min(1.6 * self.pace * USUAL_SPEED + 0.1, WALK_SPEEDS[-1], self.assistance.top_speed or math.inf)
        return max(fastest, 1.2 * self.pace * USUAL_SPEED)

    @property
    def can_run(self) -> bool:
        """Running has no cycles of its own for each body, so it is left to those whose walk is all but normal."""
        ranges = self.abilities["ranges"][LEGS, FLEXION]
        free = np.abs(ranges - a.healthy()["ranges"][LEGS, FLEXION]).max() < math.radians(14)
        return bool(free and self.pace > 0.9 and self.assistance == Assistance())

    @property
    def stride_share(self) -> float:
        """Of the stride that goes with their rhythm in normal walking."""
        low, high = self.abilities["ranges"][list(a.HIP), FLEXION].T
        # A pelvis that tips lends a hip some range.
        lent = math.radians(9)
        hips = (np.minimum(high + lent, _USED[0, 1]) - np.maximum(low - lent, _USED[0, 0])) / np.ptp(_USED[0])
        hips = np.clip(hips, 0, 1) * (1 - 0.5 * self.abilities["stiffness"][list(a.HIP)])
        knees = list(a.KNEE)
        bent = np.maximum(self.abilities["ranges"][knees, FLEXION, NEGATIVE], self.abilities["held"][knees, FLEXION])
        share = (1 - self.smallness) * (1 - 0.2 * self.unsteadiness) * (0.25 + 0.75 * hips.min())
        share = min(share * (1 + 2 * self.abilities["long_steps"]), 1.3)
        return float(share * np.interp(bent.max(), np.radians((5, 60, 100)), (1.0, 0.62, 0.3)))

    def stride(self, speed: float) -> float:
        share = self.stride_share
        stride = share * normal.stride(speed / share)
        longest = self.assistance.longest_stride
        return stride if longest is None else float((stride**-6 + longest**-6) ** (-1 / 6))

    def timing(self, usual_stance: float) -> tuple[Floats, Floats]:
        """Each side's stance, and the step that its landing begins, as shares of the cycle."""
        both_down = max(2 * (usual_stance + 0.07 * self.unsteadiness) - 1, self.assistance.both_down)
        willing = 1 - self.reluctance
        stance = (1 + both_down) * willing / willing.sum()
        cut = 0.2 * self.abilities["short_stance"]
        stance -= cut * min(1.0, (both_down - _LEAST_BOTH_DOWN) / (cut.sum() + 1e-9))
        # A long wait on both feet leaves less of a swing to hurry.
        swing = np.maximum(1 - stance, both_down / 2 * (1 / _MOST_BOTH_DOWN - 1))
        return 1 - swing, (1 - swing.sum()) / 2 + swing[::-1]

    def width(self, usual: float) -> float:
        spread = self.abilities["held"][list(a.HIP), ABDUCTION].sum()
        least, most = self.abilities["ranges"][list(a.HIP), ABDUCTION].sum(axis=0) * 0.9 + 0.19
        # Someone who steps wide in any case does not step wider still to go slowly.
        widened = max(usual, 0.112 + 0.25 * (usual - 0.112) + 0.2 * self.unsteadiness)
        return float(np.clip(np.clip(widened + 0.9 * spread, least + 0.04, most - 0.04), 0.1, 0.7))

    def toe_out(self, usual: float) -> Floats:
        hips = list(a.HIP)
        inward = self.abilities["held"][hips, ROTATION] - usual - math.radians(9) * self.unsteadiness
        low, high = self.abilities["ranges"][hips, ROTATION].T
        return np.asarray(-np.clip(np.clip(inward, low, high), -0.7, 0.35))

    def habits(self) -> dict[str, float]:
        """The values of `cycles.HABITS`."""
        abilities, speed = self.abilities, self.pace * USUAL_SPEED
        rhythm = self.stride(speed) / speed / (normal.stride(USUAL_SPEED) / USUAL_SPEED)
        twist = np.ptp(abilities["ranges"][list(a.HIP), ROTATION], axis=1).mean() / math.radians(90)
        agility = (1 - self.smallness) * (1 - 0.6 * self.unsteadiness) * (1 - 0.45 * abilities["stiffness"][a.TRUNK])
        agility = min(agility * (0.15 + 0.85 * twist), self.assistance.agility)
        return {
            "dwelling": float(np.clip(rhythm, 0.9, 2.2)) - 1,
            "shortening": 1 - max(min(self.stride_share, self.stride(speed) / 0.9, self.assistance.agility), 0.25),
            "small_turns": 1 - max(agility, 0.16),
            "straying": abilities["incoordination"][LEGS].max(axis=0).mean() * (1 - self.assistance.steadying),
            "reeling": abilities["incoordination"][a.TRUNK] * (1 - self.assistance.steadying),
            **{habit: abilities[habit] for habit in ("freezing", "festination", "fatigue")},
        }

    def _frailty(self) -> Floats:
        """Each leg's loss of the strength that carries and drives the body."""
        hip, knee, ankle = self.weakness[LEGS]
        muscles = (hip[:, FLEXION].max(axis=1), knee[:, FLEXION, NEGATIVE], ankle[:, FLEXION, NEGATIVE])
        return np.asarray(
            np.max([*muscles, 0.6 * hip[:, ABDUCTION, POSITIVE], 0.7 * ankle[:, FLEXION, POSITIVE]], axis=0)
        )

    def _freedom(self) -> Floats:
        """The share of its usual movement that each joint of the legs keeps."""
        ranges = self.abilities["ranges"][LEGS, FLEXION]
        kept = (
            np.ptp(np.clip(_USED[:, None], ranges[..., :1], ranges[..., 1:]), axis=-1) / np.ptp(_USED, axis=1)[:, None]
        )
        freedom = kept * (1 - 0.5 * self.abilities["stiffness"][LEGS])
        freedom[2] = 0.7 + 0.3 * freedom[2]  # An ankle's costs little.
        return np.asarray(freedom)
