"""Swinging through a pair of crutches on one leg.

The stepper still takes two steps a stride. The crutches take the raised leg's: they land when it would, and bear the
body while the good foot swings. So the good foot keeps the stepper's footprints, and the raised leg is only redrawn.
"""

import math

from walkon.arrays import Floats, Row, Rows
from walkon.body import abilities as a
from walkon.body import hanim
from walkon.gait.cycles import stride_at
from walkon.gait.held.leaning import shoulder_at
from walkon.gait.hips import hip_allows
from walkon.geometry.easing import clamp, ease, mix, ramp, soft_clamp, soft_max
from walkon.geometry.rigid import (
    NO_TURN,
    about_x,
    add,
    blend,
    inverse,
    length,
    mul,
    put_quat,
    put_vec,
    quat_at,
    rotate,
    small_turn,
    sub,
    vec_at,
)
from walkon.kernels import routine
from walkon.motion import posture as p
from walkon.motion.limbs import aim_limb, limb_bend

_KNEE, _HIP = math.radians(80), math.radians(26)
_MOST_PRESS_UP, _CLEARANCE = 0.06, 0.09  # leg lengths


@routine
def swing_trunk(holding: Row, walker: Row, cycles: Rows, size: Row, posture: Row, weight: float) -> None:
    """The trunk tips forward on to the crutches, and the pelvis swings through beneath the shoulders."""
    angles, good = posture.angles, 2.0 * holding.raised_leg - 1.0
    for channel in (p.PELVIS_YAW, p.PELVIS_ROLL, p.CHEST_YAW, p.CHEST_ROLL):
        angles[channel] *= 1.0 - 0.8 * weight
    angles[p.SIDE] = mix(angles[p.SIDE], good * mix(0.035, 0.07, posture.still) * size.leg, 0.85 * weight)
    pitch = weight * _vigour(walker, cycles, posture) * (0.08 + 0.15 * _forwardness(holding, walker, posture))
    angles[p.CHEST_PITCH] += pitch
    angles[p.PELVIS_PITCH] += 0.7 * pitch
    angles[p.HEAD_PITCH] += 0.3 * pitch


@routine
def press_up(holding: Row, spans: tuple[float, float], feet: Rows, size: Row, posture: Row, weight: float) -> float:
    """While the good foot is in the air the arms straighten and lift the whole body, by the height returned."""
    swing, slack = feet[1 - holding.raised_leg].swing, 0.0
    for hand in range(2):
        slack += 0.5 * (spans[hand] - length(sub(shoulder_at(posture, size, hand), vec_at(holding.anchors, hand))))
    lift = soft_clamp(slack - 0.012 * size.leg, 0.0, _MOST_PRESS_UP * size.leg, 0.01 * size.leg)
    lift *= weight * ease(swing, 0.0, 0.4) * ease(1.0 - swing, 0.0, 0.4)
    for side in range(2):
        posture.hips[side, 1] += lift
        posture.knees[side, 1] += lift
    return lift


@routine
def raise_leg(
    holding: Row, walker: Row, cycles: Rows, size: Row, abilities: Row, posture: Row, weight: float, pose: Floats
) -> None:
    """The knee is held bent. If it does not bend, the leg is held out in front."""
    side = holding.raised_leg
    # The foot goes straight up off the floor before the leg folds.
    _lift_foot(size, abilities, side, _CLEARANCE * size.leg * ease(weight, 0.0, 0.5) * (1.0 - posture.seated), pose)
    weight = ease(weight, 0.25, 1.0)
    knee = _allowed(_KNEE, abilities, a.KNEE[side])
    swung = -0.12 * _vigour(walker, cycles, posture) * _forwardness(holding, walker, posture)
    slope = min(_HIP + 0.6 * max(_KNEE - knee, 0.0), 0.75) + swung * (knee / _KNEE) ** 2
    room = posture.hips[side, 1] - posture.ground - _CLEARANCE * size.leg
    for _ in range(4):
        # From a low hip, as in a crouch, the leg folds further to keep the toes up.
        shank = knee - slope
        toes = size.ankle * math.cos(shank) + soft_max(size.tip * math.sin(shank), -size.heel * math.sin(shank), 0.02)
        depth = size.thigh * math.cos(slope) + size.shank * math.cos(shank) + toes
        lacking = soft_max(depth - room, 0.0, 0.03 * size.leg) / size.leg
        slope, knee = slope + 1.2 * lacking, _allowed(knee + 2.8 * lacking, abilities, a.KNEE[side])
    hip = slope + posture.angles[p.PELVIS_PITCH]
    thigh = mul(about_x(-hip), small_turn(0.0, 0.0, 0.03 - 0.06 * side))
    # The knee leads, so that the foot lifts before it moves.
    early, weight = 1.0 - (1.0 - weight) ** 2, weight * (1.0 - posture.seated)
    early *= 1.0 - posture.seated
    everted = abilities.ranges[a.ANKLE[side], a.ABDUCTION]
    foot = about_x(-_allowed(-0.05, abilities, a.ANKLE[side]))
    foot = mul(foot, small_turn(0.0, 0.0, (1.0 - 2.0 * side) * clamp(0.0, everted[0], everted[1])))
    for link, turn in enumerate((thigh, about_x(knee), foot, NO_TURN)):
        joint = hanim.HIP[side] + link
        put_quat(pose, joint, blend(quat_at(pose, joint), turn, weight if link == 2 else early))
    put_quat(pose, hanim.HIP[side], hip_allows(quat_at(pose, hanim.HIP[side]), abilities, side))
    down = rotate(mul(quat_at(pose, hanim.ROOT), quat_at(pose, hanim.HIP[side])), (0.0, -size.thigh, 0.0))
    put_vec(posture.knees, side, add(vec_at(posture.hips, side), down))


@routine
def _lift_foot(size: Row, abilities: Row, side: int, height: float, pose: Floats) -> None:
    pelvis = quat_at(pose, hanim.ROOT)
    thigh = mul(pelvis, quat_at(pose, hanim.HIP[side]))
    shank = mul(thigh, quat_at(pose, hanim.KNEE[side]))
    foot = mul(shank, quat_at(pose, hanim.ANKLE[side]))
    toward = add(
        add(rotate(thigh, (0.0, -size.thigh, 0.0)), rotate(shank, (0.0, -size.shank, 0.0))), (0.0, height, 0.0)
    )
    knee = _allowed(limb_bend(size.thigh, size.shank, length(toward)), abilities, a.KNEE[side])
    thigh = aim_limb(size.thigh, size.shank, knee, toward, rotate(thigh, (1.0, 0.0, 0.0)))
    put_quat(pose, hanim.HIP[side], mul(inverse(pelvis), thigh))
    put_quat(pose, hanim.KNEE[side], about_x(knee))
    put_quat(pose, hanim.ANKLE[side], mul(inverse(mul(thigh, about_x(knee))), foot))


@routine
def _allowed(flexion: float, abilities: Row, joint: int) -> float:
    return clamp(flexion, abilities.ranges[joint, a.FLEXION, 0], abilities.ranges[joint, a.FLEXION, 1])


@routine
def _vigour(walker: Row, cycles: Rows, posture: Row) -> float:
    stride = mix(stride_at(cycles, walker.cycle[0]), stride_at(cycles, walker.cycle[1]), ease(posture.step, 0.0, 1.0))
    return float(ramp(stride, 0.0, 1.2) * (1.0 - posture.still))


@routine
def _forwardness(holding: Row, walker: Row, posture: Row) -> float:
    """1 just after the crutches land, and -1 just after the foot does."""
    on_crutches = 1.0 if walker.support == holding.raised_leg else -1.0
    return on_crutches * math.cos(math.pi * (posture.step - 0.1))
