"""Reads Acclaim's skeletons (.asf) and motions (.amc), the form of the CMU and HDM05 databases."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath

import numpy as np

from walkon.arrays import Floats
from walkon.body.skeleton import Skeleton
from walkon.errors import InputError, suggest
from walkon.formats.nodes import make_clip
from walkon.formats.tokens import LARGEST, Tokens, check_size, naming, number_in, siblings
from walkon.geometry import quat
from walkon.motion.capture import MOST_BYTES
from walkon.motion.clip import Clip
from walkon.motion.figure import Figure, Site, Stated
from walkon.text import read_text

_INCH = 0.0254
_USUAL_RATE = 120.0
_FREEDOMS = ("tx", "ty", "tz", "rx", "ry", "rz", "l")
_PUNCTUATION = str.maketrans("(),", "   ")


@dataclass(slots=True)
class _Bone:
    name: str
    line: int
    direction: Floats = field(default_factory=lambda: np.zeros(3))
    length: float = 0.0
    axis: Floats = field(default_factory=lambda: np.zeros(3))
    order: str = "XYZ"  # of `axis`, the first turn first
    freedoms: list[str] = field(default_factory=list)

    @property
    def reach(self) -> Floats:
        return self.direction * self.length


@dataclass(slots=True)
class _Rig:
    bones: dict[str, _Bone]  # by their names in lower case; once linked, parents come first
    parents: list[int] = field(default_factory=lambda: [-1])
    position: list[float] = field(default_factory=lambda: [0.0, 0.0, 0.0])
    scale: float = 1.0  # Lengths are inches times this.
    radians: float = np.pi / 180  # in the unit of angles


def read_acclaim(path: Path, skeleton: Path | None = None, *, likely: Path | None = None) -> Figure:
    """An .asf alone, or an .amc on `skeleton` or else on its namesake beside it, or else on `likely`.

    A joint has its bone's name and lies at the bone's start.
    """
    moving, notes, clips = path.suffix.lower() == ".amc", list[str](), {}
    text = read_text(path, max_bytes=MOST_BYTES) if moving else ""
    rigged = (skeleton or _skeleton_beside(path, text, likely)) if moving else path
    with naming(rigged):
        rig = _read_rig(Tokens(_lines(read_text(rigged).translate(_PUNCTUATION))))
    bones = list(rig.bones.values())
    offsets = np.array([rig.position, *(bones[parent].reach for parent in rig.parents[1:])], np.float32)
    joints = Skeleton(tuple(bone.name for bone in bones), np.array(rig.parents, np.int32), offsets)
    if moving:
        notes.append(f"The skeleton is {rigged.name}.")
        with naming(path):
            clips[path.stem] = _clip(rig, joints, *_read_frames(text, rig, rigged.name, notes))
    sites = tuple(Site("", at, bone.reach) for at, bone in enumerate(bones) if at not in rig.parents)
    stated = Stated(unit=_INCH / rig.scale)
    return Figure(str(path), "ASF/AMC" if moving else "ASF", joints, None, clips, sites, stated, tuple(notes))


def _lines(text: str) -> Iterator[tuple[int, list[str]]]:
    return ((number, line.partition("#")[0].split()) for number, line in enumerate(text.split("\n"), 1))


def _skeleton_beside(path: Path, text: str, likely: Path | None) -> Path:
    """02_01.amc belongs to 02.asf. Failing that, to the one that its first line names, or to the only one."""
    found, stem = siblings(path, ".asf"), path.stem.casefold()
    if starts := [each for each in found if re.match(re.escape(each.stem.casefold()) + r"(?!\d)", stem)]:
        return max(starts, key=lambda each: len(each.stem))
    named = PureWindowsPath(text[:1000].partition("\n")[0].removeprefix("#!OML:ASF").strip()).name.casefold()
    found = [each for each in found if each.name.casefold() == named] or ([likely] if likely else found)
    if len(found) == 1:
        return found[0]
    there = f"none of the {len(found)} beside it has its name" if found else "there is none beside it"
    raise InputError(f"an .amc motion needs its .asf skeleton, and {there}; name one with --skeleton", source=str(path))


def _read_rig(tokens: Tokens) -> _Rig:
    rig, links, sections = _Rig({"root": _Bone("root", 1)}), list[tuple[int, list[str]]](), list[str]()
    bone: _Bone | None = None
    closed = False
    while tokens.peek():
        written = tokens.take("")
        word, section = written.casefold(), sections[-1] if sections else ""
        if word.startswith(":"):
            sections.append(word)
        elif not section:
            raise tokens.error(f"this is no ASF file: it begins with '{written[:40]}', and not such as ':version'")
        elif section == ":units" and word == "length":
            rig.scale = tokens.number("the scale of lengths")
            if not rig.scale > 1 / LARGEST:
                raise tokens.error("the scale of lengths must be above 0")
        elif section == ":units" and word == "angle":
            rig.radians = 1.0 if tokens.take("deg or rad").casefold().startswith("rad") else np.pi / 180
        elif section == ":root" and word == "position":
            rig.position = tokens.numbers(3, "the root's position")
        elif section == ":root":
            _read_field(tokens, word, rig.bones["root"])
        elif section == ":bonedata" and word == "begin":
            bone = _Bone("", tokens.line)
        elif section == ":bonedata" and bone and word == "end":
            if not bone.name or rig.bones.setdefault(bone.name.casefold(), bone) is not bone:
                raise tokens.error(f"each bone needs a name of its own, and this one's is '{bone.name}'")
            check_size(len(rig.bones), 0, tokens.line)
        elif section == ":bonedata" and bone:
            _read_field(tokens, word, bone)
        elif section == ":hierarchy" and word in ("begin", "end"):
            closed = word == "end"
        elif section == ":hierarchy":
            links.append((tokens.line, [written, *tokens.rest_of_line()]))
        tokens.rest_of_line()
    if not closed:
        raise tokens.error("the file is cut short, or is no ASF file: it needs a ':hierarchy' that closes with 'end'")
    return _linked(rig, links)


def _read_field(tokens: Tokens, word: str, bone: _Bone) -> None:
    if word == "name":
        bone.name = tokens.take("a name")
    elif word == "direction":
        bone.direction = np.array(tokens.numbers(3, "a direction"))
    elif word == "length":
        bone.length = tokens.number("a length")
    elif word in ("axis", "orientation"):
        if tokens.at_number():
            bone.axis = np.array(tokens.numbers(3, "an angle"))
        bone.order = "".join(tokens.rest_of_line()).upper() or bone.order
        if sorted(bone.order) != ["X", "Y", "Z"]:
            raise tokens.error(f"'{bone.order[:40]}' is no order of axes, such as XYZ")
    elif word in ("dof", "order"):
        bone.freedoms = [each.casefold() for each in tokens.rest_of_line()]
        if len(set(bone.freedoms) & set(_FREEDOMS)) < len(bone.freedoms):
            raise tokens.error(f"the degrees of freedom are {', '.join(_FREEDOMS)}, each at most once")


def _linked(rig: _Rig, links: list[tuple[int, list[str]]]) -> _Rig:
    children: dict[str, list[str]] = {name: [] for name in rig.bones}
    placed = {"root": 1}
    for line, names in links:
        for at, name in enumerate(names):
            if name.casefold() not in rig.bones:
                raise InputError(f"there is no bone '{name[:40]}'. {suggest(name, rig.bones)}", line=line)
            if at and name.casefold() in placed:
                raise InputError(
                    f"'{name}' is in the tree already, so this makes a cycle or a second parent", line=line
                )
            if at:
                placed[name.casefold()] = line
                children[names[0].casefold()].append(name.casefold())
    order, waiting = dict[str, _Bone](), [("root", -1)]
    rig.parents = []
    while waiting:
        name, parent = waiting.pop()
        waiting += [(child, len(order)) for child in reversed(children[name])]
        order[name] = rig.bones.pop(name)
        rig.parents.append(parent)
    for name, bone in rig.bones.items():
        cause = f"'{bone.name}' does not hang from the root: it has no parent, or its parents form a cycle"
        raise InputError(cause, line=placed.get(name, bone.line))
    rig.bones = order
    return rig


def _read_frames(text: str, rig: _Rig, skeleton: str, notes: list[str]) -> tuple[float, float, dict[str, Floats]]:
    """The rate, the radians in the unit of angles, and each bone's values (frames, freedoms)."""
    fps, radians, whole, last = 0.0, rig.radians, False, 1
    frames: list[dict[str, list[float]]] = []
    for line, words in _lines(text):
        if not words:
            continue
        name, last = words[0].casefold(), line
        if name.startswith(":"):
            whole |= name == ":fully-specified"
            radians = {":degrees": np.pi / 180, ":radians": 1.0}.get(name, radians)
            if name == ":samples-per-second" and not 1 <= (fps := number_in(words[-1], "the rate", line)) <= 1e5:
                raise InputError("the rate must be from 1 to 100,000 samples a second", line=line)
        elif name.isdigit() and len(words) == 1:
            frames.append({})
            check_size(len(rig.bones), len(frames), line)
        elif not frames:
            raise InputError(f"this is no AMC file: a frame's number should be here, not '{words[0][:40]}'", line=line)
        elif name not in rig.bones:
            raise InputError(f"{skeleton} has no bone '{words[0][:40]}'", line=line)
        elif len(words) - 1 != (wanted := len(rig.bones[name].freedoms)):
            raise InputError(f"{words[0]} has {len(words) - 1} values, and {skeleton} gives it {wanted}", line=line)
        else:
            frames[-1][name] = [number_in(word, "a bone's value", line) for word in words[1:]]
    if not frames or not frames[-1] or (whole and len(frames[-1]) < len(frames[0])):
        raise InputError("the file is cut short: it does not end with a whole frame", line=last)
    if not fps:
        notes.append(f"The file states no rate; {_USUAL_RATE:g} frames a second, the usual one, is assumed.")
    values = {}
    for name, bone in rig.bones.items():
        held = [0.0] * len(bone.freedoms)  # A bone that a frame leaves out stays as it was.
        values[name] = np.array([held := frame.get(name, held) for frame in frames])
    return fps or _USUAL_RATE, radians, values


def _clip(rig: _Rig, skeleton: Skeleton, fps: float, radians: float, values: dict[str, Floats]) -> Clip:
    frames = len(values["root"])
    rotations, offsets = quat.identity(frames, len(rig.bones)), np.tile(skeleton.offsets.astype(float), (frames, 1, 1))
    for joint, (name, bone) in enumerate(rig.bones.items()):
        axes = _turn(bone.order, bone.axis[["XYZ".index(axis) for axis in bone.order]] * rig.radians)
        turns = [at for at, each in enumerate(bone.freedoms) if each[0] == "r"]
        turn = _turn("".join(bone.freedoms[at][1].upper() for at in turns), values[name][:, turns] * radians)
        rotations[:, joint] = quat.mul(quat.mul(axes, turn), quat.inverse(axes))
        for freedom, track in zip(bone.freedoms, values[name].T, strict=True):
            if freedom == "l":
                offsets[:, skeleton.parents == joint] += track[:, None, None] * bone.direction
            elif freedom[0] == "t" and joint == 0:
                offsets[:, 0, "xyz".index(freedom[1])] += track
            elif freedom[0] == "t":
                offsets[:, joint] += track[:, None] * quat.rotate(axes, np.eye(3)["xyz".index(freedom[1])])
    return make_clip(skeleton, fps, offsets[:, 0], rotations, offsets)


def _turn(order: str, angles: Floats) -> Floats:
    """Acclaim lists turns in the order that they are made."""
    return quat.from_euler(order[::-1], angles[..., ::-1])
