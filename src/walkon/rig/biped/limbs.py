"""Arms and legs. Each has an FK chain and an IK chain, and its joints follow a blend of the two."""

from dataclasses import dataclass

import numpy as np

from walkon.geometry import quat
from walkon.rig.biped.builder import TURNING, Builder
from walkon.rig.biped.trunk import CHEST
from walkon.rig.deforming import TWISTS

POLE_DISTANCE = 0.4  # metres, for a person of 1.7 m
_LENGTHS = (0.01, 100.0)
_MOST_BEND, _PAST_STRAIGHT = 179.0, 30.0
# The foot's roll, with the degrees by which each pivot is turned there.
_ROLL = {"heel": ((-10, -35), (0, 0)), "ball": ((0, 0), (5, 35), (10, 0)), "tip": ((5, 0), (10, 60))}


@dataclass(frozen=True, slots=True)
class Limb:
    """The names of a limb's nodes."""

    side: str
    kind: str
    bones: tuple[str, str, str]
    own_joints: tuple[str, str, str]
    hinge: str
    ahead: float  # along Z, which way the hinge points

    @property
    def name(self) -> str:
        return self.side + self.kind

    @property
    def joints(self) -> list[str]:
        return [self.side + joint for joint in self.own_joints]

    @property
    def fk(self) -> list[str]:
        return [f"{self.side}{bone}_fk" for bone in self.bones]

    @property
    def chain(self) -> list[str]:
        return [f"{joint}_solved" for joint in self.joints]

    @property
    def ik(self) -> str:
        return f"{self.side}{self.bones[2]}_ik"

    @property
    def pole(self) -> str:
        return f"{self.side}{self.hinge}_pole"


LIMBS = {
    side + limb[0]: Limb(side, *limb)
    for side in ("l_", "r_")
    for limb in (
        ("arm", ("upper_arm", "forearm", "hand"), ("shoulder", "elbow", "radiocarpal"), "elbow", -1.0),
        ("leg", ("thigh", "shin", "foot"), ("hip", "knee", "talocrural"), "knee", 1.0),
    )
}


def add_arm(build: Builder, side: str) -> None:
    rig, at, limb = build.rig, build.at, LIMBS[side + "arm"]
    spaces = {"chest": CHEST, "root": "root"}
    place = at[side + "sternoclavicular"]
    collar = build.spaced(
        side + "collar", CHEST, place, spaces, "orientation", size=0.03, free=TURNING, order="YZX", shape="ball"
    )
    rig.constrain(side + "sternoclavicular", "orientation", collar)
    blade = build.turning(side + "blade", collar, side + "acromioclavicular", size=0.02, order="YZX", shape="ball")
    spaces = {"root": "root", "body": "body", "chest": CHEST, "head": "head"}
    build.spaced(limb.ik, "root", at[limb.joints[2]], spaces, "parent", size=0.055, shape="box", order="ZXY")
    _add_limb(build, limb, blade, limb.ik, {"chest": CHEST, "root": "root"})
    # A twist is undefined half a turn from its reference, so that lies in the middle of the arm's range.
    usual = quat.between(np.array([0.0, -1.0, 0.0]), np.array([0.6 if side == "l_" else -0.6, -0.7, 0.4]))
    rig.add(limb.name + "_usual", blade, at=at[limb.joints[0]], orient=usual)
    _add_twists(build, side, {"forearm": limb.joints[1], "upper_arm": limb.name + "_usual"})


def add_leg(build: Builder, side: str) -> None:
    rig, at, limb = build.rig, build.at, LIMBS[side + "leg"]
    ankle, toe = at[limb.joints[2]], side + "metatarsophalangeal_2"
    build.spaced(limb.ik, "root", ankle, {"root": "root", "body": "body"}, "parent", size=0.075, shape="box")
    rig.attribute(f"{limb.ik}.roll", limits=(-10, 10))
    # The reverse foot: from the heel to the tip, back to the ball, and up to the ankle.
    pivots = {"heel": -build.measures.heel, "tip": build.measures.toe_tip, "ball": at[toe][2] - ankle[2]}
    above = limb.ik
    for name, ahead in pivots.items():
        above = rig.add(f"{side}{name}_pivot", above, at=(ankle[0], at[toe][1], ankle[2] + ahead))
        rig.drive(f"{above}.rx", f"{limb.ik}.roll", [(*key, "linear") for key in _ROLL[name]])
    _add_limb(build, limb, "hips", rig.add(side + "ankle_handle", above, at=ankle), {"foot": limb.ik, "root": "root"})
    toes = {}
    for mode, parent, weight in (
        ("fk", limb.fk[2], f"1 - {limb.name}.ik"),
        ("ik", side + "tip_pivot", f"{limb.name}.ik"),
    ):
        control = build.control(
            f"{side}toes_{mode}", parent, at[toe], size=0.03, free=TURNING, order="XYZ", shape="ball"
        )
        rig.express(f"{control}.visible", f"{weight} > 0")
        toes[control] = weight
    rig.constrain(toe, "orientation", toes)
    _add_twists(build, side, {"thigh": "hips"})


def _add_limb(build: Builder, limb: Limb, base: str, handle: str, pole_spaces: dict[str, str]) -> None:
    rig, name, places = build.rig, limb.name, [build.at[joint] for joint in limb.joints]
    lengths = [float(places[at][1] - places[at + 1][1]) for at in range(2)]
    outward = np.array([(0.13 if limb.side == "l_" else -0.13) * build.size, 0.0, 0.0])
    build.control(name, base, places[0] + outward, size=0.025, shape="diamond", free="")
    rig.attribute(f"{name}.ik", default=float(limb.kind == "leg"), limits=(0, 1))
    for each in ("upper_length", "lower_length"):
        rig.attribute(f"{name}.{each}", default=1, limits=_LENGTHS)
    for each in ("stretch", "pin"):
        rig.attribute(f"{limb.ik}.{each}", limits=(0, 1))
    wanted = [f"{lengths[0]} * {name}.upper_length", f"{lengths[1]} * {name}.lower_length"]

    spaces = {"collar" if limb.kind == "arm" else "hips": base, "body": "body", "root": "root"}
    build.spaced(limb.fk[0], base, places[0], spaces, "orientation", size=0.085, free=TURNING, order="XZY")
    for at, free, order in ((1, "rx", "XZY"), (2, TURNING, "ZXY" if limb.kind == "arm" else "XZY")):
        offset = rig.add(f"{limb.fk[at]}_offset", limb.fk[at - 1], at=places[at])
        rig.express(f"{offset}.ty", f"{lengths[at - 1]} - {wanted[at - 1]}")
        build.control(limb.fk[at], offset, places[at], size=0.085 - 0.015 * at, free=free, order=order)
    rig.limit(f"{limb.fk[1]}.rx", *sorted((-limb.ahead * _PAST_STRAIGHT, limb.ahead * _MOST_BEND)))

    # The pole lies in the plane in which the hinge bends, so nothing moves when it is attached.
    ahead = np.array([0.0, 0.0, limb.ahead * POLE_DISTANCE * build.size])
    build.spaced(limb.pole, "root", places[1] + ahead, pole_spaces, "parent", size=0.025, shape="ball", free="tx ty tz")
    start = above = rig.add(f"{name}_start", base, at=places[0])
    for node, place in zip(limb.chain, places, strict=True):
        above = rig.add(node, above, at=place)
    rig.attribute(f"{limb.ik}.backward", "bool")
    rig.ik(above, handle, limb.pole, f"{limb.ik}.backward")
    stretch = f"lerp(1, max(1, distance({start}, {handle}) / ({wanted[0]} + {wanted[1]})), {limb.ik}.stretch)"
    for at, pinned in enumerate((start, handle)):
        length = f"lerp({wanted[at]} * {stretch}, distance({pinned}, {limb.pole}), {limb.ik}.pin)"
        rig.express(f"{limb.chain[at + 1]}.ty", f"{lengths[at]} - {length}")
        rig.express(
            f"{limb.joints[at + 1]}.ty", f"lerp({limb.fk[at + 1]}_offset.ty, {limb.chain[at + 1]}.ty, {name}.ik)"
        )

    for joint, by_fk, by_ik in zip(limb.joints, limb.fk, (*limb.chain[:2], handle), strict=True):
        rig.constrain(joint, "orientation", {by_fk: f"1 - {name}.ik", by_ik: f"{name}.ik"})
        rig.express(f"{by_fk}.visible", f"{name}.ik < 1")
    for control in (limb.ik, limb.pole):
        rig.express(f"{control}.visible", f"{name}.ik > 0")


def _add_twists(build: Builder, side: str, references: dict[str, str]) -> None:
    for twists in (each for each in TWISTS if each.name in references):
        bone, end, reference = side + twists.bone, side + twists.end, references[twists.name]
        for joint, along, share in zip(twists.joints(side), twists.places, twists.shares, strict=True):
            build.rig.express(f"{joint}.ry", f"{share} * twist({reference}, {end if reference == bone else bone})")
            build.rig.constrain(joint, "position", {bone: 1.0 - along, end: along}, keep_offset=False)
