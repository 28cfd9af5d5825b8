"""Moves a MakeHuman figure from its spread rest pose to walkon's bind pose, and onto H-Anim's joints."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from human_bake.source import Source
from walkon.arrays import Floats
from walkon.body import hanim
from walkon.body.human.frame import BIND_ABDUCTION
from walkon.body.human.surface import smoothstep, unit

STATURE = 1.7  # every figure is draped at this height, so that ease and smoothing scale with it
SOLE = 0.02
DOWN = np.array([0.0, -1.0, 0.0])
FORWARD = np.array([0.0, 0.0, 1.0])
MIRROR = np.array([-1.0, 1.0, 1.0])
THUMB_DIRECTION = np.array([-0.2, -1.0, 0.85])
SHOULDER_DROP = np.radians(4.0)  # collarbones sink as the arms come down from the A pose
NECK_LIFT = np.radians(9.0)  # MakeHuman carries the head forward
HIP_HALF_WIDTH = 0.088  # at STATURE; MakeHuman's own hips pivot outside the femoral heads
KNEE_SETBACK = 0.13  # of half the hips' width: without it, a plumb leg looks bent backward

_TRUNK = {
    "root": "sacroiliac",
    "spine04": "vl5",
    "spine03": "vl3",
    "spine02": "vl1",
    "spine01": "vt6",
    "neck01": "vt1",
    "neck02": "vc4",
    "neck03": "vc2",
    "head": "skullbase",
}
_LIMBS = {
    "upperleg01": "hip",
    "lowerleg01": "knee",
    "foot": "talocrural",
    "clavicle": "sternoclavicular",
    "shoulder01": "acromioclavicular",
    "upperarm01": "shoulder",
    "lowerarm01": "elbow",
    "wrist": "radiocarpal",
} | {
    f"finger{1 + index // 3}-{1 + index % 3}": hanim.JOINTS[hanim.THUMB[0] + index][2:]
    for index in range(hanim.HAND_JOINTS)
}
_JOINT_OF_BONE = _TRUNK | {
    f"{bone}.{side.upper()}": f"{side}_{joint}" for bone, joint in _LIMBS.items() for side in "lr"
}


def joint_weights(source: Source) -> Floats:
    """Skin weights (vertices, H-Anim joints). A bone with no joint of its own gives its weight to its parent."""
    weights = np.zeros((len(source.vertices), hanim.JOINT_COUNT))
    for column, bone in enumerate(source.bones):
        while bone not in _JOINT_OF_BONE:
            bone = source.parent(bone)
        weights[:, hanim.JOINTS.index(_JOINT_OF_BONE[bone])] += source.weights[:, column]
    low, high = (source.bone_end(source.vertices, bone)[1] for bone in ("spine02", "spine01"))
    upper_half = weights[:, hanim.VL1] * smoothstep(low, high, source.vertices[:, 1])
    weights[:, hanim.VL1] -= upper_half
    weights[:, hanim.VT10] += upper_half
    return weights


def _frame(along: ArrayLike, toward: ArrayLike) -> Floats:
    first = unit(np.asarray(along, dtype=float))
    second = unit(np.cross(first, np.asarray(toward, dtype=float)))
    return np.stack([first, second, np.cross(first, second)], axis=1)


def _hang(along: Floats, front: Floats) -> Floats:
    """The rotation that points `along` down and `front` forward."""
    return _frame(DOWN, FORWARD) @ _frame(along, front).T


def _swing(start: Floats, end: Floats) -> Floats:
    return np.asarray(Rotation.align_vectors([unit(end)], [unit(start)])[0].as_matrix())


def _rest_joints(source: Source, vertices: Floats) -> Floats:
    joints = np.zeros((hanim.JOINT_COUNT, 3))
    for bone, joint in _JOINT_OF_BONE.items():
        joints[hanim.JOINTS.index(joint)] = source.bone_end(vertices, bone)
    size = np.ptp(vertices[source.group("body"), 1]) / STATURE
    half_width = min(HIP_HALF_WIDTH * size**0.8, joints[hanim.HIP[0], 0])  # Small children are broad for their height.
    joints[list(hanim.HIP), 0] = half_width, -half_width
    joints[list(hanim.KNEE), 2] -= KNEE_SETBACK * joints[hanim.HIP[0], 0]
    joints[[hanim.ROOT, hanim.SACROILIAC]] = joints[list(hanim.HIP)].mean(axis=0)
    joints[hanim.VT10] = (joints[hanim.VL1] + joints[hanim.VT6]) / 2
    joints[list(hanim.EYE)] = [source.bone_end(vertices, "eye." + side) for side in "LR"]
    joints[list(hanim.TOE)] = [vertices[source.group(f"joint-{side}-foot-1")].mean(axis=0) for side in "lr"]
    return joints


def _neutral_turns(source: Source, vertices: Floats, joints: Floats) -> Floats:
    """The world rotation of each joint on the left from rest to neutral, (joints, 3, 3)."""
    turns = np.tile(np.eye(3), (hanim.JOINT_COUNT, 1, 1))
    hip, knee, ankle, toe = (pair[0] for pair in (hanim.HIP, hanim.KNEE, hanim.ANKLE, hanim.TOE))
    turns[hip] = _swing(joints[knee] - joints[hip], DOWN)
    turns[knee] = _swing(joints[ankle] - joints[knee], DOWN)
    turns[[ankle, toe]] = _swing((joints[toe] - joints[ankle]) * [1, 0, 1], FORWARD)
    turns[[hanim.CLAVICLE[0], hanim.SCAPULA[0]]] = Rotation.from_rotvec(-SHOULDER_DROP * FORWARD).as_matrix()
    turns[[hanim.VC4, hanim.VC2]] = Rotation.from_euler("x", -NECK_LIFT).as_matrix()
    shoulder, elbow, wrist, thumb = (pair[0] for pair in (hanim.SHOULDER, hanim.ELBOW, hanim.WRIST, hanim.THUMB))
    upper, lower = joints[elbow] - joints[shoulder], joints[wrist] - joints[elbow]
    index, middle, little = joints[[thumb + 3, thumb + 6, thumb + 12]]
    turns[shoulder] = _hang(upper, lower)
    turns[elbow] = _hang(lower, unit(-upper) + unit(index - little))
    turns[wrist] = _hang(middle - joints[wrist], index - little)
    for offset in range(hanim.HAND_JOINTS):
        digit, bone = divmod(offset, 3)
        joint = thumb + offset
        before = turns[hanim.PARENTS[joint]]
        tip = source.bone_end(vertices, f"finger{digit + 1}-{bone + 1}.L", "tail")
        turns[joint] = _swing(before @ (tip - joints[joint]), DOWN if digit else THUMB_DIRECTION) @ before
    return turns


def _mirrored(turns: Floats) -> Floats:
    result = turns.copy()
    for joint, name in enumerate(hanim.JOINTS):
        if name.startswith("r_"):
            result[joint] = turns[hanim.JOINTS.index("l_" + name[2:])] * np.outer(MIRROR, MIRROR)
    return result


def _carry(joints: Floats, turns: Floats) -> Floats:
    moved = joints.copy()
    for joint, parent in enumerate(hanim.PARENTS):
        if parent >= 0:
            moved[joint] = moved[parent] + turns[parent] @ (joints[joint] - joints[parent])
    return moved


def bind(source: Source, vertices: Floats, weights: Floats) -> tuple[Floats, Floats, float]:
    """The vertices in the bind pose and the joints in the neutral one, shod and scaled to STATURE; and that scale."""
    joints = _rest_joints(source, vertices)
    neutral = _neutral_turns(source, vertices, joints)
    spread = neutral.copy()
    arm = slice(hanim.SHOULDER[0], hanim.THUMB[0] + hanim.HAND_JOINTS)
    spread[arm] = Rotation.from_rotvec(BIND_ABDUCTION * FORWARD).as_matrix() @ neutral[arm]
    spread = _mirrored(spread)
    shifts = _carry(joints, spread) - np.einsum("jab,jb->ja", spread, joints)
    blended = (weights @ spread.reshape(-1, 9)).reshape(-1, 3, 3)
    posed = np.einsum("vab,vb->va", blended, vertices) + weights @ shifts
    heights = posed[source.group("body"), 1]
    scale = (STATURE - SOLE) / np.ptp(heights)
    origin = np.array([0.0, heights.min() - SOLE / scale, joints[hanim.ROOT, 2]])
    return (posed - origin) * scale, (_carry(joints, _mirrored(neutral)) - origin) * scale, float(scale)
