"""Size a chair to a person, and find what they can do with it. The figures are design targets."""

import math

import numpy as np

from walkon.arrays import Floats, Row
from walkon.body import abilities as a
from walkon.gait.chairs.seating import lean_at, leg_frames, trunk_angles
from walkon.motion.arms import PALM
from walkon.motion.limbs import limb_length

_ADULT_ARM, _ADULT_LEG = 0.645, 0.93  # metres from shoulder to palm, and the hip's height, at 1.75 m
_WHEEL, _DRIVE_WHEEL = 0.305, 0.175  # radii
_ELBOW_AT_TOP, _ELBOW_ON_ARMREST = math.radians(82), math.radians(78)
_ARC = np.radians(np.arange(-25.0, 71.0))
_LEAST_ARC = math.radians(16)
_MARGIN = math.radians(7)  # kept from the ends of an arm's ranges, for the follow-through and for breathing
# Metres a second for an adult with sound arms: their own pace and the most.
_MANUAL_SPEEDS, _POWERED_SPEEDS = (1.15, 3.0), (1.35, 2.8)


def fit_build(build: Row, size: Row, abilities: Row, powered: bool) -> None:
    """The axle lies below the shoulders. A manual seat is as high as bends the elbow well at the top of the rim."""
    recline, pelvis, chest, _ = trunk_angles(abilities)
    scale = ((size["upper_arm"] + _to_palm(size)) / _ADULT_ARM) ** 0.7
    shoulder, trunk = seated_point(size, size["shoulder"], pelvis, chest), size["trunk"]
    build["powered"], build["cushion"] = powered, (0.08 if powered else 0.06) * scale
    build["under"] = 0.9 * size["thigh_radius"] + 0.1 * max(-trunk[2:4, 3].min() - size["thigh_radius"], 0.0)
    half = build["half_width"] = max(trunk[:4, 1].max(), size["hip"] + size["thigh_radius"]) + 0.02
    wheel = build["wheel"] = (_DRIVE_WHEEL if powered else _WHEEL) * scale
    build["caster"], build["trail"] = np.multiply((0.075, 0.05) if powered else (0.052, 0.038), scale)
    build["track"] = half + (0.06 * scale if powered else 0.022 + 0.018 * scale)
    build["rim"] = build["track"] + 0.02 + 0.025 * scale, 0.875 * wheel

    legs = [leg_frames(size, abilities, side, pelvis) for side in range(2)]
    height = size["ankle"] - min(leg[0][1] for leg in legs) + (0.1 if powered else 0.055) * scale
    if not powered:
        elbows = abilities["ranges"][list(a.ELBOW), a.FLEXION]
        reach = limb_length(size["upper_arm"], _to_palm(size), min(_ELBOW_AT_TOP, elbows[:, 1].min() - 2.0 * _MARGIN))
        above = math.sqrt(max(reach**2 - (build["rim"][0] - shoulder[0]) ** 2, 0.0))
        height = max(height, wheel + build["rim"][1] + above - shoulder[1])
    # A reclined back takes the shoulders and the weight with it, so the seat moves forward on the wheels.
    fore = (0.5 if powered else 1.0) * (
        seated_point(size, size["shoulder"], pelvis + recline, chest + recline) - shoulder
    )[2]
    build["hip"] = 0.0, height, fore
    front = fore + 0.92 * size["thigh"]
    build["pivots"] = half + (0.06 if powered else 0.025) * scale, front, -0.37 * scale - 0.5 * fore
    for side in range(2):
        _fit_armrest(build, size, abilities, side, build["hip"] + shoulder)


def fit_driver(chair: Row, size: Row, abilities: Row, age: float) -> None:
    """Pace, stroke and the steepest slope. The weaker arm sets them, since a chair must run straight."""
    stature = math.sqrt(size["leg"] / _ADULT_LEG)
    arms = [*a.SHOULDER, *a.ELBOW, *a.WRIST]
    slowness = max(float(abilities[field][arms].max()) for field in ("slowness", "stiffness"))
    if chair["build"]["powered"]:
        care = 1.0 - 0.35 * max(abilities[field][arms].max() for field in ("slowness", "incoordination"))
        chair["pace"], chair["top_speed"] = _POWERED_SPEEDS[0] * stature * care, _POWERED_SPEEDS[1] * stature
        chair["vigour"], chair["haste"], chair["steepest"] = care, 1.0, math.tan(math.radians(10))
        return
    strength = abilities["strength"][arms, a.FLEXION].mean(axis=1).reshape(3, 2).mean(axis=0).min()
    vigour = strength * (1.0 - 0.45 * abilities["fatigue"]) * np.interp(age, (3, 14, 55, 95), (0.6, 1.0, 1.0, 0.55))
    back, front = _reachable_arc(chair["build"], size, abilities)
    spared = (front - back) * 0.5 * (1.0 - (0.55 + 0.45 * vigour) * (1.0 - 0.55 * abilities["smallness"][arms].max()))
    spared = min(spared, (front - back - _LEAST_ARC) / 2.0)
    chair["arc"] = back + spared, front - spared
    chair["vigour"], chair["haste"] = max(vigour, 0.15), (1.0 - 0.45 * slowness) / stature
    stroke = min((front - back - 2.0 * spared) / math.radians(75), 1.0)
    able = stature * chair["vigour"] ** 0.4 * (1.0 - 0.45 * slowness) * stroke**0.6
    chair["pace"], chair["top_speed"] = np.multiply(_MANUAL_SPEEDS, able)
    chair["steepest"] = math.tan(math.radians(1.0 + 7.5 * chair["vigour"]))


def highest_step(chair: Row) -> float:
    """Up or down. A manual chair's casters are not lifted, so it takes only a threshold."""
    return 0.05 if chair["build"]["powered"] else 0.025


def seated_point(size: Row, point: Floats, pelvis: float, chest: float) -> Floats:
    """Where a point of the standing trunk is, from between the hips, when pelvis and chest have these pitches."""
    x, y, z = point
    heights = np.linspace(0.0, y - size["leg"], 13)
    bent = np.interp(heights / (size["shoulder"][1] - size["leg"]), (0.14, 0.5, 0.86), (0.0, 0.68, 1.0))
    pitches = pelvis + (chest - pelvis) * bent
    up, ahead = (heights[-1] * turn((pitches[1:] + pitches[:-1]) / 2.0).mean() for turn in (np.cos, np.sin))
    return np.array([x, up - z * math.sin(pitches[-1]), ahead + z * math.cos(pitches[-1])])


def _to_palm(size: Row) -> float:
    return float(size["forearm"] * (1.0 - PALM[1]))


def _fit_armrest(build: Row, size: Row, abilities: Row, side: int, shoulder: Floats) -> None:
    """Level below a hanging elbow, or sloped to suit an elbow or a shoulder that does not go there."""
    _, _, chest, _ = trunk_angles(abilities)

    def eased(angle: float, joint: int) -> float:
        low, high = abilities["ranges"][joint, a.FLEXION]
        margin = min(2.0 * _MARGIN, (high - low) / 2.0)
        return float(np.clip(angle, low + margin, high - margin))

    elbow = eased(_ELBOW_ON_ARMREST, a.ELBOW[side])
    upper = eased(0.2 + 0.5 * max(_ELBOW_ON_ARMREST - elbow, 0.0) + chest, a.SHOULDER[side]) - chest
    across = build["half_width"] + 0.04
    hanging = math.sqrt(max(size["upper_arm"] ** 2 - (across - shoulder[0]) ** 2, 0.3 * size["upper_arm"] ** 2))
    joint = np.array([across, shoulder[1] - hanging * math.cos(upper), shoulder[2] + hanging * math.sin(upper)])
    build["elbows"][side] = joint
    build["palms"][side] = joint + _to_palm(size) * np.array([0.0, -math.cos(upper + elbow), math.sin(upper + elbow)])


def _reachable_arc(build: Row, size: Row, abilities: Row) -> tuple[float, float]:
    """The part of the rim that both hands reach within the ranges of their elbows and shoulders."""
    _, pelvis, chest, lean = trunk_angles(abilities)
    upper, lower, (across, radius) = size["upper_arm"], _to_palm(size), build["rim"]
    leans = np.array([lean * lean_at(angle) for angle in _ARC])
    upright, leant = (seated_point(size, size["shoulder"], pelvis, chest + pitch) for pitch in (0.0, 0.25))
    rim = np.column_stack([np.full(len(_ARC), across), build["wheel"] + radius * np.cos(_ARC), radius * np.sin(_ARC)])
    toward = rim - build["hip"] - upright - np.outer(leans / 0.25, leant - upright)
    cosine = (np.sum(toward**2, axis=1) - upper**2 - lower**2) / (2.0 * upper * lower)
    elbow = np.arccos(np.clip(cosine, -1.0, 1.0))
    lead = np.arctan2(lower * np.sin(elbow), upper + lower * np.cos(elbow))
    shoulder = np.arctan2(toward[:, 2], -toward[:, 1]) - lead + chest + leans

    excess = np.maximum(math.radians(31) - elbow, 0.0)
    for angle, joints in ((elbow, a.ELBOW), (shoulder, a.SHOULDER)):
        low, high = abilities["ranges"][list(joints), a.FLEXION].T
        excess += np.maximum(np.maximum(low.max() + _MARGIN - angle, angle - high.min() + _MARGIN), 0.0)
    # The longest run of angles that are no further out of range than the best.
    good = np.flatnonzero(excess <= excess.min() + 1e-9)
    run = max(np.split(good, np.flatnonzero(np.diff(good) > 1) + 1), key=len)
    middle, half = (_ARC[run[0]] + _ARC[run[-1]]) / 2.0, max(_ARC[run[-1]] - _ARC[run[0]], _LEAST_ARC) / 2.0
    return float(middle - half), float(middle + half)
