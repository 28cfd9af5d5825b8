"""Turn a posture's arm channels into the rotations of collarbones, arms and fingers.

Everything is worked out for a left arm and mirrored for the right.
"""

import math

from walkon.arrays import Floats, Row, Rows
from walkon.body import hanim
from walkon.geometry.easing import clamp, ease, mix, soft_max
from walkon.geometry.rigid import (
    Quat,
    Vec,
    about_x,
    about_y,
    about_z,
    add,
    dot,
    inverse,
    mul,
    put_quat,
    quat_at,
    rotate,
    scale,
    small_turn,
    sub,
    vec_at,
)
from walkon.kernels import kernel, routine
from walkon.motion import posture as p
from walkon.motion.spine import PLACE, TURN

# Radians at the three joints of a finger in a fist, and for each finger its curl at rest and its fan.
_FIST = (1.4, 1.65, 1.0)
_REST_CURL = (0.0, -0.03, 0.03, 0.08)
_FAN = (-0.17, -0.04, 0.1, 0.26)
_TO_FINGERS = 1.45  # forearms from the elbow
# The axis about which the thumb bends across the palm.
_THUMB_AXIS = (0.5, -0.55, -0.67)


@kernel
def hang_arms(postures: Rows, sizes: Rows) -> None:
    """Start each upper arm from the base pose. Gestures then blend over it."""
    for person in range(len(postures)):
        posture, size = postures[person], sizes[person]
        angles = posture.angles
        for side in range(2):
            arm = p.ARM[side]
            # Arms hang by gravity, whatever the chest does.
            swung = about_x(-angles[arm + p.FLEXION] - 0.7 * angles[p.CHEST_PITCH])
            upper = mul(swung, small_turn(0.0, -angles[arm + p.INWARD], size.arm_hang + angles[arm + p.ABDUCTION]))
            elbow = angles[arm + p.ELBOW]
            forearm = _TO_FINGERS * size.forearm
            hand = rotate(upper, (0.0, -size.upper_arm - forearm * math.cos(elbow), forearm * math.sin(elbow)))
            put_quat(posture.upper_arm, side, mul(small_turn(0.0, 0.0, _off_thigh(posture, size, side, hand)), upper))


@routine
def from_shoulder(point: Vec, posture: Row, size: Row, side: int) -> Vec:
    """A point of the world, seen from the shoulder in the chest's frame. The spine must be posed."""
    x, y, z = rotate(inverse(quat_at(posture.chest, TURN)), sub(point, vec_at(posture.chest, PLACE)))
    shoulder = (size.shoulder[0], size.shoulder[1] - size.chest[1], size.shoulder[2] - size.chest[2])
    return sub(((1.0 - 2.0 * side) * x, y, z), shoulder)


@routine
def _off_thigh(posture: Row, size: Row, side: int, hand: Vec) -> float:
    """The further abduction that lets a hand pass a thigh that steps out or turns toward it."""
    hip = from_shoulder(vec_at(posture.hips, side), posture, size, side)
    along = sub(from_shoulder(vec_at(posture.knees, side), posture, size, side), hip)
    # The hand gives way sideways, so what counts is the part of the thigh that is level with it, seen from the side.
    seen = (0.0, along[1], along[2])
    nearest = add(hip, scale(along, clamp(dot(sub(hand, hip), seen) / dot(seen, seen), -0.2, 1.0)))
    room = size.thigh_radius + 1.35 * size.arm_radius
    passing = ((hand[1] - nearest[1]) ** 2 + (hand[2] - nearest[2]) ** 2) / (2.2 * room) ** 2
    # A thigh that slants outward meets the fingertips before the palm.
    slant = soft_max(along[0] / size.thigh, 0.0, 0.05)
    lacking = nearest[0] + (room + 0.6 * size.forearm * slant) * (1.0 - passing) - hand[0]
    return soft_max(lacking, 0.0, 0.3 * room) / max(-hand[1], size.upper_arm)


@kernel
def pose_arms(postures: Rows, rotations: Floats) -> None:
    for person in range(len(postures)):
        for side in range(2):
            _pose_arm(postures[person], side, rotations[person])
            _pose_hand(postures[person], side, rotations[person])


@routine
def _pose_arm(posture: Row, side: int, pose: Floats) -> None:
    angles, arm, upper = posture.angles, p.ARM[side], quat_at(posture.upper_arm, side)
    along = rotate(upper, (0.0, -1.0, 0.0))
    # The shoulder girdle follows the arm up and forward.
    girdle = small_turn(0.0, -0.13 * along[2], posture.shrug + 0.36 * ease(along[1], -0.85, 1.2))
    _put(pose, hanim.CLAVICLE[side], side, girdle)
    _put(pose, hanim.SHOULDER[side], side, mul(inverse(girdle), upper))
    # Sharing the forearm's twist between its two ends keeps the skin from wringing.
    half_twist = about_y(-angles[arm + p.PRONATION] / 2)
    _put(pose, hanim.ELBOW[side], side, mul(about_x(-angles[arm + p.ELBOW]), half_twist))
    wrist = small_turn(-angles[arm + p.WRIST_DEVIATION], 0.0, -angles[arm + p.WRIST_FLEXION])
    _put(pose, hanim.WRIST[side], side, mul(half_twist, wrist))


@routine
def _pose_hand(posture: Row, side: int, pose: Floats) -> None:
    shape, first = posture.hand_shape[side], p.ARM[side] + p.INDEX_CURL
    change = 0.0
    for channel in range(4):
        change += abs(posture.angles[first + channel] - shape[channel])
    if change < 1e-6:  # Half of all joints are fingers, and mostly they rest.
        return
    for channel in range(4):
        shape[channel] = posture.angles[first + channel]
    index, others, thumb, spread = shape[0], shape[1], shape[2], shape[3]

    joint = hanim.THUMB[side]
    _put(pose, joint, side, small_turn(0.42 * thumb - 0.2 * spread, -0.25 * thumb, -0.3 * thumb))
    for link, bend in ((1, 0.55 * thumb), (2, 0.7 * thumb)):
        _put(pose, joint + link, side, small_turn(_THUMB_AXIS[0] * bend, _THUMB_AXIS[1] * bend, _THUMB_AXIS[2] * bend))
    for finger in range(4):
        curl = index if finger == 0 else others
        curl += _REST_CURL[finger] * math.sin(math.pi * min(curl, 1.0))
        for link in range(3):
            fan = mix(_FAN[finger] * spread, 0.0, curl) if link == 0 else 0.0
            _put(
                pose,
                joint + 3 * (finger + 1) + link,
                side,
                mul(small_turn(fan, 0.0, 0.0), about_z(-_FIST[link] * curl)),
            )


@routine
def _put(pose: Floats, joint: int, side: int, left: Quat) -> None:
    outward = 1.0 - 2.0 * side
    put_quat(pose, joint, (left[0], outward * left[1], outward * left[2], left[3]))
