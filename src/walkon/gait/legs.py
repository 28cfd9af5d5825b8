"""Set the pelvis on its supports and solve the legs. Nothing may move the pelvis afterwards."""

import math

from walkon.arrays import Floats, Row, Rows
from walkon.body import hanim
from walkon.gait import cycles as c
from walkon.gait.foot import ground_tilt, lay_on_ground, roll, toe_bend
from walkon.geometry.easing import clamp, ease, mix, soft_max, soft_min
from walkon.geometry.rigid import Quat, Vec, about_x, about_y, add, inverse, length, mul, put_quat, put_vec, rotate, sub
from walkon.kernels import kernel, routine
from walkon.motion import posture as p
from walkon.motion.limbs import aim_limb, limb_bend, limb_length
from walkon.motion.spine import oriented

_STRAIGHTEST, _STRAIGHTEST_RUNNING = math.radians(2.0), math.radians(9.0)
_MOST_PUSH_OFF, _MOST_POINTED = math.radians(35), math.radians(20)


@kernel
def pose_legs(walkers: Rows, feet: Rows, sizes: Rows, postures: Rows, roots: Floats, rotations: Floats) -> None:
    for person in range(len(walkers)):
        size, posture, pose = sizes[person], postures[person], rotations[person]
        above, pelvis = _pelvis(posture)
        across = rotate(pelvis, (size.hip, 0.0, 0.0))
        root = (above[0], _settle(walkers[person], feet[person], size, posture, above, across), above[2])
        put_vec(roots, person, root)
        put_quat(pose, hanim.ROOT, pelvis)
        _solve_leg(feet[person, 0], size, 0, add(root, across), pelvis, posture, pose)
        _solve_leg(feet[person, 1], size, 1, sub(root, across), pelvis, posture, pose)


@routine
def pelvis_heights(size: Row, posture: Row, feet: Rows) -> tuple[float, float]:
    """The height at which each leg would hold the pelvis, with its knee as the cycle has it."""
    above, pelvis = _pelvis(posture)
    across = rotate(pelvis, (size.hip, 0.0, 0.0))
    return (
        held_at(feet[0], size, add(above, across), feet[0].channels[c.KNEE]),
        held_at(feet[1], size, sub(above, across), feet[1].channels[c.KNEE]),
    )


@routine
def hips_of(size: Row, posture: Row) -> tuple[Vec, Vec]:
    """Where the joints would be with the pelvis at y = 0."""
    above, pelvis = _pelvis(posture)
    across = rotate(pelvis, (size.hip, 0.0, 0.0))
    return add(above, across), sub(above, across)


@routine
def _pelvis(posture: Row) -> tuple[Vec, Quat]:
    """The point on the floor below the pelvis, and the pelvis's rotation in the world."""
    angles, facing = posture.angles, about_y(posture.heading)
    above = add((posture.x, 0.0, posture.z), rotate(facing, (angles[p.SIDE], 0.0, angles[p.FORE])))
    return above, mul(facing, oriented(angles, p.PELVIS_PITCH))


@routine
def held_at(foot: Row, size: Row, hip: Vec, knee: float) -> float:
    """`hip` is where the joint would be with the pelvis on the floor."""
    reach = limb_length(size.thigh, size.shank, knee)
    level = (foot.ankle[0] - hip[0]) ** 2 + (foot.ankle[2] - hip[2]) ** 2
    return float(foot.ankle[1] + math.sqrt(max(reach * reach - level, 0.3 * reach * reach)) - hip[1])


@routine
def push_off(walker: Row, feet: Rows, size: Row, posture: Row) -> tuple[float, float]:
    """The pitch that the rear foot adds to its cycle's in this posture, and by how much its leg is still too short."""
    hips, rear = hips_of(size, posture), 1 - walker.support
    height = wanted_height(walker, feet, size, posture, hips)
    pitch = _raise_heel(walker, feet[rear], size, hips[rear], height, 1.0 - walker.unevenness)
    return pitch, height - held_at(feet[rear], size, hips[rear], 0.85 * feet[rear].channels[c.KNEE])


@routine
def _settle(walker: Row, feet: Rows, size: Row, posture: Row, above: Vec, across: Vec) -> float:
    """The pelvis's height. The rear heel rises to allow it, and only if that is not enough does the pelvis sink."""
    hips = (add(above, across), sub(above, across))
    height, rear = wanted_height(walker, feet, size, posture, hips), 1 - walker.support
    if posture.step < feet[rear].lift_off:
        easing = ease(posture.step / feet[rear].lift_off, 0.0, 0.5) * (1.0 - walker.unevenness)
        _raise_heel(walker, feet[rear], size, hips[rear], height, easing)
    straightest = mix(_STRAIGHTEST, _STRAIGHTEST_RUNNING, mix(walker.running[0], walker.running[1], posture.step))
    for side in range(2):
        swing = feet[side].swing
        slack = 3.0 * size.leg * (swing * (1.0 - swing)) ** 2
        least = max(straightest, min(0.6 * feet[side].channels[c.KNEE], _STRAIGHTEST_RUNNING))
        height = soft_min(height, held_at(feet[side], size, hips[side], least) + slack, 0.001 * size.leg)
    return height


@routine
def wanted_height(walker: Row, feet: Rows, size: Row, posture: Row, hips: tuple[Vec, Vec]) -> float:
    """The supporting knee sets the height, because the other way round a millimetre's error would snap it."""
    support, other = walker.support, 1 - walker.support
    height = held_at(feet[support], size, hips[support], feet[support].channels[c.KNEE])
    if posture.still > 0.0:
        other_height = held_at(feet[other], size, hips[other], feet[other].channels[c.KNEE])
        height = mix(height, soft_min(height, other_height, 0.002 * size.leg), posture.still)
    height -= max(-walker.sag[0], 0.0) * (1.0 - ease(posture.step, 0.0, 0.6))
    height -= max(walker.sag[1], 0.0) * ease(posture.step, 0.35, 1.0)
    # A runner is in the air for much of the time, and their knees are bent enough to take an error.
    running = mix(walker.running[0], walker.running[1], ease(posture.step, 0.0, 0.8))
    height -= walker.dip
    if posture.crouch > 0.0:
        height = min(height, posture.ground + size.leg - posture.crouch)
    return mix(height, posture.angles[p.HEIGHT] + posture.ground, running)


@routine
def _raise_heel(walker: Row, foot: Row, size: Row, hip: Vec, height: float, easing: float) -> float:
    """Roll a planted foot toward the pitch at which its knee has the cycle's angle, and return the change.

    `easing` is how far the heel may also stay lower than the cycle has it.
    """
    tabled = foot.channels[c.PITCH]
    # A foot that is ahead of its hip, as in a step backward, gains no reach on its toes.
    ahead = (foot.anchor[0] - hip[0]) * math.sin(foot.yaw) + (foot.anchor[1] - hip[2]) * math.cos(foot.yaw)
    lowest = tabled - _MOST_PUSH_OFF * (1.0 - ease(ahead, 0.02 * size.leg, 0.14 * size.leg))
    # Nor does an ankle point beyond its range: the knee straightens instead. A climb needs all the reach.
    knee = mix(1.0, 0.94, easing) * foot.channels[c.KNEE]
    shank = math.atan2(-ahead - 0.3 * size.ball, height - foot.ankle[1]) + 0.4 * knee
    lowest = max(lowest, min(tabled, -shank - _MOST_POINTED - _MOST_PUSH_OFF * max(walker.uneven[0], walker.uneven[1])))
    highest = tabled - 0.3 * min(tabled, 0.0) * easing
    for _ in range(3):
        lacking = height - held_at(foot, size, hip, knee)
        # A heel that rises by the ball lifts the ankle by about this much a radian.
        _pitch_to(foot, size, clamp(foot.channels[c.PITCH] - lacking / (1.2 * size.ball), lowest, highest))
    return float(foot.channels[c.PITCH] - tabled)


@routine
def _pitch_to(foot: Row, size: Row, pitch: float) -> None:
    forward, up, _ = roll(size, pitch, 0.0)
    foot.channels[c.PITCH], foot.ankle[1] = pitch, up
    foot.ankle[0] = foot.anchor[0] + forward * math.sin(foot.yaw)
    foot.ankle[2] = foot.anchor[1] + forward * math.cos(foot.yaw)
    lay_on_ground(foot, forward, up)


@routine
def _solve_leg(foot: Row, size: Row, side: int, hip: Vec, pelvis: Quat, posture: Row, pose: Floats) -> None:
    toward = sub((foot.ankle[0], foot.ankle[1], foot.ankle[2]), hip)
    knee = limb_bend(size.thigh, size.shank, length(toward))
    if foot.swing > 0.0:
        # A swinging foot gives way before its knee locks.
        least = 0.78 * foot.channels[c.KNEE] * ease(foot.swing, 0.0, 0.2) * ease(1.0 - foot.swing, 0.0, 0.05)
        knee = soft_max(knee, least, 0.27 * least)
    knee_yaw = mix(foot.yaw, posture.heading, 0.3)
    thigh = aim_limb(size.thigh, size.shank, knee, toward, (math.cos(knee_yaw), 0.0, -math.sin(knee_yaw)))
    put_vec(posture.hips, side, hip)
    put_vec(posture.knees, side, add(hip, rotate(thigh, (0.0, -size.thigh, 0.0))))
    hinge, pitch = about_x(knee), foot.channels[c.PITCH]
    put_quat(pose, hanim.HIP[side], mul(inverse(pelvis), thigh))
    put_quat(pose, hanim.KNEE[side], hinge)
    sole = mul(about_y(foot.yaw), about_x(-pitch))
    if foot.ground[1] or foot.ground[2]:
        sole = mul(ground_tilt(foot), sole)
    put_quat(pose, hanim.ANKLE[side], mul(inverse(mul(thigh, hinge)), sole))
    put_quat(pose, hanim.TOE[side], about_x(-toe_bend(pitch, foot.swing)))
