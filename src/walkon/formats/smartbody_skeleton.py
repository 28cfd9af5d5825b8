"""Parses SmartBody's skeletons (.sk)."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from walkon.arrays import Floats
from walkon.formats.tokens import Tokens, check_size, naming
from walkon.geometry import quat
from walkon.text import read_text

# The numbers in each kind of channel. Quat's three are an axis times an angle in radians.
WIDTHS = dict.fromkeys(("xpos", "ypos", "zpos", "xrot", "yrot", "zrot", "twist"), 1) | {"swing": 2, "quat": 3}
TURNS = {"xrot": 0, "yrot": 1, "zrot": 2, "twist": 2}  # the channels that turn about one axis

_WORD = re.compile(r'#.*|"[^"]*"|[{};]|[^\s{};#]+')
_UNIT = re.compile(r"#.*\bUnits:\s*(mm|cm|m|in|ft)\b", re.IGNORECASE)
_METRES = {"mm": 0.001, "cm": 0.01, "m": 1.0, "in": 0.0254, "ft": 0.3048}
_UNUSED = {"visgeo", "colgeo", "modelmat", "modelrot", "ik", "mass"}


@dataclass(slots=True)
class Joint:
    """Its transform is a move by the offset and position channels x `before` x its channels' turn x `after`."""

    name: str
    parent: int
    offset: Floats = field(default_factory=lambda: np.zeros(3))
    before: Floats = field(default_factory=quat.identity)
    after: Floats = field(default_factory=quat.identity)
    euler: str = "YXZ"  # the first turn first
    channels: dict[str, list[float]] = field(default_factory=dict)  # by kind, with the values at rest if there are any
    limits: dict[str, tuple[int, list[float]]] = field(default_factory=dict)  # by kind of channel, with the line


@dataclass(frozen=True, slots=True)
class Rig:
    name: str
    joints: list[Joint]
    unit: float | None  # metres, where a comment states it


def tokens_of(text: str) -> Tokens:
    lines = enumerate(text.split("\n"), 1)
    return Tokens((number, [word for word in _WORD.findall(line) if word[0] != "#"]) for number, line in lines)


def read_rig(path: Path) -> Rig:
    text = read_text(path)
    tokens, name, scale, joints = tokens_of(text), "", 1.0, list[Joint]()
    with naming(path):
        while tokens.peek():
            word = tokens.take("").casefold()
            if word in ("set_name", "name"):
                name = tokens.take("a name").strip('"')
            elif word in ("set_scale", "scale"):
                scale = tokens.number("a scale")
            elif word == "root" and not joints:
                joints = _read_tree(tokens)
            elif word == "joint" and joints:  # This adds to a joint of the tree above.
                _read_addition(tokens, joints)
            elif word == "}":
                raise tokens.error("this '}' closes nothing")
        if not joints:
            raise tokens.error("this is no SmartBody skeleton, or is cut short: it has no 'root'")
    for joint in joints:
        joint.offset = joint.offset * scale
    unit = _UNIT.search(text[:2000])
    return Rig(name, joints, _METRES[unit[1].lower()] if unit and scale == 1 else None)


def _read_tree(tokens: Tokens) -> list[Joint]:
    joints, inside = list[Joint](), [-1]
    while not joints or len(inside) > 1:
        if not joints or tokens.skip("joint"):
            joints.append(Joint(tokens.take("a joint's name").strip('"'), inside[-1]))
            inside.append(len(joints) - 1)
            check_size(len(joints), 0, tokens.line)
            tokens.expect("{")
        elif tokens.skip("}"):
            inside.pop()
        else:
            _read_field(tokens, joints[inside[-1]])
    return joints


def _read_addition(tokens: Tokens, joints: list[Joint]) -> None:
    name = tokens.take("a joint's name").strip('"')
    if not (joint := next((each for each in joints if each.name == name), None)):
        raise tokens.error(f"'{name[:40]}' is outside the root's braces")
    tokens.expect("{")
    while not tokens.skip("}"):
        _read_field(tokens, joint)


def _read_field(tokens: Tokens, joint: Joint) -> None:
    written = tokens.take(f"the '}}' of {joint.name}")
    word = written.casefold()
    if word in ("offset", "center"):
        joint.offset = np.array(tokens.numbers(3, "one of an offset's three numbers"))
    elif word in ("prerot", "framerot"):
        joint.before = _read_turn(tokens)
    elif word == "postrot":
        joint.after = _read_turn(tokens)
    elif word == "channel":
        _read_channel(tokens, joint)
    elif word == "euler":
        order = tokens.take("an order of axes").upper()
        if len(set(order) & set("XYZ")) < len(order):
            raise tokens.error(f"'{order[:40]}' is no order of axes, such as YXZ")
        joint.euler = order
    elif word == "align":
        kind, along = tokens.take("pre or post").casefold(), np.array(tokens.numbers(3, "a direction"))
        turn = quat.between(np.eye(3)[2], along) if along.any() else quat.identity()
        joint.before = quat.mul(joint.before, turn) if kind.startswith("pre") else joint.before
        joint.after = quat.mul(quat.inverse(turn), joint.after) if "post" in kind else joint.after
    elif word in _UNUSED:
        tokens.rest_of_line(until="}")
        while tokens.at_number():
            tokens.take("")
    else:
        raise tokens.error(f"{joint.name} needs such as offset, channel, joint or '}}' here, not '{written[:40]}'")


def _read_turn(tokens: Tokens) -> Floats:
    tokens.skip("axis")
    axis = np.array(tokens.numbers(3, "one of an axis's three numbers"))
    tokens.skip("ang")
    return quat.from_vector(quat.unit(axis) * np.radians(tokens.number("an angle")))


def _read_channel(tokens: Tokens, joint: Joint) -> None:
    kind = tokens.take("a kind of channel").casefold()
    if kind not in WIDTHS:
        raise tokens.error(f"'{kind[:40]}' is no kind of channel, such as XPos or Quat")
    joint.channels[kind] = []
    if kind == "quat" and tokens.peek() == "axis":
        joint.channels[kind] = quat.to_vector(_read_turn(tokens)).tolist()
    elif kind == "swing" and tokens.skip("axis"):
        axis = quat.unit(np.array(tokens.numbers(2, "one of a swing's two numbers")))
        tokens.skip("ang")
        joint.channels[kind] = (axis * np.radians(tokens.number("an angle"))).tolist()
    elif WIDTHS[kind] == 1 and tokens.at_number():
        joint.channels[kind] = [tokens.number("a value")]
    while tokens.peek() in ("free", "frozen", "lim") or tokens.at_number():
        if tokens.take("").casefold() == "lim":
            joint.limits[kind] = tokens.line, tokens.numbers(2, "one of a limit's two numbers") if kind in TURNS else []
