"""A body as one row of numbers, which is all that the kernels know of it."""

import math

import numpy as np

from walkon.arrays import Row
from walkon.body import hanim
from walkon.body.hanim import LEFT
from walkon.body.model import TRUNK_SECTIONS, Body

# Metres, in the neutral pose, for the left side.
DIMENSIONS = np.dtype(
    [
        ("leg", "f8"),  # the hip's height, which is the unit of the gait model
        ("hip", "f8"),  # from the midline
        ("thigh", "f8"),
        ("shank", "f8"),
        ("ankle", "f8"),  # above the sole
        ("heel", "f8"),  # these three along the sole from below the ankle: back, forward, forward
        ("ball", "f8"),
        ("tip", "f8"),
        ("foot_half_width", "f8"),
        ("thigh_radius", "f8"),
        ("upper_arm", "f8"),
        ("forearm", "f8"),
        ("arm_radius", "f8"),
        ("arm_hang", "f8"),  # radians of abduction that keep a hanging arm off the body
        ("eye_height", "f8"),
        ("chest", "f8", 3),  # vt1, from which the arms hang
        ("shoulder", "f8", 3),
        ("trunk", "f8", (TRUNK_SECTIONS, 4)),  # as in Measures
        ("spine", "f8", (hanim.VT1 - hanim.VL5 + 1, 3)),  # the offset of each joint from vl5 to vt1
        ("collar", "f8", 3),  # from the sternoclavicular joint to the shoulder
        ("knuckle", "f8", 3),  # the index finger's, from the wrist
        ("finger", "f8", 3),  # the lengths of its bones
    ],
    align=True,
)


def dimensions_of(body: Body) -> Row:
    rest, measures = body.skeleton.rest_positions(), body.measures
    hip, knee, ankle, toe, shoulder, elbow, wrist, eye = (
        rest[pair[LEFT]]
        for pair in (hanim.HIP, hanim.KNEE, hanim.ANKLE, hanim.TOE, hanim.SHOULDER, hanim.ELBOW, hanim.WRIST, hanim.EYE)
    )
    row = np.zeros(1, DIMENSIONS).view(np.recarray)[0]
    row.leg, row.hip, row.eye_height = hip[1], hip[0], eye[1]
    row.thigh, row.shank, row.ankle = hip[1] - knee[1], knee[1] - ankle[1], ankle[1]
    row.heel, row.ball, row.tip = measures.heel, toe[2] - ankle[2], measures.toe_tip
    row.foot_half_width, row.thigh_radius = measures.foot_half_width, measures.thigh_radius
    row.upper_arm, row.forearm, row.arm_radius = shoulder[1] - elbow[1], elbow[1] - wrist[1], measures.arm_radius
    row.chest, row.shoulder, row.trunk = rest[hanim.VT1], shoulder, measures.trunk
    offsets, index = body.skeleton.offsets, hanim.THUMB[LEFT] + 3
    row.spine, row.collar = offsets[hanim.VL5 : hanim.VT1 + 1], shoulder - rest[hanim.CLAVICLE[LEFT]]
    # No joint marks the fingertip. With its pulp, the last bone is about as long as the one before.
    row.knuckle, row.finger = offsets[index], np.linalg.norm(offsets[[index + 1, index + 2, index + 2]], axis=1)
    row.arm_hang = _arm_hang(row)
    return row


def _arm_hang(row: Row) -> float:
    drop = row.shoulder[1] - row.trunk[:, 0]
    overlap = row.trunk[:, 1] + row.arm_radius - row.shoulder[0]
    # Nearer the armpit than this, an arm does rest against the body.
    free = drop > 0.75 * row.upper_arm
    return max(math.radians(4), float(np.arctan2(overlap[free], drop[free]).max()))
