"""What the upper body's controllers read from a row of abilities. Plans call these routines as plain Python."""

import math

import numpy as np

from walkon.arrays import Row
from walkon.body import abilities as a
from walkon.geometry.easing import clamp, ease, soft_clamp
from walkon.kernels import routine

RESTING_ELBOW = math.radians(14)
_HEALTHY = a.healthy()
_HEALTHY_RANGES = tuple(_HEALTHY["ranges"].ravel().tolist())
_UPPER_JOINTS = [a.NECK, a.TRUNK, *a.SHOULDER, *a.ELBOW, *a.WRIST]
_BY_JOINT = [name for name in _HEALTHY.dtype.names if np.shape(_HEALTHY[name])[:1] == (len(a.JOINT_NAMES),)]
_TAKEN_BY_STIFFNESS = 0.6  # of the way from the resting angle to each end of the range
_PELVIS_SHARE = 0.25


def limits_upper_body(abilities: Row) -> bool:
    hips = (list(a.HIP), a.ROTATION)
    return not np.array_equal(abilities["ranges"][hips], _HEALTHY["ranges"][hips]) or any(
        not np.array_equal(abilities[name][_UPPER_JOINTS], _HEALTHY[name][_UPPER_JOINTS]) for name in _BY_JOINT
    )


@routine
def within(angle: float, low: float, high: float, softness: float) -> float:
    """A soft clamp that also suits a range narrower than its softness."""
    return soft_clamp(angle, low, high, min(softness, 0.5 * (high - low)))


@routine
def ends(abilities: Row, joint: int, axis: int) -> tuple[float, float]:
    return abilities["ranges"][joint, axis, a.NEGATIVE], abilities["ranges"][joint, axis, a.POSITIVE]


@routine
def narrowed(abilities: Row, joint: int, axis: int) -> float:
    """0 for a healthy range and 1 for one that has lost a degree. It is gradual, since a limit may fade in."""
    low, high = ends(abilities, joint, axis)
    first = 6 * joint + 2 * axis
    return ease(low - _HEALTHY_RANGES[first] + _HEALTHY_RANGES[first + 1] - high, 1e-9, math.radians(1))


@routine
def usable(abilities: Row, joint: int, axis: int) -> tuple[float, float]:
    """The part of a range that the person moves through at will."""
    low, high = ends(abilities, joint, axis)
    rest = abilities["held"][joint, axis]
    if axis == a.FLEXION and (joint == a.ELBOW[0] or joint == a.ELBOW[1]):
        rest += RESTING_ELBOW
    rest, kept = clamp(rest, low, high), 1.0 - _TAKEN_BY_STIFFNESS * abilities["stiffness"][joint]
    return rest + kept * (low - rest), rest + kept * (high - rest)


@routine
def spine_room(abilities: Row, joint: int, channel: int) -> tuple[float, float]:
    """The usable range of the neck or trunk in a posture's terms: channel 0 is pitch, 1 yaw and 2 roll."""
    if channel == 2:
        low, high = usable(abilities, joint, a.ABDUCTION)
        return -high, -low
    return usable(abilities, joint, a.FLEXION if channel == 0 else a.ROTATION)


@routine
def hip_share(abilities: Row) -> float:
    """How much of a standing turn of the chest the pelvis takes."""
    room = math.inf
    for hip in a.HIP:
        low, high = ends(abilities, hip, a.ROTATION)
        room = min(room, -low, high)
    return _PELVIS_SHARE * ease(room, math.radians(8), math.radians(30))


@routine
def lifting_strength(abilities: Row, side: int) -> float:
    strength = abilities["strength"]
    return float(
        min(strength[a.SHOULDER[side], a.FLEXION, a.POSITIVE], strength[a.SHOULDER[side], a.ABDUCTION, a.POSITIVE])
    )


@routine
def highest_lift(abilities: Row, side: int) -> float:
    """How far the upper arm can be raised from the vertical against its weight and its stiffness."""
    against_weight = math.radians(14) + math.radians(190) * lifting_strength(abilities, side)
    return min(against_weight, math.radians(200) * (1.0 - 0.7 * abilities["stiffness"][a.SHOULDER[side]]))


@routine
def elbow_room(abilities: Row, side: int) -> tuple[float, float]:
    """The usable flexion, less what weak muscles cannot pull the forearm to."""
    joint = a.ELBOW[side]
    low, high = usable(abilities, joint, a.FLEXION)
    rest = clamp(RESTING_ELBOW + abilities["held"][joint, a.FLEXION], low, high)
    bending, straightening = (
        abilities["strength"][joint, a.FLEXION, a.POSITIVE],
        abilities["strength"][joint, a.FLEXION, a.NEGATIVE],
    )
    return max(low, rest - math.radians(300) * straightening), min(high, rest + math.radians(300) * bending)
