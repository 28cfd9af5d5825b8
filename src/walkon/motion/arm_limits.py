"""The backstop on the ranges of shoulder, elbow and wrist. It leaves a pose that is inside them exactly as it is.

Everything is worked out for a left arm in the chest's frame.
"""

import math

from walkon.arrays import Floats, Row, Rows
from walkon.body import abilities as a
from walkon.geometry.easing import clamp, ease, mix, wrap
from walkon.geometry.rigid import (
    Quat,
    Vec,
    about_x,
    about_y,
    add,
    blend,
    dot,
    mul,
    put_quat,
    quat_at,
    rotate,
    scale,
    sub,
    unit,
)
from walkon.kernels import kernel, routine
from walkon.motion import posture as p
from walkon.motion.arms import DOWN, PALM, wrist_bend
from walkon.motion.limbs import swing_between
from walkon.motion.ranges import ends, narrowed

_NEARLY_LEVEL, _NEARLY_UPRIGHT = math.radians(84), math.radians(150)
_CLEAR_OF_HIP = math.radians(12)
_SWIVELS = 16


@kernel
def hold_arms(postures: Rows, sizes: Rows, abilities: Rows) -> None:
    for person in range(len(postures)):
        posture, able = postures[person], abilities[person]
        if not posture.limited:
            continue
        for side in range(2):
            angles, arm = posture.angles, p.ARM[side]
            put_quat(posture.upper_arm, side, _round_grip(posture, sizes[person], able, side))
            low, high = ends(able, a.ELBOW[side], a.FLEXION)
            angles[arm + p.ELBOW] = clamp(angles[arm + p.ELBOW], low, high)
            hand_allows(angles[arm + p.PRONATION :], able, side)
            posture.girdle_locked[side] = girdle_lock(able, side)
            wrist = a.WRIST[side]
            posture.wrist_locked[side] = max(narrowed(able, wrist, a.FLEXION), narrowed(able, wrist, a.ABDUCTION))


@routine
def _round_grip(posture: Row, size: Row, abilities: Row, side: int) -> Quat:
    """The upper arm within its ranges. One that holds something gets there by swivelling its elbow round the grip."""
    angles, arm, upper = posture.angles, p.ARM[side], quat_at(posture.upper_arm, side)
    holds = posture.gripping[side] * (1.0 - posture.acting[side]) * girdle_lock(abilities, side)
    if holds > 0.0:
        wrist = wrist_bend(angles[arm + p.WRIST_FLEXION], angles[arm + p.WRIST_DEVIATION])
        palm = scale(add(DOWN, rotate(mul(about_y(-angles[arm + p.PRONATION]), wrist), PALM)), size.forearm)
        palm = add((0.0, -size.upper_arm, 0.0), rotate(about_x(-angles[arm + p.ELBOW]), palm))
        grip, swivelled = rotate(upper, palm), upper
        for _ in range(_SWIVELS):
            swivelled = shoulder_allows(swivelled, abilities, side)
            swivelled = mul(swing_between(rotate(swivelled, palm), grip), swivelled)
        upper = blend(upper, swivelled, holds)
    return shoulder_allows(upper, abilities, side)


@routine
def girdle_lock(abilities: Row, side: int) -> float:
    """The girdle over a limited shoulder keeps still, so that the joint has the same angles against it as against the
    chest."""
    joint = a.SHOULDER[side]
    return max(
        narrowed(abilities, joint, a.FLEXION),
        narrowed(abilities, joint, a.ABDUCTION),
        narrowed(abilities, joint, a.ROTATION),
    )


@routine
def hand_allows(hand: Floats, abilities: Row, side: int) -> None:
    """Limit pronation, wrist flexion and deviation, which are the first three of `hand`."""
    low, high = ends(abilities, a.ELBOW[side], a.ROTATION)
    hand[0] = clamp(hand[0], low, high)
    for attempt in range(5):
        # After the channels themselves, the angles that the hand shows from the thumb's side and from its back.
        x, y, z = rotate(wrist_bend(hand[1], hand[2]), DOWN)
        for axis in (a.FLEXION, a.ABDUCTION):
            low, high = ends(abilities, a.WRIST[side], axis)
            if attempt == 0:
                hand[1 + axis] = clamp(hand[1 + axis], low, high)
            else:
                seen = math.atan2(-x if axis == a.FLEXION else z, -y)
                ratio = (abs(hand[1 + axis]) + 1e-6) / (abs(seen) + 1e-6)
                hand[1 + axis] += narrowed(abilities, a.WRIST[side], axis) * ratio * (clamp(seen, low, high) - seen)


@kernel
def shoulder_allows(upper: Quat, abilities: Row, side: int) -> Quat:
    """The nearest rotation of the upper arm that the shoulder's narrowed ranges allow.

    Flexion is the arm's angle seen from the side, abduction its angle seen from the front, and rotation its twist.
    """
    if girdle_lock(abilities, side) == 0.0:
        return upper
    joint = a.SHOULDER[side]
    along = rotate(upper, DOWN)
    x, y, z = no_further_than(along, DOWN, _highest(along, abilities, joint))
    for _ in range(4):
        z, y = _into_wedge(z, y, abilities, joint, a.FLEXION)
        x, y = _into_wedge(x, y, abilities, joint, a.ABDUCTION)
    # Each wedge has disturbed the other a little. Below the level, moving at one height mends that exactly.
    z = _along_level(z, y, abilities, joint, a.FLEXION)
    upper = mul(swing_between(along, (x, y, z)), upper)

    inward = wrap(-2.0 * math.atan2(upper[1], upper[3]))
    low, high = ends(abilities, joint, a.ROTATION)
    return mul(upper, about_y(narrowed(abilities, joint, a.ROTATION) * (inward - clamp(inward, low, high))))


@routine
def no_further_than(along: Vec, axis: Vec, angle: float) -> Vec:
    """A direction, drawn into a cone round a unit axis."""
    if angle >= math.pi or dot(along, axis) >= math.cos(angle):
        return along
    # From straight overhead, the way down is by the front.
    excess = math.acos(max(dot(along, axis), -1.0)) - angle
    aside = add(along, scale((0.4, 0.0, 0.9), ease(-dot(along, axis), 0.3, 1.0) * ease(excess, 0.0, 0.5)))
    return add(scale(axis, math.cos(angle)), scale(unit(sub(aside, scale(axis, dot(aside, axis)))), math.sin(angle)))


@routine
def _highest(along: Vec, abilities: Row, joint: int) -> float:
    """The most elevation in this arm's plane.

    A limit on flexion holds in every plane. An arm rises above the level only toward a narrowed axis, since from
    anywhere else it would be seen at 180 degrees about that axis.
    """
    back, forward = ends(abilities, joint, a.FLEXION)
    across, out = ends(abilities, joint, a.ABDUCTION)
    flexes, abducts = narrowed(abilities, joint, a.FLEXION), narrowed(abilities, joint, a.ABDUCTION)
    x, _, z = unit((along[0], 0.0, along[2]))
    by_flexion = max(forward, -back * ease(-z, 0.0, 0.7), out * abducts * ease(x, 0.0, 1.0))
    by_flexion = mix(min(by_flexion, _NEARLY_LEVEL), by_flexion, ease(z, 0.2, 0.7))
    by_abduction = mix(_NEARLY_LEVEL, max(out, _NEARLY_LEVEL), ease(x, 0.2, 0.7))
    highest = min(
        mix(math.pi, by_flexion, flexes),
        mix(math.pi, by_abduction, abducts),
        mix(math.pi, _NEARLY_UPRIGHT, narrowed(abilities, joint, a.ROTATION)),
    )
    return max(highest, math.hypot(clamp(0.0, back, forward), clamp(_CLEAR_OF_HIP, across, out)))


@routine
def _into_wedge(aside: float, up: float, abilities: Row, joint: int, axis: int) -> tuple[float, float]:
    """Project a direction's two components onto the range of its angle from straight down."""
    low, high = ends(abilities, joint, axis)
    seen = math.atan2(aside, -up)
    excess = narrowed(abilities, joint, axis) * (seen - clamp(seen, low, high))
    size = math.hypot(aside, up) * max(math.cos(excess), 0.2)
    return size * math.sin(seen - excess), -size * math.cos(seen - excess)


@routine
def _along_level(aside: float, up: float, abilities: Row, joint: int, axis: int) -> float:
    low, high = ends(abilities, joint, axis)
    if up >= 0.0 or low > _NEARLY_LEVEL:
        return aside
    allowed = -up * math.tan(clamp(math.atan2(aside, -up), low, high))
    return mix(aside, allowed, narrowed(abilities, joint, axis) * ease(-up, 0.0, 0.1))
