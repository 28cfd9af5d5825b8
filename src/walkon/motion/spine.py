"""Bend the spine and neck to the chest and head orientations of a posture."""

import math

from walkon.arrays import Floats, Row, Rows
from walkon.body import hanim
from walkon.geometry.easing import wrap
from walkon.geometry.rigid import (
    NO_TURN,
    Quat,
    Vec,
    about_y,
    add,
    between,
    blend,
    inverse,
    mul,
    put_quat,
    put_vec,
    quat_at,
    rotate,
    small_turn,
    vec_at,
)
from walkon.kernels import kernel, routine
from walkon.motion import posture as p

# Each vertebra's share of flexion, twist and side bend, from vl5 to vt6. The lumbar spine hardly twists.
_TRUNK_SHARES = ((0.28, 0.08, 0.22), (0.26, 0.12, 0.24), (0.2, 0.22, 0.22), (0.15, 0.32, 0.18), (0.11, 0.26, 0.14))
_NECK_SHARE = 0.3  # for each of vc4 and vc2; the skull takes the rest

PLACE, TURN = 0, 1  # the rows of a posture's `chest` and `head`


@routine
def oriented(angles: Floats, pitch_channel: int) -> Quat:
    """The rotation in three channels of a posture: yaw, and then pitch and roll about the axes that it leaves."""
    return mul(about_y(angles[pitch_channel + 1]), small_turn(angles[pitch_channel], 0.0, angles[pitch_channel + 2]))


@routine
def orient(angles: Floats, pitch_channel: int, turn: Quat) -> None:
    """The inverse of `oriented`."""
    yaw = wrap(2.0 * math.atan2(turn[1], turn[3]))
    x, _, z, w = mul(about_y(-yaw), turn)
    sine = math.hypot(x, z) + 1e-12
    angle = 2.0 * math.atan2(sine, abs(w))
    # This undoes the series in `small_turn`, which falls short of a large angle.
    gain = math.copysign(angle * (1.0 + angle**6 / 1600.0) / sine, w)
    angles[pitch_channel], angles[pitch_channel + 1], angles[pitch_channel + 2] = gain * x, yaw, gain * z


@routine
def chest_on(size: Row, angles: Floats, place: Vec, turn: Quat) -> tuple[Vec, Quat]:
    """Where these channels would put the chest over a root, and its rotation."""
    for level in range(len(_TRUNK_SHARES)):
        place, turn = add(place, rotate(turn, vec_at(size.spine, level))), mul(turn, _vertebra(angles, level))
    return add(place, rotate(turn, vec_at(size.spine, len(_TRUNK_SHARES)))), turn


@routine
def rough_eyes(size: Row, chest: Vec, turn: Quat) -> Vec:
    """Where the eyes are over a chest, if the neck is straight."""
    return add(chest, rotate(turn, (0.0, size.eye_height - size.chest[1], 0.11 * size.leg)))


@routine
def _vertebra(angles: Floats, level: int) -> Quat:
    flexion, twist, bend = _TRUNK_SHARES[level]
    return small_turn(
        flexion * (angles[p.CHEST_PITCH] - angles[p.PELVIS_PITCH]),
        twist * (angles[p.CHEST_YAW] - angles[p.PELVIS_YAW]),
        bend * (angles[p.CHEST_ROLL] - angles[p.PELVIS_ROLL]),
    )


@kernel
def pose_spines(postures: Rows, offsets: Floats, roots: Floats, rotations: Floats) -> None:
    """The root must be placed. This also notes where the chest, head and eyes are, for the layers that follow."""
    for person in range(len(postures)):
        _pose_spine(postures[person], offsets[person], vec_at(roots, person), rotations[person])


@routine
def _pose_spine(posture: Row, offsets: Floats, place: Vec, pose: Floats) -> None:
    angles, turn = posture.angles, quat_at(pose, hanim.ROOT)
    for level in range(len(_TRUNK_SHARES)):
        place, turn = _set(pose, offsets, hanim.VL5 + level, _vertebra(angles, level), place, turn)
    place, turn = _set(pose, offsets, hanim.VT1, NO_TURN, place, turn)
    put_vec(posture.chest, PLACE, place)
    put_quat(posture.chest, TURN, turn)

    head = mul(about_y(posture.heading), oriented(angles, p.HEAD_PITCH))
    part = blend(NO_TURN, mul(inverse(turn), head), _NECK_SHARE)
    place, turn = _set(pose, offsets, hanim.VC4, part, place, turn)
    place, turn = _set(pose, offsets, hanim.VC2, part, place, turn)
    place, turn = _set(pose, offsets, hanim.SKULL, mul(inverse(turn), head), place, turn)
    put_vec(posture.head, PLACE, place)
    put_quat(posture.head, TURN, turn)
    eyes = add(place, rotate(turn, between(vec_at(offsets, hanim.EYE[0]), vec_at(offsets, hanim.EYE[1]), 0.5)))
    posture.eyes[0], posture.eyes[1], posture.eyes[2] = eyes


@routine
def _set(pose: Floats, offsets: Floats, joint: int, local: Quat, place: Vec, turn: Quat) -> tuple[Vec, Quat]:
    """Give a joint its rotation, and step from its parent's frame to its own."""
    put_quat(pose, joint, local)
    return add(place, rotate(turn, vec_at(offsets, joint))), mul(turn, local)
