"""Trials of H-Anim skeletons, which carry their landmarks rigidly."""

from dataclasses import dataclass

import numpy as np

from walkon.arrays import Floats
from walkon.errors import InputError
from walkon.gait.lab.bands import standing_tilt
from walkon.gait.lab.trial import LANDMARKS, OUTWARD, Trial
from walkon.geometry import quat
from walkon.motion.capture import SkeletonMotion
from walkon.motion.kinematics import world_pose
from walkon.motion.take import Actor

_LEG = {"hip": "hip", "knee": "knee", "ankle": "talocrural", "toe": "metatarsophalangeal_2"}
_ARM = {"shoulder": "shoulder", "elbow": "elbow", "wrist": "radiocarpal"}
# From between the hips, in leg lengths: outward, up and forward in the plane of the iliac spines.
_ILIAC_SPINES = {"asis": (0.13, 0.09, 0.055), "psis": (0.05, 0.09, -0.135)}
_HALF_KNEE, _HALF_ANKLE = 0.058, 0.04  # leg lengths
# The default human's shoe, as shares of the way from below the ankle to the ball.
_HEEL_SHARE, _TIP_SHARE = 0.5, 1.55


@dataclass(frozen=True, slots=True)
class Sole:
    """Metres from below the ankle."""

    heel: float  # back
    tip: float  # forward


def motion_of(actor: Actor) -> SkeletonMotion:
    return SkeletonMotion(actor.body.skeleton, actor.clip.fps, actor.clip.root, actor.clip.rotations)


def trial_from_actor(actor: Actor) -> Trial:
    return trial_from_skeleton(motion_of(actor), Sole(actor.body.measures.heel, actor.body.measures.toe_tip))


def trial_from_skeleton(motion: SkeletonMotion, sole: Sole | None = None) -> Trial:
    """One whole leg is enough. With no `sole`, the shoe has the default human's proportions."""
    names, rest = motion.skeleton.names, motion.skeleton.rest_positions()
    legs = [all(side + joint in names for joint in _LEG.values()) for side in ("l_", "r_")]
    if not any(legs):
        wanted = ", ".join("l_" + joint for joint in _LEG.values())
        raise InputError(f"the skeleton has no leg with H-Anim's joint names ({wanted}), as walkon writes them")
    positions, turns = world_pose(motion.skeleton, motion.root, motion.rotations)
    points = np.full((len(positions), len(LANDMARKS), 2, 3), np.nan)
    leg_length = float(rest[names.index("l_hip" if legs[0] else "r_hip"), 1])
    if not 0.1 < leg_length < 2:
        raise InputError(f"the hips are {leg_length:.3g} m above the soles, which is no person's size")

    def carry(landmark: str, side: int, joint: int, at_rest: Floats) -> None:
        offset = quat.rotate(turns[:, joint], at_rest - rest[joint])
        points[:, LANDMARKS.index(landmark), side] = positions[:, joint] + offset

    # A skeleton's pelvis is level at rest, where the plane of a person's iliac spines slopes forward.
    slope = quat.from_axis_angle((1, 0, 0), np.radians(standing_tilt()))
    pelvis = int(motion.skeleton.parents[names.index("l_hip" if legs[0] else "r_hip")])
    between_hips = rest[names.index("l_hip" if legs[0] else "r_hip")] * (0, 1, 1)
    for side, prefix in enumerate(("l_", "r_")):
        outward = np.array([OUTWARD[side], 0.0, 0.0])
        for landmark, place in _ILIAC_SPINES.items():
            offset = quat.rotate(slope, np.array(place) * (OUTWARD[side], 1, 1) * leg_length)
            carry(landmark, side, pelvis, between_hips + offset)
        for landmark, joint in (_LEG | _ARM).items():
            if prefix + joint in names:
                points[:, LANDMARKS.index(landmark), side] = positions[:, names.index(prefix + joint)]
        if not legs[side]:
            continue
        hip, knee, ankle, toes = (names.index(prefix + joint) for joint in _LEG.values())
        ball = rest[toes, 2] - rest[ankle, 2]
        shoe = sole or Sole(_HEEL_SHARE * ball, _TIP_SHARE * ball)
        footprint, forward = rest[ankle] * (1, 0, 1), np.array([0.0, 0.0, 1.0])
        carry("knee_side", side, hip, rest[knee] + outward * _HALF_KNEE * leg_length)
        carry("ankle_side", side, knee, rest[ankle] + outward * _HALF_ANKLE * leg_length)
        carry("heel", side, ankle, footprint - forward * shoe.heel)
        carry("toe", side, ankle, footprint + forward * ball)
        carry("tip", side, toes, footprint + forward * shoe.tip)
    return Trial(motion.fps, points, leg_length, exact=True)
