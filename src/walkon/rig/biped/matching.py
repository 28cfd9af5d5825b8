"""Sets the biped's controls from the places of its joints: to switch FK and IK, and to take up a clip."""

from collections.abc import Mapping
from typing import TypeAlias

import numpy as np

from walkon.arrays import Floats
from walkon.geometry import quat
from walkon.rig.biped.hands import DIGITS, digit_joints
from walkon.rig.biped.limbs import LIMBS, Limb
from walkon.rig.biped.trunk import SPINE
from walkon.rig.posing import Poses

World: TypeAlias = Mapping[str, tuple[Floats, Floats]]  # by joint: positions (poses, 3) and rotations (poses, 4)

_TOES = "metatarsophalangeal_2"
_SURE_BEND = 0.02  # of a limb's length; a hinge that stands out less than this says little of its plane


def switch(poses: Poses, limb: Limb, to_ik: bool) -> None:
    """No joint moves."""
    found = poses.evaluate()
    world = {joint: (found.position(joint), found.rotation(joint)) for joint in (*limb.joints, limb.side + _TOES)}
    for at, name in enumerate(("upper_length", "lower_length")):
        rest = np.linalg.norm(np.subtract(*(poses.rig._nodes[joint].at for joint in limb.joints[at : at + 2])))
        length = np.linalg.norm(world[limb.joints[at]][0] - world[limb.joints[at + 1]][0], axis=1) / rest
        poses.values[f"{limb.name}.{name}"] = length.round(12)
    _match_limb(poses, limb, world, to_ik, 1e-5)


def take_up(poses: Poses, world: World, ik: Mapping[str, bool], *, extremities: bool = True) -> None:
    """`ik` says how each limb is to be driven. Without `extremities`, the fingers and eyes stay as they are."""
    rest = {name: node.at for name, node in poses.rig._nodes.items()}
    pelvis, (top, chest) = world["sacroiliac"], world[SPINE[-1]]
    heading = quat.unit(pelvis[1] * (0.0, 1.0, 0.0, 1.0) + (0.0, 0.0, 0.0, 1e-9))
    poses.place("body", pelvis[0], heading)
    poses.place("hips", *pelvis)
    poses.place("chest", top + quat.rotate(chest, rest["chest"] - rest[SPINE[-1]]), chest)
    turned = {f"spine_{number}": joint for number, joint in enumerate(SPINE, 1)}
    turned |= {"neck": "vc4", "upper_neck": "vc2", "head": "skullbase"}
    for side in ("l_", "r_"):
        turned |= {side + "collar": side + "sternoclavicular", side + "blade": side + "acromioclavicular"}
    for control, joint in turned.items():
        poses.place(control, rotation=world[joint][1])
    for name, limb in LIMBS.items():
        poses.clear(name, ("upper_length", "lower_length"))
        _match_limb(poses, limb, world, ik[name], _SURE_BEND)
    for side in ("l_", "r_") if extremities else ():
        place, turn = world[side + "eyeball_joint"]
        poses.place(side + "eye", place + quat.rotate(turn, rest[side + "eye"] - rest[side + "eyeball_joint"]))
        for digit, name in enumerate(DIGITS):
            for number, joint in enumerate(digit_joints(side, digit), 1):
                control = f"{side}{name}_{number}"
                poses.place(control, rotation=quat.mul(world[joint][1], poses.rig._nodes[control].orient))


def _match_limb(poses: Poses, limb: Limb, world: World, to_ik: bool, sure: float) -> None:
    (top, upper), (middle, _), (end, hand) = (world[joint] for joint in limb.joints)
    way, bones = quat.unit(end - top), [middle - top, end - middle]
    length = sum(np.linalg.norm(bone, axis=1, keepdims=True) for bone in bones)
    # A limb that is nearly straight has the plane that its upper bone gives.
    usual = np.cross(quat.rotate(upper, np.array([-limb.ahead, 0.0, 0.0])), way)
    out = bones[0] - way * np.sum(bones[0] * way, axis=1, keepdims=True)
    backward = np.sum(out * usual, axis=1) < -1e-6
    out[backward] *= -1.0
    out = quat.unit(out + usual * np.maximum(sure * length - np.linalg.norm(out, axis=1, keepdims=True), 0.0))
    poses.values[f"{limb.name}.ik"] = float(to_ik)
    if to_ik:
        poses.clear(limb.ik, ("pin", "roll"))
        poses.values[f"{limb.ik}.backward"] = backward.astype(float)
        poses.place(limb.ik, end, hand)
        reach = np.linalg.norm(poses.rig._nodes[limb.pole].at - poses.rig._nodes[limb.joints[1]].at)
        poses.place(limb.pole, middle + reach * out)
    else:
        hinge, up = np.cross(way, out) * -limb.ahead, quat.unit(-bones[0])
        hinge = quat.unit(hinge - up * np.sum(hinge * up, axis=1, keepdims=True))
        poses.place(limb.fk[0], rotation=quat.from_matrix(np.stack([hinge, up, np.cross(hinge, up)], axis=-1)))
        bend = np.arctan2(np.sum(np.cross(bones[0], bones[1]) * hinge, axis=1), np.sum(bones[0] * bones[1], axis=1))
        plug = f"{limb.fk[1]}.rx"
        poses.values[plug] = np.clip(np.degrees(bend).round(10), *poses.rig._attribute(plug).limits)
        poses.place(limb.fk[2], rotation=hand)
    if limb.kind == "leg":
        poses.place(f"{limb.side}toes_{'ik' if to_ik else 'fk'}", rotation=world[limb.side + _TOES][1])
