"""What a user says of a file where walkon's own findings are wrong."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field

from walkon.body.hanim import JOINTS
from walkon.documents import Document, Section, Text, Whole
from walkon.errors import InputError, suggest
from walkon.text import read_number

UNITS = {"m": 1.0, "cm": 0.01, "mm": 0.001, "dm": 0.1, "in": 0.0254, "ft": 0.3048, "cmu": 0.0254 / 0.45}
AXES = ("+x", "-x", "+y", "-y", "+z", "-z")
_LEAST_UNIT, _MOST_UNIT = 1e-6, 1e3


@dataclass(frozen=True, slots=True)
class Overrides:
    unit: float | None = None  # metres
    up: str | None = None  # one of AXES
    forward: str | None = None
    joints: tuple[tuple[str, str], ...] = ()  # H-Anim's name, and the file's
    source: str | None = field(default=None, compare=False)  # the map file
    lines: Mapping[str, int] = field(default_factory=dict, compare=False)  # where it has each joint


class JointMapFile(Section):
    walkon: Whole
    unit: Text | None = None
    up: Text | None = None
    forward: Text | None = None
    joints: dict[str, Text] | None = None


def read_overrides(
    unit: str | float | None = None,
    up: str | None = None,
    forward: str | None = None,
    map_path: str | os.PathLike[str] | None = None,
) -> Overrides:
    """The arguments win over the map file."""
    filed = Overrides() if map_path is None else _read_map(map_path)
    up, forward = _axis("up", up) or filed.up, _axis("forward", forward) or filed.forward
    if up and forward and up[1] == forward[1]:
        raise InputError(f"up is {up} and forward is {forward}; they must be different axes.")
    return Overrides(_unit(unit) or filed.unit, up, forward, filed.joints, filed.source, filed.lines)


def _read_map(path: str | os.PathLike[str]) -> Overrides:
    document = Document(path)
    entry = document.read(JointMapFile)
    joints = entry.joints or {}
    for name in joints:
        if name not in JOINTS:
            raise document.error(f"walkon has no H-Anim joint of this name. {suggest(name, JOINTS)}", "joints", name)
    with document.locating():
        axes = _axis("up", entry.up), _axis("forward", entry.forward)
        lines = {name: document.line("joints", name) for name in joints}
        return Overrides(_unit(entry.unit), *axes, tuple(joints.items()), document.source, lines)


def _unit(given: str | float | None) -> float | None:
    if given is None:
        return None
    text = str(given).strip().lower()
    if text in UNITS:
        return UNITS[text]
    if text.isalpha():
        raise InputError(f"unit is '{given}'; it must be a number of metres or one of {', '.join(UNITS)}.")
    if not _LEAST_UNIT <= (metres := read_number(text)) <= _MOST_UNIT:
        raise InputError(f"unit is {given}; it must be from {_LEAST_UNIT:g} to {_MOST_UNIT:g} metres.")
    return metres


def _axis(name: str, given: str | None) -> str | None:
    if given is None:
        return None
    text = str(given).strip().lower().replace("\u2212", "-")
    if (axis := text if len(text) > 1 else "+" + text) not in AXES:
        raise InputError(f"{name} is '{given}'; it must be one of {', '.join(AXES)}.")
    return axis
