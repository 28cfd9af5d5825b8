"""Set the pelvis on its supports and solve the legs. Nothing may move the pelvis afterwards."""

import math

from walkon.arrays import Floats, Row, Rows
from walkon.body import hanim
from walkon.gait import cycles as c
from walkon.gait.foot import toe_bend
from walkon.geometry.easing import ease, mix, soft_max, soft_min
from walkon.geometry.rigid import Quat, Vec, about_x, about_y, add, inverse, length, mul, put_quat, put_vec, rotate, sub
from walkon.kernels import kernel, routine
from walkon.motion import posture as p
from walkon.motion.limbs import aim_limb, limb_bend, limb_length
from walkon.motion.spine import oriented

_STRAIGHTEST = math.radians(2.0)


@kernel
def pose_legs(walkers: Rows, feet: Rows, sizes: Rows, postures: Rows, roots: Floats, rotations: Floats) -> None:
    for person in range(len(walkers)):
        size, posture, pose = sizes[person], postures[person], rotations[person]
        above, pelvis = _pelvis(posture)
        across = rotate(pelvis, (size.hip, 0.0, 0.0))
        root = (above[0], _height(walkers[person], feet[person], size, posture, above, across), above[2])
        put_vec(roots, person, root)
        put_quat(pose, hanim.ROOT, pelvis)
        _solve_leg(feet[person, 0], size, 0, add(root, across), pelvis, posture.heading, pose)
        _solve_leg(feet[person, 1], size, 1, sub(root, across), pelvis, posture.heading, pose)


@routine
def pelvis_heights(size: Row, posture: Row, feet: Rows) -> tuple[float, float]:
    """The height at which each leg would hold the pelvis, with its knee as the cycle has it."""
    above, pelvis = _pelvis(posture)
    across = rotate(pelvis, (size.hip, 0.0, 0.0))
    return (
        _held_at(feet[0], size, add(above, across), feet[0].channels[c.KNEE]),
        _held_at(feet[1], size, sub(above, across), feet[1].channels[c.KNEE]),
    )


@routine
def _pelvis(posture: Row) -> tuple[Vec, Quat]:
    """The point on the floor below the pelvis, and the pelvis's rotation in the world."""
    angles, facing = posture.angles, about_y(posture.heading)
    above = add((posture.x, 0.0, posture.z), rotate(facing, (angles[p.SIDE], 0.0, angles[p.FORE])))
    return above, mul(facing, oriented(angles, p.PELVIS_PITCH))


@routine
def _held_at(foot: Row, size: Row, hip: Vec, knee: float) -> float:
    """`hip` is where the joint would be with the pelvis on the floor."""
    reach = limb_length(size.thigh, size.shank, knee)
    level = (foot.ankle[0] - hip[0]) ** 2 + (foot.ankle[2] - hip[2]) ** 2
    return float(foot.ankle[1] + math.sqrt(max(reach * reach - level, 0.3 * reach * reach)) - hip[1])


@routine
def _height(walker: Row, feet: Rows, size: Row, posture: Row, above: Vec, across: Vec) -> float:
    """The supporting knee sets the height, because the other way round a millimetre's error would snap it."""
    hips = (add(above, across), sub(above, across))
    support, other = walker.support, 1 - walker.support
    height = _held_at(feet[support], size, hips[support], feet[support].channels[c.KNEE])
    if posture.still > 0.0:
        other_height = _held_at(feet[other], size, hips[other], feet[other].channels[c.KNEE])
        height = mix(height, soft_min(height, other_height, 0.002 * size.leg), posture.still)
    height -= max(-walker.sag[0], 0.0) * (1.0 - ease(posture.step, 0.0, 0.6))
    height -= max(walker.sag[1], 0.0) * ease(posture.step, 0.35, 1.0)
    # A runner is in the air for much of the time, and their knees are bent enough to take an error.
    height = mix(
        height, posture.angles[p.HEIGHT], mix(walker.running[0], walker.running[1], ease(posture.step, 0.0, 0.8))
    )
    for side in range(2):
        swing = feet[side].swing
        slack = 3.0 * size.leg * (swing * (1.0 - swing)) ** 2
        height = soft_min(height, _held_at(feet[side], size, hips[side], _STRAIGHTEST) + slack, 0.001 * size.leg)
    return height


@routine
def _solve_leg(foot: Row, size: Row, side: int, hip: Vec, pelvis: Quat, heading: float, pose: Floats) -> None:
    toward = sub((foot.ankle[0], foot.ankle[1], foot.ankle[2]), hip)
    knee = limb_bend(size.thigh, size.shank, length(toward))
    if foot.swing > 0.0:
        # A swinging foot gives way before its knee locks.
        least = 0.7 * foot.channels[c.KNEE] * ease(foot.swing, 0.0, 0.3) * ease(1.0 - foot.swing, 0.0, 0.05)
        knee = soft_max(knee, least, 0.4 * least)
    knee_yaw = mix(foot.yaw, heading, 0.3)
    thigh = aim_limb(size.thigh, size.shank, knee, toward, (math.cos(knee_yaw), 0.0, -math.sin(knee_yaw)))
    hinge, pitch = about_x(knee), foot.channels[c.PITCH]
    put_quat(pose, hanim.HIP[side], mul(inverse(pelvis), thigh))
    put_quat(pose, hanim.KNEE[side], hinge)
    put_quat(pose, hanim.ANKLE[side], mul(inverse(mul(thigh, hinge)), mul(about_y(foot.yaw), about_x(-pitch))))
    put_quat(pose, hanim.TOE[side], about_x(-toe_bend(pitch, foot.swing)))
