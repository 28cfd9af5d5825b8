"""Skeletons. Scripts lock or turn their joints to show an impairment, and here that becomes one."""

import math
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

import numpy as np

from walkon.behavior.acts.joints import joint_named
from walkon.body import hanim
from walkon.body.hanim import JOINTS
from walkon.compat.smartbody._values import Forgiving, SBObject, SrQuat, lacking
from walkon.formats.reading import read_figure
from walkon.geometry import quat
from walkon.motion.character import Character
from walkon.motion.mapping.bodies import body_of
from walkon.motion.mapping.recognition import recognise
from walkon.motion.mapping.stated_ranges import ranges_of, unused_limits

# For each joint that can be impaired, its movements: the body's axis of each, and its sign on the left side.
_BENDS_FORWARD, _BENDS_BACK = {"flexion": (0, -1)}, {"flexion": (0, 1)}
_BALL_JOINT = _BENDS_FORWARD | {"abduction": (2, 1), "rotation": (1, -1)}
_SPINE = _BENDS_BACK | {"abduction": (2, -1), "rotation": (1, 1)}
_MOVEMENTS = {
    "hip": _BALL_JOINT,
    "knee": _BENDS_BACK,
    "talocrural": _BENDS_FORWARD,
    "shoulder": _BALL_JOINT,
    "elbow": _BENDS_FORWARD,
    "radiocarpal": {"flexion": (2, -1), "abduction": (0, -1)},
    "trunk": _SPINE,
    "neck": _SPINE,
}


class SBSkeleton(SBObject):
    _needless = ("update",)

    def __init__(self, name: str, path: Path | None) -> None:
        super().__init__(name)
        self._path, self._factor = path, 1.0
        self._impairments: dict[tuple[str, str], str] = {}  # BML, by its kind and joint
        self._changed: Callable[[str], None] = lambda bml: None

    @cached_property
    def _character(self) -> Character | None:
        return recognise(read_figure(self._path)) if self._path else None

    def _height(self) -> float | None:
        return self._factor * body_of(self._character).measures.height if self._character else None

    def _ranges(self) -> tuple[dict[str, object], ...]:
        return ranges_of(self._character) if self._character else ()

    def _warn_of_limits(self) -> None:
        for message in unused_limits(self._character) if self._character else ():
            lacking(message)

    def _matched(self, name: str) -> str | None:
        """H-Anim's name for the file's own, or for SmartBody's standard one."""
        if self._character:
            names = self._character.figure.skeleton.names
            if own := [hanim_name for hanim_name, joint in self._character.joints.items() if names[joint] == name]:
                return own[0]
        return None if (joint := joint_named(name)) is None else JOINTS[joint]

    def rescale(self, factor: float) -> None:
        self._factor *= factor

    def getJointNames(self) -> list[str]:
        return list(self._character.figure.skeleton.names if self._character else JOINTS)

    def getNumJoints(self) -> int:
        return len(self.getJointNames())

    def getJointByName(self, name: str) -> "SBJoint | None":
        known = self._matched(name) or name in self.getJointNames()
        return SBJoint(self, name) if known else None

    getJointByMappedName = getJointByName


class SBJoint(Forgiving):
    def __init__(self, skeleton: SBSkeleton, name: str) -> None:
        self._skeleton, self._name, self._matched = skeleton, name, skeleton._matched(name) or ""
        index = JOINTS.index(self._matched) if self._matched else -1
        in_trunk = index == hanim.ROOT or hanim.VL5 <= index <= hanim.VT1
        self._site = "trunk" if in_trunk else "neck" if hanim.VC4 <= index <= hanim.SKULL else self._matched
        self._movements = _MOVEMENTS.get(self._site.removeprefix("l_").removeprefix("r_"), {})

    def getName(self) -> str:
        return self._name

    def setUseRotation(self, use: bool) -> None:
        """A joint that may not turn is given a range of nothing, and the rest of the body makes up for it."""
        self._impair("setUseRotation", "joint", dict.fromkeys(self._movements, "-180 180" if use else "0 0"))

    def setPrerotation(self, rotation: SrQuat) -> None:
        """The joint rests that much further round, as far as a body can."""
        w, *axis = rotation
        turn = quat.to_vector(quat.unit(np.array([*axis, w])))
        character = self._skeleton._character
        if character and self._matched in character.joints and (axes := character.figure.skeleton.axes) is not None:
            joint = character.joints[self._matched]
            turn = quat.rotate(quat.mul(character.neutral[joint], axes[joint]), turn)
        turn *= (1.0, -1.0, -1.0) if self._site.startswith("r_") else 1.0
        angles = {name: sign * math.degrees(turn[along]) for name, (along, sign) in self._movements.items()}
        if any(abs(angle) > 0.5 for angle in angles.values()):
            shifts = {name: f"{np.clip(angle, -150, 150):.1f}" for name, angle in angles.items()}
            self._impair("a rotation", "posture", shifts)
        elif turn.any() or not any(rotation):
            lacking(f"{rotation} is no movement that '{self._name}' has, and does nothing.")

    setPostrotation = setPrerotation

    def _impair(self, call: str, kind: str, angles: dict[str, str]) -> None:
        if not self._movements:
            lacking(f"{call} on '{self._name}' has no counterpart in walkon, and does nothing.")
            return
        values = " ".join(f'{name}="{value}"' for name, value in angles.items())
        bml = self._skeleton._impairments[kind, self._site] = f'<walkon:impairment {kind}="{self._site}" {values}/>'
        self._skeleton._changed(bml)
