"""Reads a BVH file in centimetres, as walkon writes them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from walkon.body.skeleton import Skeleton
from walkon.errors import InputError
from walkon.formats.delimited import Line, numbers, read_lines, table
from walkon.geometry import quat
from walkon.motion.capture import SkeletonMotion

_METRES = 0.01
_MOST_JOINTS = 1000
_CHANNELS = tuple(axis + kind for kind in ("position", "rotation") for axis in "xyz")


@dataclass(slots=True)
class _Joint:
    name: str
    parent: int
    offset: list[float] = field(default_factory=lambda: [0.0, 0.0, 0.0])
    channels: list[int] = field(default_factory=list)  # places in _CHANNELS


def read_bvh(path: Path) -> SkeletonMotion:
    """The root's offset is left at zero, since the file does not say where the floor is."""
    lines = read_lines(path)
    at = next((index for index, (_, text) in enumerate(lines) if text.casefold().split()[:1] == ["frame"]), None)
    joints = _joints(lines[:at])
    if at is None or not joints:
        raise InputError("this is no BVH file: it needs a ROOT and a Frame Time")
    (step,) = numbers([lines[at][1].replace(":", " ").split()[-1]], lines[at][0])
    if not step > 1e-5:
        raise InputError("the Frame Time must be above 0", line=lines[at][0])
    rows = table(lines[at + 1 :], " ", sum(len(joint.channels) for joint in joints))
    columns = iter(rows.T)
    root, rotations = np.zeros((len(rows), 3)), quat.identity(len(rows), len(joints))
    for index, joint in enumerate(joints):
        for channel, values in zip(joint.channels, columns, strict=False):
            if channel >= 3:
                turn = quat.from_axis_angle(np.eye(3)[channel - 3], np.radians(values))
                rotations[:, index] = quat.mul(rotations[:, index], turn)
            elif index == 0:
                root[:, channel] = values * _METRES
    offsets = np.array([[0.0, 0.0, 0.0], *(joint.offset for joint in joints[1:])]) * _METRES
    parents = np.array([joint.parent for joint in joints], np.int32)
    skeleton = Skeleton(tuple(joint.name for joint in joints), parents, offsets)
    return SkeletonMotion(skeleton, round(1 / step, 4), root, rotations)


def _joints(lines: Sequence[Line]) -> list[_Joint]:
    joints: list[_Joint] = []
    inside: list[int | None] = []  # None for an End Site
    for number, text in lines:
        word, *rest = text.replace("{", " ").split() or [""]
        word, joint = word.casefold(), inside[-1] if inside else None
        if word in ("root", "joint"):
            if not rest or (joints and joint is None) or len(joints) == _MOST_JOINTS:
                raise InputError(f"a joint needs a name and a parent, and the limit is {_MOST_JOINTS}", line=number)
            inside.append(len(joints))
            joints.append(_Joint(rest[0], -1 if joint is None else joint))
        elif word == "end":
            inside.append(None)
        elif word == "offset" and joint is not None:
            joints[joint].offset = numbers(rest, number)
            if len(rest) != 3 or np.isnan(joints[joint].offset).any():
                raise InputError("an OFFSET is three numbers", line=number)
        elif word == "channels" and joint is not None:
            if unknown := [name for name in rest[1:] if name.casefold() not in _CHANNELS]:
                raise InputError(f"'{unknown[0][:40]}' is no channel, such as Xrotation", line=number)
            joints[joint].channels = [_CHANNELS.index(name.casefold()) for name in rest[1:]]
        del inside[max(0, len(inside) - text.count("}")) :]
    return joints
