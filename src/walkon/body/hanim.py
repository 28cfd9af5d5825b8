"""The H-Anim 2 joints on which everyone is simulated. Kernels index poses by the constants here."""

import numpy as np

_SPINE = ("vl5", "vl3", "vl1", "vt10", "vt6", "vt1", "vc4", "vc2", "skullbase")
_LEG = ("hip", "knee", "talocrural", "metatarsophalangeal_2")
_ARM = ("sternoclavicular", "acromioclavicular", "shoulder", "elbow", "radiocarpal")
_THUMB = ("carpometacarpal_1", "metacarpophalangeal_1", "carpal_interphalangeal_1")
_FINGER = ("metacarpophalangeal", "carpal_proximal_interphalangeal", "carpal_distal_interphalangeal")


def _tree() -> dict[str, str | None]:
    parents: dict[str, str | None] = {"humanoid_root": None}

    def hang(parent: str, chain: tuple[str, ...], prefix: str = "") -> None:
        for joint in chain:
            parents[prefix + joint] = parent
            parent = prefix + joint

    hang("humanoid_root", ("sacroiliac",))
    for side in ("l_", "r_"):
        hang("sacroiliac", _LEG, side)
    hang("humanoid_root", _SPINE)
    for joint in ("l_eyeball_joint", "r_eyeball_joint"):
        hang("skullbase", (joint,))
    for side in ("l_", "r_"):
        hang("vt1", _ARM, side)
        hang(side + "radiocarpal", _THUMB, side)
        for digit in range(2, 6):
            hang(side + "radiocarpal", tuple(f"{joint}_{digit}" for joint in _FINGER), side)
    return parents


_TREE = _tree()
JOINTS = tuple(_TREE)
JOINT_COUNT = len(JOINTS)
PARENTS = np.array([-1 if parent is None else JOINTS.index(parent) for parent in _TREE.values()], dtype=np.int32)

LEFT, RIGHT = 0, 1


def _pair(joint: str) -> tuple[int, int]:
    return JOINTS.index("l_" + joint), JOINTS.index("r_" + joint)


ROOT = 0
SACROILIAC = JOINTS.index("sacroiliac")
VL5, VL3, VL1, VT10, VT6, VT1, VC4, VC2, SKULL = (JOINTS.index(joint) for joint in _SPINE)

# Each of these is (left, right).
HIP, KNEE, ANKLE, TOE = (_pair(joint) for joint in _LEG)
CLAVICLE, SCAPULA, SHOULDER, ELBOW, WRIST = (_pair(joint) for joint in _ARM)
EYE = _pair("eyeball_joint")
# A hand's joints follow one another: three for the thumb, then three for each finger from the index on.
THUMB = _pair(_THUMB[0])
HAND_JOINTS = 15
