"""Bring the shoulders to where the arms can reach an aid: first by letting them down, then by bending the trunk."""

from walkon.arrays import Row
from walkon.body import abilities as a
from walkon.geometry.easing import clamp, ease, mix, ramp, soft_max
from walkon.geometry.rigid import (
    Quat,
    Vec,
    about_y,
    add,
    between,
    inverse,
    length,
    put_quat,
    put_vec,
    quat_at,
    rotate,
    sub,
    unit,
    vec_at,
)
from walkon.kernels import routine
from walkon.motion import posture as p
from walkon.motion.arm_limits import girdle_lock
from walkon.motion.arms import PALM, shoulder_on
from walkon.motion.limbs import limb_length
from walkon.motion.spine import PLACE, TURN, chest_on

_PASSES = 4
_LOWEST_SHRUG = -0.2  # radians
_MARGIN = 0.014  # metres short of full reach, for an adult, at which the body starts to help
# How readily each is used: the chest's pitch, yaw and roll, and the collarbones.
_WILLING = (1.0, 3.0, 0.7, 6.0)
_AXES = (a.FLEXION, a.ROTATION, a.ABDUCTION)


@routine
def shoulder_at(posture: Row, size: Row, side: int) -> Vec:
    """In the world, for an arm that hangs. The spine must be posed."""
    turn, lifted = quat_at(posture.chest, TURN), (0.0, posture.shrug * size.collar[0], 0.0)
    return add(shoulder_on(size, side, vec_at(posture.chest, PLACE), turn), rotate(turn, lifted))


@routine
def nearest_grip(size: Row, abilities: Row, side: int) -> float:
    """How close to its shoulder the elbow's range lets a hand hold something."""
    most_bend = abilities.ranges[a.ELBOW[side], a.FLEXION, a.POSITIVE]
    return limb_length(size.upper_arm, (1.0 - PALM[1]) * size.forearm, most_bend - 0.25)


@routine
def sunk(holding: Row, posture: Row, size: Row, shoulder: Vec) -> float:
    """From 0 to 1, how far sitting or crouching has brought a shoulder too low to lean on a stick."""
    drop = posture.ground + size.shoulder[1] - shoulder[1]
    bending = max(ease(posture.seated, 0.0, 0.4), ease(posture.crouch, 0.0, 0.08 * holding.scale))
    return bending * ease(drop, 0.02 * holding.scale, 0.3 * holding.scale)


@routine
def place_chest(posture: Row, size: Row, root: Vec, pelvis: Quat) -> None:
    """Note where the chest is, as posing the spine would."""
    place, turn = chest_on(size, posture.angles, root, pelvis)
    put_vec(posture.chest, PLACE, place)
    put_quat(posture.chest, TURN, turn)


@routine
def hinge_at_hips(holding: Row, posture: Row, abilities: Row, weight: float) -> None:
    """Bend toward a frame that is far ahead. The hips take over what a stiff back cannot do."""
    grips, angles = vec_at(holding.places, 0), posture.angles
    ahead = rotate(about_y(-posture.heading), sub(grips, (posture.x, 0.0, posture.z)))[2]
    lean = 0.45 * ease(ahead / holding.scale, 0.15, 0.6)
    room = abilities.ranges[a.TRUNK, a.FLEXION, a.POSITIVE]
    hinge = weight * lean * mix(1.0, 0.2, ramp(room, 0.1, 0.5))
    angles[p.PELVIS_PITCH] += hinge
    angles[p.CHEST_PITCH] += hinge


@routine
def lean_to_reach(
    holding: Row,
    spans: tuple[float, float],
    weight: float,
    size: Row,
    abilities: Row,
    posture: Row,
    root: Vec,
    pelvis: Quat,
) -> None:
    """Bring each of the holding's anchors within its span of the shoulder."""
    angles, to_own = posture.angles, inverse(about_y(posture.heading))
    free = 1.0 - max(holding.sides[0] * girdle_lock(abilities, 0), holding.sides[1] * girdle_lock(abilities, 1))
    for attempt in range(2 * _PASSES):
        hand = attempt % 2
        if not holding.sides[hand]:
            continue
        place_chest(posture, size, root, pelvis)
        shoulder = shoulder_at(posture, size, hand)
        toward = sub(vec_at(holding.anchors, hand), shoulder)
        margin = _MARGIN * holding.scale
        lacking = weight * soft_max(length(toward) - spans[hand], 0.0, margin)
        if lacking == 0.0:
            continue
        # The trunk bends about as if it were hinged a third of the way up.
        x, y, z = rotate(to_own, sub(shoulder, between(root, vec_at(posture.chest, PLACE), 0.36)))
        u, v, w = rotate(to_own, unit(toward))
        spare = free * (posture.shrug - _LOWEST_SHRUG) / -_LOWEST_SHRUG
        gains = (y * w - z * v, z * u - x * w, x * v - y * u, size.collar[0] * v * spare)
        total = 0.02 * holding.scale**2
        for channel in range(4):
            total += _WILLING[channel] * gains[channel] ** 2
        effort = lacking / total
        posture.shrug = max(posture.shrug + effort * _WILLING[3] * gains[3], _LOWEST_SHRUG)
        for axis in range(3):
            chest = angles[p.CHEST_PITCH + axis] + clamp(effort * _WILLING[axis] * gains[axis], -0.25, 0.25)
            chest = _within(chest, angles[p.PELVIS_PITCH + axis], abilities, a.TRUNK, axis)
            angles[p.CHEST_PITCH + axis] = chest
            angles[p.HEAD_PITCH + axis] = _within(angles[p.HEAD_PITCH + axis], chest, abilities, a.NECK, axis)


@routine
def _within(angle: float, below: float, abilities: Row, joint: int, axis: int) -> float:
    low, high = abilities.ranges[joint, _AXES[axis], 0], abilities.ranges[joint, _AXES[axis], 1]
    if axis == 2:  # A bend to the left is a roll that lowers the left side.
        low, high = -high, -low
    return below + clamp(angle - below, low, high)
