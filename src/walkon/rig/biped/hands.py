"""Fingers. Attributes turn each joint's offset, and its own control stays free on top of that."""

import numpy as np

from walkon.arrays import Floats
from walkon.body import hanim
from walkon.geometry import quat
from walkon.rig.biped.builder import TURNING, Builder
from walkon.rig.deforming import METACARPALS

DIGITS = ("thumb", "index", "middle", "ring", "little")
# Degrees for each of a digit's joints at 100.
_FIST, _THUMB_FIST = (80.0, 100.0, 60.0), (22.0, 38.0, 50.0)
_SPREAD = (-20.0, -14.0, -2.0, 9.0, 22.0)
_CUP = 18.0


def digit_joints(side: str, digit: int) -> tuple[str, ...]:
    first = hanim.THUMB[side == "r_"] + 3 * digit
    return hanim.JOINTS[first : first + 3]


def add_hand(build: Builder, side: str) -> None:
    rig, at, wrist, sign = build.rig, build.at, side + "radiocarpal", 1.0 if side == "l_" else -1.0
    beside = at[side + "metacarpophalangeal_3"] + (0.06 * sign * build.size, 0.0, 0.0)
    hand = build.control(side + "fingers", wrist, beside, size=0.018, shape="diamond", free="")
    rig.attribute(f"{hand}.fist", limits=(0, 100))
    rig.attribute(f"{hand}.spread", limits=(-50, 100))
    rig.attribute(f"{hand}.cup", limits=(0, 100))
    for digit, share in METACARPALS.items():
        cupped = f"min({hand}.cup + {hand}.fist / 2, 100)"
        rig.express(f"{side}carpometacarpal_{digit}.rz", f"{-sign * share * _CUP / 100} * {cupped}")
    for digit, name in enumerate(DIGITS):
        rig.attribute(f"{hand}.{name}_curl", limits=(-30, 100))
        joints = digit_joints(side, digit)
        above = str(rig._nodes[joints[0]].parent)
        for number, (joint, closed) in enumerate(zip(joints, _FIST if digit else _THUMB_FIST, strict=True)):
            bone = at[joints[min(number + 1, 2)]] - at[joints[min(number, 1)]]
            back = np.array([sign, 0.0, 0.0] if digit else [0.3 * sign, 0.0, 0.95])
            control = f"{side}{name}_{number + 1}"
            offset = rig.add(f"{control}_offset", above, at=at[joint], orient=_axes(bone, back), order="ZXY")
            # The last joint of a finger follows the middle one's control.
            follows = f" + {above}.rx" if digit and number == 2 else ""
            rig.express(f"{offset}.rx", f"{closed / 100} * min({hand}.fist + {hand}.{name}_curl, 100){follows}")
            if not number:
                rig.express(f"{offset}.rz", f"{sign * _SPREAD[digit] / 100} * {hand}.spread")
            above = build.turning(control, offset, joint, size=0.011, order="XZY", free="rx" if number else TURNING)


def _axes(bone: Floats, back: Floats) -> Floats:
    """Y up the bone, and X the hinge, so that a positive `rx` curls every digit of either hand."""
    up = quat.unit(-bone)
    hinge = quat.unit(np.cross(up, back))
    return quat.from_matrix(np.column_stack([hinge, up, np.cross(hinge, up)]))
