"""A shape's skeleton, measures and bind pose. None of them needs a mesh."""

import numpy as np

from walkon.arrays import Floats
from walkon.body import hanim
from walkon.body.human import baked
from walkon.body.human.shape import Shape
from walkon.body.model import Measures
from walkon.body.skeleton import Skeleton

# The skin is bound with straight arms held out this far, between hanging and raised.
BIND_ABDUCTION = np.radians(36.0)
ARM_AXIS = np.array([np.sin(BIND_ABDUCTION), -np.cos(BIND_ABDUCTION), 0.0])  # down the left arm, as bound
ARM_JOINTS = [shoulder + offset for shoulder in hanim.SHOULDER for offset in range(3 + hanim.HAND_JOINTS)]

_BALL = 0.7  # the ball line's place from the rear of the sole to its front
_LEFT = [joint for joint, name in enumerate(hanim.JOINTS) if name.startswith("l_")]
_RIGHT = [hanim.JOINTS.index("r_" + hanim.JOINTS[joint][2:]) for joint in _LEFT]
_MIDLINE = [joint for joint in range(hanim.JOINT_COUNT) if joint not in _LEFT + _RIGHT]
_FINGERS = [hanim.THUMB[0] + offset for offset in range(3, hanim.HAND_JOINTS) if offset % 3]
_PLUMB = [hanim.KNEE[0], hanim.ANKLE[0], hanim.ELBOW[0], hanim.WRIST[0], *_FINGERS]


def make_measures(shape: Shape) -> Measures:
    heel, toe_tip, foot_half_width, thigh_radius, arm_radius = shape.numbers[baked.LIMBS].tolist()
    trunk = shape.numbers[baked.TRUNK].reshape(-1, 4).astype(np.float32)
    return Measures(shape.height, heel, toe_tip, foot_half_width, thigh_radius, arm_radius, trunk)


def make_skeleton(shape: Shape, measures: Measures) -> Skeleton:
    """The baked joints, with rounding taken out of all that motion takes to be exact."""
    joints = shape.numbers[baked.JOINTS].reshape(-1, 3)
    offsets = joints - joints[hanim.PARENTS]
    offsets[hanim.ROOT] = 0.0, joints[hanim.ROOT, 1], 0.0
    offsets[hanim.SACROILIAC] = 0.0
    offsets[hanim.HIP[0], 1:] = 0.0
    offsets[_MIDLINE, 0] = 0.0
    offsets[_PLUMB, ::2] = 0.0
    offsets[hanim.TOE[0]] = 0.0, -joints[hanim.ANKLE[0], 1], _BALL * (measures.heel + measures.toe_tip) - measures.heel
    offsets[_RIGHT] = offsets[_LEFT] * (-1.0, 1.0, 1.0) + 0.0
    return Skeleton(hanim.JOINTS, hanim.PARENTS, offsets.astype(np.float32))


def inverse_bind(joints: Floats) -> Floats:
    """Matrices (joints, 4, 4) for the joints' neutral positions."""
    matrices = np.tile(np.eye(4), (hanim.JOINT_COUNT, 1, 1))
    matrices[:, :3, 3] = -joints
    for shoulder, angle in zip(hanim.SHOULDER, (-BIND_ABDUCTION, BIND_ABDUCTION), strict=True):
        arm = slice(shoulder, shoulder + 3 + hanim.HAND_JOINTS)
        lower = np.array([[np.cos(angle), -np.sin(angle), 0.0], [np.sin(angle), np.cos(angle), 0.0], [0.0, 0.0, 1.0]])
        matrices[arm, :3, :3] = lower
        matrices[arm, :3, 3] += joints[shoulder] - lower @ joints[shoulder]
    return matrices.astype(np.float32)
