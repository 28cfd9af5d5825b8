"""Bring the shoulders to where the arms can reach an aid: first by letting them down, then by bending the trunk."""

from walkon.arrays import Floats, Row, Rows
from walkon.body import abilities as a
from walkon.geometry.easing import clamp, soft_max
from walkon.geometry.rigid import Vec, about_y, add, between, inverse, length, quat_at, rotate, sub, unit, vec_at
from walkon.kernels import routine
from walkon.motion import posture as p
from walkon.motion.spine import PLACE, TURN, pose_spines

_PASSES = 4
_LOWEST_SHRUG = -0.2  # radians
_MARGIN = 0.014  # metres short of full reach, for an adult, at which the body starts to help
# How readily each is used: the chest's pitch, yaw and roll, and the collarbones.
_WILLING = (1.0, 3.0, 0.7, 6.0)
_AXES = (a.FLEXION, a.ROTATION, a.ABDUCTION)


@routine
def shoulder_at(posture: Row, size: Row, side: int) -> Vec:
    """In the world, for an arm that hangs. The spine must be posed."""
    out, up, ahead = size.shoulder[0], size.shoulder[1] - size.chest[1], size.shoulder[2] - size.chest[2]
    own = ((1.0 - 2.0 * side) * out * (1.0 + 0.17 * posture.shrug), up + 0.83 * out * posture.shrug, ahead)
    return add(vec_at(posture.chest, PLACE), rotate(quat_at(posture.chest, TURN), own))


@routine
def lean_to_reach(
    holding: Row,
    spans: tuple[float, float],
    weight: float,
    size: Row,
    abilities: Row,
    postures: Rows,
    offsets: Floats,
    roots: Floats,
    rotations: Floats,
) -> None:
    """Bring each of the holding's anchors within its span of the shoulder. The tables have this person's row only."""
    posture = postures[0]
    angles, to_own = posture.angles, inverse(about_y(posture.heading))
    for attempt in range(2 * _PASSES):
        hand = attempt % 2
        if not holding.sides[hand]:
            continue
        pose_spines(postures, offsets, roots, rotations)
        shoulder = shoulder_at(posture, size, hand)
        toward = sub(vec_at(holding.anchors, hand), shoulder)
        margin = _MARGIN * holding.scale
        lacking = weight * soft_max(length(toward) - spans[hand], 0.0, margin)
        if lacking == 0.0:
            continue
        # The trunk bends about as if it were hinged a third of the way up.
        x, y, z = rotate(to_own, sub(shoulder, between(vec_at(roots, 0), vec_at(posture.chest, PLACE), 0.36)))
        u, v, w = rotate(to_own, unit(toward))
        spare = (posture.shrug - _LOWEST_SHRUG) / -_LOWEST_SHRUG
        gains = (y * w - z * v, z * u - x * w, x * v - y * u, 0.83 * size.shoulder[0] * v * spare)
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
