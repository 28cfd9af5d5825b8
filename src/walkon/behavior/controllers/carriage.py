"""How a limited person carries their head and arms when nothing else is asked of them."""

import math

from walkon.arrays import Row, Rows
from walkon.behavior.controllers.life import blink_slot
from walkon.body import abilities as a
from walkon.geometry.easing import ease, mix
from walkon.geometry.noise import scatter
from walkon.geometry.rigid import (
    Quat,
    about_x,
    add,
    between,
    blend,
    cross,
    dot,
    length,
    mul,
    put_quat,
    rotate,
    scale,
    small_turn,
    sub,
)
from walkon.kernels import kernel, routine
from walkon.motion import posture as p
from walkon.motion.arms import hang_of, hanging, off_thigh, thigh_from_shoulder
from walkon.motion.ranges import RESTING_ELBOW, ends, lifting_strength, within
from walkon.motion.reaching import arm_end, thigh_push, trunk_push

# For an arm's channels up to the fingers: 0 the shoulder, 1 the elbow or 2 the wrist, and the axis.
_JOINTS = (0, 0, 0, 1, 1, 2, 2)
_AXES = (a.FLEXION, a.ABDUCTION, a.ROTATION, a.FLEXION, a.ROTATION, a.FLEXION, a.ABDUCTION)
_CLENCHED = (0.74, 0.84, 0.8, 0.0)  # index, other fingers, thumb and spread
_SKIPPED_BLINKS = 20  # a noise stream
_SOFTNESS, _SWING_INTO_CLOTHES = math.radians(5), math.radians(3.5)


@kernel
def damp_swings(postures: Rows, abilities: Rows) -> None:
    """Call this on the base posture. There the arms swing in opposition, so their average is the mean of the swing."""
    for person in range(len(postures)):
        if not postures[person].limited:
            continue
        angles, able = postures[person].angles, abilities[person]
        for channel in range(len(_JOINTS)):
            mean = (angles[p.ARM[0] + channel] + angles[p.ARM[1] + channel]) / 2
            for side in range(2):
                joint, own = _joint(channel, side), p.ARM[side] + channel
                vigour = mix(0.5, 1.0, ease(lifting_strength(able, side), 0.0, 0.4))
                gain = vigour * (1.0 - able.stiffness[joint]) * (1.0 - able.smallness[joint])
                # A stiff elbow does not bend for a run either.
                centre = mix(mean, RESTING_ELBOW, able.stiffness[joint]) if channel == p.ELBOW else mean
                angles[own] = centre + gain * (angles[own] - mean)
                if channel == p.FLEXION:
                    postures[person].swing[side] = angles[own] - mean


@kernel
def carry_heads(walkers: Rows, postures: Rows, abilities: Rows, now: float) -> None:
    for person in range(len(postures)):
        posture, able, key = postures[person], abilities[person], walkers[person].key
        if not posture.limited:
            continue
        angles, held = posture.angles, able.held[a.NECK]
        for axis in (1, 2):  # A stiff neck carries the head round with the chest.
            angles[p.HEAD_PITCH + axis] = mix(
                angles[p.HEAD_PITCH + axis], angles[p.CHEST_PITCH + axis], able.stiffness[a.NECK]
            )
        angles[p.HEAD_PITCH] += held[a.FLEXION]
        angles[p.HEAD_YAW] += held[a.ROTATION]
        angles[p.HEAD_ROLL] -= held[a.ABDUCTION]
        posture.look[1] += 0.6 * held[a.FLEXION]
        if 0.5 + 0.5 * scatter(key + _SKIPPED_BLINKS, blink_slot(key, now)) < 0.85 * able.smallness[a.NECK]:
            posture.blink = 0.0


@kernel
def carry_arms(postures: Rows, sizes: Rows, abilities: Rows) -> None:
    """Hang a limited person's arms again, at their own resting angles. Spines must be posed."""
    for person in range(len(postures)):
        posture, size, able = postures[person], sizes[person], abilities[person]
        if not posture.limited:
            continue
        for side in range(2):
            angles, arm, free = posture.angles, p.ARM[side], 1.0 - posture.gripping[side]
            elbow, moved = angles[arm + p.ELBOW], 0.0
            for channel in range(len(_JOINTS)):
                change = free * _change(posture, size, able, side, channel)
                angles[arm + channel] += change
                moved += abs(change)
            wrist = a.WRIST[side]
            flexed = ease(able.held[wrist, a.FLEXION], 0.0, math.radians(40))
            clench = free * min(flexed * (0.6 + 0.6 * able.stiffness[wrist]) + 0.2 * able.stiffness[wrist], 1.0)
            for channel in range(len(_CLENCHED)):
                own = arm + p.INDEX_CURL + channel
                angles[own] = mix(angles[own], _CLENCHED[channel], clench)

            # A hand that is carried in front has no thigh to pass.
            carried = ease(angles[arm + p.ELBOW] - elbow, math.radians(5), math.radians(35))
            angles[arm + p.ABDUCTION] -= 0.9 * carried * hang_of(size)
            # Clothes give, so the body does not stop the first of the swing.
            swing = carried * _SWING_INTO_CLOTHES * math.tanh(posture.swing[side] / _SWING_INTO_CLOTHES)
            angles[arm + p.FLEXION] -= swing
            upper = hanging(posture, size, side)
            upper = mul(small_turn(0.0, 0.0, (1.0 - carried) * off_thigh(posture, size, side, upper)), upper)
            upper = blend(upper, _off_body(posture, size, side, upper, carried), ease(moved, 0.0, 0.25))
            put_quat(posture.upper_arm, side, mul(about_x(-swing), upper))


@routine
def _joint(channel: int, side: int) -> int:
    return (a.SHOULDER, a.ELBOW, a.WRIST)[_JOINTS[channel]][side]


@routine
def _change(posture: Row, size: Row, abilities: Row, side: int, channel: int) -> float:
    """What tone adds to a channel, with the swing eased into the range so that the backstop need not stop it."""
    joint, axis = _joint(channel, side), _AXES[channel]
    angle = posture.angles[p.ARM[side] + channel]
    if channel == p.FLEXION:
        angle += 0.7 * posture.angles[p.CHEST_PITCH]
    elif channel == p.ABDUCTION:
        angle += hang_of(size)
    low, high = ends(abilities, joint, axis)
    return float(within(angle + abilities.held[joint, axis], low, high, _SOFTNESS) - angle)


@routine
def _off_body(posture: Row, size: Row, side: int, upper: Quat, carried: float) -> Quat:
    """Turn the upper arm until the elbow, forearm and hand lie on the body and not in it."""
    angles, arm = posture.angles, p.ARM[side]
    hip, thigh = thigh_from_shoulder(posture, size, side)
    for attempt in range(15):
        along = 0.4 * (attempt % 5)  # forearms from the elbow
        inward = max(along - 1.0, 0.0) * math.sin(angles[arm + p.WRIST_FLEXION]) * math.cos(angles[arm + p.PRONATION])
        point = rotate(upper, arm_end(size, angles[arm + p.ELBOW], scale((-inward, -along, 0.0), size.forearm)))
        margin = size.arm_radius * (mix(0.7, 0.3, carried) if along == 0.0 else 1.15)
        push = add(trunk_push(size, point, margin), thigh_push(sub(point, hip), thigh, size.thigh_radius + margin))
        if along > 0.0:
            # A carried forearm gives way forward, so that the elbow stays by the side.
            push = between(push, (0.0, 0.0, length(push)), 0.9 * carried)
        x, y, z = scale(cross(point, push), 1.0 / dot(point, point))
        upper = mul(small_turn(x, y, z), upper)
    return upper
