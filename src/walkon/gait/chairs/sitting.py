"""Put people in their chairs: the trunk before gaze and gestures act on it, and then the pelvis and legs."""

import math

from walkon.arrays import Floats, Row, Rows
from walkon.body import abilities as a
from walkon.body import hanim
from walkon.gait.chairs.chair import HEIGHT, PITCH, ROLL, lowering, settled, stand_off, tick_share
from walkon.gait.chairs.chassis import along_path, frame_at, place_at, wheel_angle
from walkon.gait.chairs.seating import lean_at, leg_frames, trunk_angles, within
from walkon.gait.chairs.strokes import hand_angle, hold_at
from walkon.gait.hips import hip_allows
from walkon.geometry.easing import clamp, ease, glide, mix, wrap
from walkon.geometry.rigid import (
    NO_TURN,
    Quat,
    Vec,
    about_x,
    add,
    between,
    blend,
    inverse,
    length,
    mul,
    put_quat,
    put_vec,
    quat_at,
    rotate,
    scale,
    sub,
    unit,
    vec_at,
)
from walkon.kernels import kernel, routine
from walkon.motion import posture as p
from walkon.motion.limbs import aim_limb, limb_bend, limb_length

_BOW = math.radians(42)  # of the chest, halfway to the seat
_OWN_SWAY = 0.04  # radians of the standing pose's breath and sway that show in a chair


@kernel
def seat_trunks(chairs: Rows, sizes: Rows, abilities: Rows, postures: Rows, now: float) -> None:
    for row in range(len(chairs)):
        chair = chairs[row]
        stage = settled(chair, now)
        if stage > 0.0:
            _seat_trunk(chair, sizes[chair.person], abilities[chair.person], postures[chair.person], stage, now)


@routine
def _seat_trunk(chair: Row, size: Row, abilities: Row, posture: Row, stage: float, now: float) -> None:
    share, low, angles = tick_share(chair, now), lowering(stage), posture.angles
    x, z, heading = place_at(chair, share)
    ahead = (1.0 - low) * stand_off(chair, size)
    posture.x, posture.z = x + ahead * math.sin(heading), z + ahead * math.cos(heading)
    posture.heading = heading + (1.0 - low) * wrap(posture.heading - heading)
    posture.ground = mix(posture.ground, along_path(chair, HEIGHT, share), low)
    posture.seated = posture.resting = low
    posture.lowered = low * (size.leg - chair.build.hip[1])

    _, pelvis, chest, lean = trunk_angles(abilities)
    pitch, roll = along_path(chair, PITCH, share), along_path(chair, ROLL, share)
    leaning = twist = 0.0
    if chair.build.powered:
        for side in range(2):
            posture.gripping[side] = low * chair.joystick[1, side] * chair.handed[1]
    else:
        hold = ease(hold_at(chair, share, now), 0.0, 1.0)
        left = hand_angle(chair, 0, share, wheel_angle(chair, 0, share))
        right = hand_angle(chair, 1, share, wheel_angle(chair, 1, share))
        # The shoulders follow the hands: forward in a push, and round when one goes forward and the other back.
        leaning = hold * lean * min(lean_at(max(left, right)) - 2.5 * min(pitch, 0.0), 1.25)
        twist = hold * within(0.1 * (right - left), abilities, a.TRUNK, a.ROTATION)
        posture.gripping[0] = posture.gripping[1] = hold
    bow = _BOW * math.sin(math.pi * ease(stage, 0.0, 0.86)) ** 2
    glance = 0.9 * mix(chair.speeds[0, 1], chair.speeds[1, 1], share)
    seated = (pelvis + pitch, 0.0, roll, chest + pitch + leaning, twist, roll)
    for axis in range(6):
        channel = p.PELVIS_PITCH + axis
        own = _OWN_SWAY * math.tanh(angles[channel] / _OWN_SWAY) if axis >= 3 else 0.0
        angles[channel] = mix(angles[channel], seated[axis] + 0.6 * own, low)
    angles[p.CHEST_PITCH] += bow
    angles[p.HEAD_PITCH] += 0.4 * bow + low * (0.3 * (leaning + chest) + 0.5 * pitch)
    angles[p.HEAD_YAW] += glance
    posture.look[0] += 1.3 * glance
    # Gaze and gestures turn the pelvis of someone who stands still, which a seat does not allow.
    posture.still *= 1.0 - low


@kernel
def seat_legs(
    chairs: Rows, sizes: Rows, abilities: Rows, postures: Rows, now: float, roots: Floats, rotations: Floats
) -> None:
    """On the way down and up, the feet stay where the stepper has them until the body is on the cushion."""
    for row in range(len(chairs)):
        chair = chairs[row]
        person, stage = chair.person, settled(chair, now)
        if stage == 0.0:
            continue
        size, able, posture, pose = sizes[person], abilities[person], postures[person], rotations[person]
        share = tick_share(chair, now)
        origin, turn = frame_at(chair, share)
        low, pitch = lowering(stage), trunk_angles(able)[1]
        seat = add(origin, rotate(turn, (0.0, chair.build.hip[1], chair.build.hip[2])))
        stood, stood_turn = vec_at(roots, person), quat_at(pose, hanim.ROOT)
        root, pelvis = seat, mul(turn, about_x(pitch))
        if stage < 1.0:
            root, pelvis = between(stood, root, low), blend(stood_turn, pelvis, low * low)
        # The stepper, whose feet the chair has left behind, may have turned the pelvis to reach them.
        for axis, angle in enumerate((pitch + along_path(chair, PITCH, share), 0.0, along_path(chair, ROLL, share))):
            posture.angles[p.PELVIS_PITCH + axis] = mix(posture.angles[p.PELVIS_PITCH + axis], angle, low * low)
        for side in range(2):
            ankle, thigh, _, foot = leg_frames(size, able, side, pitch)
            ankle, thigh, foot = add(seat, rotate(turn, ankle)), mul(turn, thigh), mul(turn, foot)
            hip = add(root, rotate(pelvis, ((1.0 - 2.0 * side) * size.hip, 0.0, 0.0)))
            lifted = glide(stage, 0.62 + 0.08 * side, 0.92 + 0.08 * side)
            if stage < 1.0:
                planted, standing, sole = _standing_leg(size, side, stood, stood_turn, pose)
                ankle = add(between(planted, ankle, lifted), (0.0, 0.1 * lifted * (1.0 - lifted), 0.0))
                thigh, foot = blend(standing, thigh, low), blend(sole, foot, lifted)
            _solve_leg(size, able, side, hip, pelvis, ankle, thigh, foot, posture, pose)
            put_quat(pose, hanim.TOE[side], blend(quat_at(pose, hanim.TOE[side]), NO_TURN, lifted))
        put_vec(roots, person, root)
        put_quat(pose, hanim.ROOT, pelvis)
        if not chair.build.powered:
            _square_shoulders(posture)


@routine
def _square_shoulders(posture: Row) -> None:
    """Hands on the rims hold the chest, so a gaze is left to the neck and eyes."""
    for axis in range(2):
        undone = 0.8 * posture.gripping[0] * posture.gaze_turn[axis]
        posture.angles[p.CHEST_PITCH + axis] -= undone
        posture.angles[p.HEAD_PITCH + axis] -= undone


@routine
def _standing_leg(size: Row, side: int, root: Vec, pelvis: Quat, pose: Floats) -> tuple[Vec, Quat, Quat]:
    """The ankle, and the rotations of the thigh and the foot, in the world."""
    thigh = mul(pelvis, quat_at(pose, hanim.HIP[side]))
    shank = mul(thigh, quat_at(pose, hanim.KNEE[side]))
    hip = add(root, rotate(pelvis, ((1.0 - 2.0 * side) * size.hip, 0.0, 0.0)))
    ankle = add(hip, add(rotate(thigh, (0.0, -size.thigh, 0.0)), rotate(shank, (0.0, -size.shank, 0.0))))
    return ankle, thigh, mul(shank, quat_at(pose, hanim.ANKLE[side]))


@routine
def _solve_leg(
    size: Row,
    abilities: Row,
    side: int,
    hip: Vec,
    pelvis: Quat,
    ankle: Vec,
    like: Quat,
    foot: Quat,
    posture: Row,
    pose: Floats,
) -> None:
    """The knee's axis lies as near as it can to that of the thigh `like`. A stiff knee sends its foot out ahead."""
    toward = sub(ankle, hip)
    knee = within(limb_bend(size.thigh, size.shank, length(toward)), abilities, a.KNEE[side], a.FLEXION)
    reach = limb_length(size.thigh, size.shank, knee)
    if reach > length(toward) + 1e-6:
        ahead = (math.sin(posture.heading), 0.0, math.cos(posture.heading))
        out = toward[0] * ahead[0] + toward[2] * ahead[2]
        spare = math.sqrt(out * out + reach * reach - length(toward) ** 2) - abs(out)
        toward = add(toward, scale(ahead, spare))
    thigh = aim_limb(size.thigh, size.shank, knee, unit(toward), rotate(like, (1.0, 0.0, 0.0)))
    at_hip = hip_allows(mul(inverse(pelvis), thigh), abilities, side)
    thigh = mul(pelvis, at_hip)
    put_vec(posture.hips, side, hip)
    put_vec(posture.knees, side, add(hip, rotate(thigh, (0.0, -size.thigh, 0.0))))
    put_quat(pose, hanim.HIP[side], at_hip)
    put_quat(pose, hanim.KNEE[side], about_x(knee))
    at_ankle = mul(inverse(mul(thigh, about_x(knee))), foot)
    put_quat(pose, hanim.ANKLE[side], _flexed_within(at_ankle, abilities, a.ANKLE[side]))


@routine
def _flexed_within(local: Quat, abilities: Row, joint: int) -> Quat:
    bone = rotate(local, (0.0, -1.0, 0.0))
    flexion, ends = math.atan2(bone[2], -bone[1]), abilities.ranges[joint, a.FLEXION]
    return mul(about_x(flexion - clamp(flexion, ends[0], ends[1])), local)
