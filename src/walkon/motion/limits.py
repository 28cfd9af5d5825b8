"""The backstop on the trunk's and neck's range, for when layers add up to more than a body can do."""

import math

from walkon.arrays import Floats, Row, Rows
from walkon.body import abilities as a
from walkon.body import hanim
from walkon.geometry.easing import soft_clamp
from walkon.geometry.rigid import NO_TURN, Quat, Vec, about_x, about_y, about_z, inverse, mul, quat_at, rotate
from walkon.kernels import kernel, routine
from walkon.motion import posture as p
from walkon.motion.ranges import ends, within
from walkon.motion.spine import chest_on, orient, oriented

# The least and most healthy pitch, yaw and roll against the part below.
_TRUNK, _NECK = (
    tuple(tuple(a.healthy()["ranges"][joint, axis].tolist()) for axis in (a.FLEXION, a.ROTATION, a.ABDUCTION))
    for joint in (a.TRUNK, a.NECK)
)
_SOFTNESS, _NARROW = math.radians(6), math.radians(1.5)


@kernel
def limit_spines(postures: Rows) -> None:
    """Everybody's, cheaply: by differences of channels."""
    for person in range(len(postures)):
        angles = postures[person].angles
        for axis in range(3):
            pelvis, (low, high) = angles[p.PELVIS_PITCH + axis], _TRUNK[axis]
            chest = pelvis + soft_clamp(angles[p.CHEST_PITCH + axis] - pelvis, low, high, _SOFTNESS)
            low, high = _NECK[axis]
            angles[p.CHEST_PITCH + axis] = chest
            angles[p.HEAD_PITCH + axis] = chest + soft_clamp(angles[p.HEAD_PITCH + axis] - chest, low, high, _SOFTNESS)


@kernel
def hold_spines(postures: Rows, sizes: Rows, abilities: Rows, rotations: Floats) -> None:
    """A limited person's own ranges, exactly: by the rotations that the joints will have. The root must be placed."""
    for person in range(len(postures)):
        posture = postures[person]
        if posture.limited:
            bent = _hold_trunk(posture.angles, sizes[person], abilities[person])
            chest = mul(about_y(-posture.heading), mul(quat_at(rotations[person], hanim.ROOT), bent))
            neck = mul(inverse(chest), oriented(posture.angles, p.HEAD_PITCH))
            pitch, yaw, roll = _allowed(_turned(neck), abilities[person], a.NECK)
            orient(posture.angles, p.HEAD_PITCH, mul(chest, mul(about_y(yaw), mul(about_x(pitch), about_z(roll)))))


@kernel
def plan_trunk(angles: Floats, size: Row, abilities: Row) -> None:
    """Change a planned pose's chest as the backstop will."""
    _hold_trunk(angles, size, abilities)


@routine
def _hold_trunk(angles: Floats, size: Row, abilities: Row) -> Quat:
    """Five vertebrae do not add up to the channels' differences exactly, so the channels are corrected in turns."""
    bent, wanted = NO_TURN, (0.0, 0.0, 0.0)
    for attempt in range(7):
        _, bent = chest_on(size, angles, (0.0, 0.0, 0.0), NO_TURN)
        found = _turned(bent)
        if attempt == 0:
            wanted = _allowed(found, abilities, a.TRUNK)
        if attempt == 6 or abs(wanted[0] - found[0]) + abs(wanted[1] - found[1]) + abs(wanted[2] - found[2]) < 1e-5:
            break
        # A chest that is bent forward twists about an axis that is tipped by about half as much.
        sine, cosine = math.sin(0.6 * found[0]), math.cos(0.6 * found[0])
        yaw, roll = wanted[1] - found[1], wanted[2] - found[2]
        angles[p.CHEST_PITCH] += wanted[0] - found[0]
        angles[p.CHEST_YAW] += cosine * yaw - math.sin(0.4 * found[0]) * roll
        angles[p.CHEST_ROLL] += math.cos(0.4 * found[0]) * roll - sine * yaw
    return bent


@routine
def _turned(turn: Quat) -> Vec:
    """Pitch, yaw and roll, for a rotation that turns, then nods, then tilts."""
    forward, left, up = rotate(turn, (0.0, 0.0, 1.0)), rotate(turn, (1.0, 0.0, 0.0)), rotate(turn, (0.0, 1.0, 0.0))
    pitch = math.atan2(-forward[1], math.hypot(forward[0], forward[2]))
    return pitch, math.atan2(forward[0], forward[2]), math.atan2(left[1], up[1])


@routine
def _allowed(turned: Vec, abilities: Row, joint: int) -> Vec:
    low, high = ends(abilities, joint, a.FLEXION)
    pitch = within(turned[0], low, high, _NARROW)
    low, high = ends(abilities, joint, a.ABDUCTION)
    roll = within(turned[2], -high, -low, _NARROW)
    # The twist about the long axis differs from the yaw by this much. Both stay in range, where there is room.
    twist = -2.0 * math.atan(math.tan(pitch / 2) * math.tan(roll / 2))
    low, high = ends(abilities, joint, a.ROTATION)
    least, most = min(low + max(-twist, 0.0), high), max(high - max(twist, 0.0), low)
    return pitch, within(turned[1], least, most, _NARROW), roll
