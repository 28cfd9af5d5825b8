"""How one body crouches, lies down and poses its legs, if it can. The thresholds are design choices."""

import math

import numpy as np

from walkon.arrays import Row
from walkon.body import abilities as a
from walkon.body.condition import Condition
from walkon.body.hanim import LEFT, RIGHT
from walkon.gait.seats import spells as s
from walkon.gait.seats.fitting import Unfit, effort_of
from walkon.gait.seats.floor import HEAD_BEHIND, HIPS_BEHIND
from walkon.geometry.easing import clamp, ease, mix
from walkon.geometry.rigid import Vec, add, cross, scale

FULL_CROUCH, DEEP_CROUCH, _LEAST_CROUCH = np.radians([130, 112, 40]).tolist()  # of the knees
_SHANK_SHARE = 0.35  # of a crouching knee's bend, by which the shank tilts
_SPARE = math.radians(4)
_FOLDED_HIP, _CROSSED_HIP = math.radians(100), math.radians(22)  # flexion and adduction


def crouching_knees(condition: Condition) -> float:
    """How far they bend. Whoever goes down must get up again."""
    abilities = condition.abilities
    strength = abilities["strength"][list(a.KNEE), a.FLEXION, a.NEGATIVE].mean()
    able = ease(strength, -0.1, 0.8) * (1.0 - 0.6 * abilities["imbalance"].max())
    able *= (1.0 - 0.7 * abilities["pain"][:, :2].max()) * (1.0 - 0.6 * abilities["stiffness"][list(a.KNEE)].max())
    knee, hip = (abilities["ranges"][list(pair), a.FLEXION, a.POSITIVE].min() - _SPARE for pair in (a.KNEE, a.HIP))
    return float(min(FULL_CROUCH * able, knee, hip / (1.0 - _SHANK_SHARE)))


def fit_crouch(size: Row, condition: Condition, level: float) -> Row:
    aid, knees = condition.fitted[0], crouching_knees(condition)
    if aid and aid.works_as == "crutches":
        raise Unfit("crutches keep them upright")
    if knees < _LEAST_CROUCH:
        raise Unfit("their legs do not bend far enough, or could not lift them again")
    tilt = _SHANK_SHARE * knees
    heel = max(tilt - math.radians(26), 0.0)
    ahead = size["shank"] * math.sin(tilt) - size["thigh"] * math.sin(knees - tilt) + size["ankle"] * heel
    hips = size["ankle"] + size["ball"] * heel + size["shank"] * math.cos(tilt) + size["thigh"] * math.cos(knees - tilt)
    spell = _spell(s.CROUCHING, size, condition, 0.6 + 0.8 * knees / FULL_CROUCH)
    spell["hips"], spell["back"] = level + hips, 0.04 * size["leg"] - ahead
    return spell


def fit_lying(size: Row, condition: Condition, level: float) -> Row:
    """On the back, by way of a crouch."""
    aid = condition.fitted[0]
    if aid and aid.works_as != "ankle-brace":
        raise Unfit(f"they hold a {aid.name}. Change their aid first")
    hips = condition.abilities["ranges"][list(a.HIP), a.FLEXION, a.POSITIVE].min()
    if crouching_knees(condition) < DEEP_CROUCH or hips < _FOLDED_HIP:
        raise Unfit("they could not get down to the floor and up again by themselves")
    spell = _spell(s.LYING, size, condition, 4.2)
    spell["height"] = level - size["trunk"][1:5, 3].min()
    spell["hips"], spell["back"] = (
        level + 1.22 * size["leg"] - size["eye_height"],
        (HIPS_BEHIND + HEAD_BEHIND) * size["leg"],
    )
    # Hands do the most on the way, so the one that pushes is the stronger.
    arms = condition.abilities["strength"][list(a.ELBOW), a.FLEXION, a.NEGATIVE]
    spell["upper"] = LEFT if arms[LEFT] > arms[RIGHT] else RIGHT
    return spell


def fit_legs(size: Row, condition: Condition, stance: Row | None, kind: int, sides: tuple[int, ...]) -> Row:
    """Open these legs, or cross the last of them over the other, within a stance or else standing."""
    abilities, aid, upper = condition.abilities, condition.fitted[0], sides[-1]
    posed = None if stance is None else stance["kind"]
    if posed == s.CROUCHING:
        raise Unfit("they are crouching")
    if stance is not None and stance["forward"].any():
        raise Unfit("a knee does not bend far enough")
    if posed is None and aid and aid.works_as != "ankle-brace":
        raise Unfit(f"they stand with a {aid.name}")
    spell = _spell(kind, size, condition, 1.7)
    spell["afoot"], spell["upper"] = posed is None, upper
    across, out = (
        -abilities["ranges"][list(a.HIP), a.ABDUCTION, 0].max(),
        abilities["ranges"][list(a.HIP), a.ABDUCTION, 1].min(),
    )
    leg, hip, steps = float(size["leg"]), float(size["hip"]), spell["steps"]
    if kind == s.LEGS_OPEN:
        apart = clamp(out / math.radians(30), 0.0, 1.0)
        if apart < 0.3:
            raise Unfit("a hip does not open far enough")
        spell["moves"][list(sides)] = True
        # A straight leg that swings aside draws its heel in.
        steps[:] = (
            hip + 0.17 * leg * apart,
            0.0,
            -0.03 * leg * (posed == s.LYING),
            apart * (0.5 if posed == s.SITTING else 0.25),
            0.0,
        )
        steps[RIGHT, [s.LEFTWARD, s.YAW]] *= -1.0
        return spell

    bends = abilities["ranges"][[a.HIP[upper], a.KNEE[upper]], a.FLEXION, a.POSITIVE].min()
    lifts = abilities["strength"][a.HIP[upper], a.FLEXION, a.POSITIVE]
    if across < _CROSSED_HIP or lifts < 0.5 or bends < (_FOLDED_HIP if posed == s.SITTING else _LEAST_CROUCH):
        raise Unfit("the leg does not go that far")
    if posed is None and (abilities["imbalance"].max() > 0.25 or spell["effort"] > 0.6):
        raise Unfit("they would lose their balance")
    # The right leg goes over the left, and is mirrored for the other.
    spell["moves"][upper] = True
    if stance is None:
        steps[upper] = 2.2 * hip, 0.0, 0.17 * leg, 0.1, -0.75
    elif posed == s.LYING:
        steps[upper] = 0.9 * hip, 0.115 * leg, -0.03 * leg, 0.0, 0.0
    else:
        spell["moves"], steps[upper], steps[1 - upper] = (
            True,
            _over_knee(size, stance),
            (0.1 * hip, 0.0, 0.0, -0.3, 0.0),
        )
    steps[:, [s.LEFTWARD, s.YAW]] *= 1.0 if upper == RIGHT else -1.0
    return spell


def _over_knee(size: Row, seat: Row) -> tuple[float, ...]:
    """The right thigh lies across the left, and its shank hangs outside the left knee."""
    thigh, shank, drop = float(size["thigh"]), float(size["shank"]), seat["hips"] - seat["place"][1] - size["ankle"]
    lower = math.asin(clamp((0.97 * shank - drop) / thigh, -0.6, 0.6))
    along = _along(math.asin(min(1.6 * size["hip"] / thigh, 0.45)), lower + 1.4 * size["thigh_radius"] / thigh)
    down = _along(0.6, -0.95)
    ankle = add(scale(along, thigh), scale(down, shank))
    # The legs' solver takes the knee's axis from the foot's yaw.
    axis = cross(along, down)
    x, _, z = add(axis, scale(ankle, -axis[1] / min(ankle[1], -0.05 * shank)))
    yaw = clamp(math.atan2(-z, x) / 0.7, 0.0, 0.9)
    return ankle[0] - size["hip"], ankle[1] + drop, ankle[2] - seat["back"], yaw, 0.1


def _along(yaw: float, rise: float) -> Vec:
    return math.sin(yaw) * math.cos(rise), math.sin(rise), math.cos(yaw) * math.cos(rise)


def _spell(kind: int, size: Row, condition: Condition, seconds: float) -> Row:
    spell = np.zeros(1, s.SPELL)[0]
    spell["seat"], spell["kind"] = s.UNSEATED, kind
    spell["effort"], spell["favoured"] = effort_of(condition)
    spell["sit_seconds"] = spell["rise_seconds"] = (
        seconds * mix(1.0, 2.0, spell["effort"]) * math.sqrt(size["leg"] / 0.88)
    )
    return spell
