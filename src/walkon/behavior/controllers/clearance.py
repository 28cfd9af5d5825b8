"""Keeps a forearm and hand out of the trunk, the head, the thighs, the other arm and the floor.

Points are seen from the arm's own shoulder, in the chest's frame, and mirrored for the right arm.
"""

import math

from walkon.arrays import Floats, Row, Rows
from walkon.geometry.easing import ease, soft_max
from walkon.geometry.rigid import (
    Quat,
    Vec,
    about_y,
    add,
    cross,
    dot,
    inverse,
    length,
    mul,
    put_quat,
    quat_at,
    rotate,
    scale,
    small_turn,
    sub,
    unit,
    vec_at,
)
from walkon.kernels import kernel, routine
from walkon.motion import posture as p
from walkon.motion.arms import DOWN, FIST, from_shoulder, gravity_on, hunched_shift, wrist_bend
from walkon.motion.reaching import arm_end, thigh_push, trunk_push
from walkon.motion.spine import TURN

_ELBOW, _UPPER_FOREARM, _LOWER_FOREARM, _WRIST, _INDEX_KNUCKLE, _INDEX_TIP, _LITTLE_KNUCKLE, _RING_TIP, _THUMB = range(
    9
)
_RADII = (0.8, 0.9, 0.7, 0.5, 0.33, 0.18, 0.3, 0.18, 0.2)  # of each, in elbows' radii
_BONES = ((_ELBOW, _WRIST), (_WRIST, _INDEX_KNUCKLE), (_WRIST, _LITTLE_KNUCKLE), (_INDEX_KNUCKLE, _INDEX_TIP))
# The skull and the jaw: centres and half axes from between the eyes, in the height from there to the crown.
_HEAD = (((0.0, 0.0, -0.57), (0.72, 1.04, 0.86)), ((0.0, -0.62, -0.32), (0.52, 0.5, 0.6)))
_ROUNDS = 2


@kernel
def keep_clear(postures: Rows, sizes: Rows, crowns: Floats) -> None:
    """`crowns` are the heights of everybody's heads above their eyes."""
    for person in range(len(postures)):
        pushed = False
        for turn in range(2 * _ROUNDS):
            if postures[person].guarded[turn % 2] > 0.0 and (pushed or turn < 2):
                pushed |= _clear(postures[person], sizes[person], turn % 2, crowns[person])


@routine
def _clear(posture: Row, size: Row, side: int, crown: float) -> bool:
    other, shoulder, channel, pushed = 1 - side, _shoulder(posture, size, side), p.ARM[side] + p.ELBOW, False
    for part in range(len(_RADII)):
        upper, radius = quat_at(posture.upper_arm, side), _RADII[part] * size.arm_radius
        reach = _point(posture, size, side, part)
        point = add(shoulder, reach)
        push = _off_floor(posture, size, side, point, radius)
        push = add(push, _off_body(posture, size, side, point, 0.75 * radius if part == _ELBOW else radius))
        if part > _UPPER_FOREARM:
            push = add(push, _off_head(posture, size, side, point, radius, crown))
            # Two arms that both give way each go half of it.
            push = add(push, scale(_off_arm(posture, size, other, point, radius), 1.0 - 0.4 * posture.guarded[other]))
        push = scale(push, posture.guarded[side] * (1.0 - posture.gripping[side] * (1.0 - posture.acting[side])))
        if dot(push, push) == 0.0:
            continue
        pushed = True
        if part <= _UPPER_FOREARM:
            # The elbow swivels out of the way, which leaves the wrist where it is.
            axis = unit(_point(posture, size, side, _WRIST))
            swivelling = cross(axis, reach)
            x, y, z = scale(axis, dot(push, swivelling) / (dot(swivelling, swivelling) + (0.45 * size.forearm) ** 2))
            put_quat(posture.upper_arm, side, mul(small_turn(x, y, z), upper))
            continue
        # The elbow changes the distance from the shoulder, and the shoulder does the rest.
        bending = cross(sub(reach, rotate(upper, (0.0, -size.upper_arm, 0.0))), rotate(upper, (1.0, 0.0, 0.0)))
        along = dot(bending, unit(reach))
        bend = dot(push, unit(reach)) * along / (along * along + (0.3 * size.forearm) ** 2)
        posture.angles[channel] += bend
        x, y, z = scale(cross(reach, sub(push, scale(bending, bend))), 1.0 / (dot(reach, reach) + 1e-3))
        put_quat(posture.upper_arm, side, mul(small_turn(x, y, z), upper))
    return pushed


@routine
def _shoulder(posture: Row, size: Row, side: int) -> Vec:
    along, free = (
        rotate(quat_at(posture.upper_arm, side), DOWN),
        1.0 - posture.girdle_locked[side] if posture.limited else 1.0,
    )
    return hunched_shift(size, along, posture.hunch[side, 0], posture.hunch[side, 1], free)


@routine
def _point(posture: Row, size: Row, side: int, part: int) -> Vec:
    """From where the shoulder is now."""
    angles, arm = posture.angles, p.ARM[side]
    point = (0.0, -min(part, _WRIST) / _WRIST * size.forearm, 0.0)
    if part > _WRIST:
        bent = wrist_bend(angles[arm + p.WRIST_FLEXION], angles[arm + p.WRIST_DEVIATION])
        point = add(point, rotate(mul(about_y(-angles[arm + p.PRONATION]), bent), _in_hand(posture, size, side, part)))
    return rotate(quat_at(posture.upper_arm, side), arm_end(size, angles[arm + p.ELBOW], point))


@routine
def _in_hand(posture: Row, size: Row, side: int, part: int) -> Vec:
    x, y, z = size.knuckle[0], size.knuckle[1], size.knuckle[2]
    if part == _THUMB:
        curl = posture.angles[p.ARM[side] + p.THUMB_CURL]
        across = curl + 0.6 * (posture.fingers[side, p.THUMB_OPPOSED] - posture.fingers[side, p.THUMB_OUT])
        return -abs(y) * (0.15 + 0.35 * max(across, 0.0)), 0.95 * y, (3.0 - 3.0 * across) * z
    index = part <= _INDEX_TIP
    point = (x, y, z) if index else (x, 0.9 * y, -1.3 * z if part == _LITTLE_KNUCKLE else -0.6 * z)
    if part in (_INDEX_TIP, _RING_TIP):
        curl = posture.angles[p.ARM[side] + (p.INDEX_CURL if index else p.FINGER_CURL)]
        bent = FIST[0] * (1.0 - curl) * posture.fingers[side, p.KNUCKLES]
        for link in range(3):
            bent += FIST[link] * curl
            point = add(
                point, scale((-math.sin(bent), -math.cos(bent), 0.0), size.finger[link] * (1.0 if index else 1.2))
            )
    return point


@routine
def _off_floor(posture: Row, size: Row, side: int, point: Vec, radius: float) -> Vec:
    down = gravity_on(posture, side)
    floor = from_shoulder((posture.x, posture.ground, posture.z), posture, size, side)
    return scale(down, -soft_max(dot(sub(point, floor), down) + 1.3 * radius, 0.0, 0.5 * radius))


@routine
def _off_body(posture: Row, size: Row, side: int, point: Vec, radius: float) -> Vec:
    arm_length = size.upper_arm + size.forearm
    push = scale(trunk_push(size, point, 0.8 * radius), 1.0 - ease(point[1] / arm_length, -0.16, 0.08))
    push = _given_up(push, size.trunk[5, 1])
    for leg in range(2):
        hip = from_shoulder(vec_at(posture.hips, leg), posture, size, side)
        thigh = sub(from_shoulder(vec_at(posture.knees, leg), posture, size, side), hip)
        # There is more of a thigh in front of its bone than behind.
        hip = add(hip, scale(unit(cross(thigh, (1.0, 0.0, 0.0))), max(size.trunk[0, 2] - size.thigh_radius, 0.0)))
        tapered = size.thigh_radius * (1.05 - 0.4 * ease(dot(sub(point, hip), thigh) / dot(thigh, thigh), 0.3, 1.1))
        push = add(push, _off_bone(sub(point, hip), thigh, tapered + radius))
    return push


@routine
def _off_head(posture: Row, size: Row, side: int, point: Vec, radius: float, crown: float) -> Vec:
    eyes = from_shoulder((posture.eyes[0], posture.eyes[1], posture.eyes[2]), posture, size, side)
    head = _mirrored(mul(inverse(quat_at(posture.chest, TURN)), quat_at(posture.head, TURN)), side)
    seen, push = rotate(inverse(head), sub(point, eyes)), (0.0, 0.0, 0.0)
    for centre, axes in _HEAD:
        x, y, z = away = sub(seen, scale(centre, crown))
        inside = length(
            (x / (axes[0] * crown + radius), y / (axes[1] * crown + radius), z / (axes[2] * crown + radius))
        )
        push = add(push, scale(away, (soft_max(inside, 1.0, 0.08) - inside) / max(inside, 0.3)))
    return rotate(head, push)


@routine
def _mirrored(turn: Quat, side: int) -> Quat:
    return turn[0], (1.0 - 2.0 * side) * turn[1], (1.0 - 2.0 * side) * turn[2], turn[3]


@routine
def _off_arm(posture: Row, size: Row, other: int, point: Vec, radius: float) -> Vec:
    seen = sub((-2.0 * size.shoulder[0] - point[0], point[1], point[2]), _shoulder(posture, size, other))
    push = (0.0, 0.0, 0.0)
    if length(sub(seen, _point(posture, size, other, _WRIST))) > 1.5 * size.forearm:
        return push
    for first, last in _BONES:
        start = _point(posture, size, other, first)
        bone, thick = sub(_point(posture, size, other, last), start), 0.5 * (_RADII[first] + _RADII[last])
        push = add(push, _off_bone(sub(add(seen, push), start), bone, radius + thick * size.arm_radius))
    return -push[0], push[1], push[2]


@routine
def _off_bone(point: Vec, bone: Vec, room: float) -> Vec:
    return _given_up(thigh_push(point, bone, room), room)


@routine
def _given_up(push: Vec, depth: float) -> Vec:
    """At the very middle of a part, so deep, there is no one way out, and the push would flip."""
    return scale(push, 1.0 - ease(length(push), 0.45 * depth, depth))
