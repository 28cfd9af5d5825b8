"""Reads Biovision's BVH. The format stores neither a unit nor an up axis."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np

from walkon.arrays import Floats, Ints
from walkon.body.hanim_levels import STANDARD
from walkon.body.skeleton import Skeleton
from walkon.errors import InputError
from walkon.formats.nodes import distinct, make_clip
from walkon.formats.numerals import SPARE, plain_table
from walkon.formats.tokens import LARGEST, Tokens, check_size, naming, number_in
from walkon.geometry.rigid import NO_TURN, mul, put_quat, quat_at
from walkon.kernels import kernel
from walkon.motion.capture import MOST_BYTES
from walkon.motion.clip import Clip
from walkon.motion.figure import Figure, Site, Stated
from walkon.outputs import note_input
from walkon.text import decode, read_text

_CHANNELS = {axis + kind: (kind, at) for kind in ("position", "rotation", "scale") for at, axis in enumerate("xyz")}
_WORD = re.compile(r"[{}]|(?i:\b(?:frames|time)\s*:)|[^\s{}]+")
_HEADER_END = re.compile(rb"\n[ \t]*Frame Time:[^\n]*\n")
_LINE = re.compile("^.*", re.MULTILINE)
_AT_ONCE = 256  # frames, whose sines stay in the cache
_RATES = (1e-2, 1e5)  # frames a second


@dataclass(slots=True)
class _Joint:
    name: str
    parent: int
    offset: list[float] = field(default_factory=lambda: [0.0, 0.0, 0.0])
    channels: list[tuple[str, int, int]] = field(default_factory=list)  # kind, axis and column


def read_bvh(path: Path) -> Figure:
    """Every frame is kept. The one clip is named after the file."""
    note_input(path)
    with suppress(InputError, OSError, ValueError):  # Whatever is wrong or unusual is met again, and explained.
        if path.is_file() and (size := path.stat().st_size) <= MOST_BYTES:
            data = np.empty(size + SPARE, np.uint8)
            with path.open("rb") as file:
                data[file.readinto(data.data[:size]) :] = ord("\n")
            if header := _HEADER_END.search(data.data, 0, 2**20):
                text, frames = decode(data[: header.end()].tobytes()), data[header.end() :]
                return _read(path, text, partial(plain_table, frames))
    return _read(path, read_text(path, max_bytes=MOST_BYTES))


def _read(path: Path, text: str, quickly: Callable[[int, int], Floats | None] | None = None) -> Figure:
    """With `quickly`, which gives the frames, the text is the header alone."""
    line_ends = list[int]()

    def words() -> Iterator[tuple[int, list[str]]]:
        for line in _LINE.finditer(text):
            line_ends.append(line.end())
            if not line[0].lstrip().startswith("#"):
                yield len(line_ends), ["".join(word.split()) for word in _WORD.findall(line[0])]

    with naming(path):
        tokens, notes = Tokens(words()), list[str]()
        joints, sites, width = _hierarchy(tokens, notes)
        names, parents = distinct([each.name for each in joints]), [each.parent for each in joints]
        skeleton = Skeleton(names, np.array(parents, np.int32), np.array([each.offset for each in joints], np.float32))
        tokens.expect("MOTION")
        _label(tokens, "Frames")
        stated = tokens.count("the count of frames")
        tokens.expect("Frame")
        _label(tokens, "Time")
        step, clips = tokens.number("the seconds of a frame"), {}
        motion = " ".join(tokens.rest_of_line()) + text[line_ends[tokens.line - 1] :]
        if quickly is None:
            rows = _rows([""] * (tokens.line - 1) + motion.split("\n"), tokens.line, width, stated, len(joints), notes)
        elif motion.strip() or not stated * width or (table := quickly(stated, width)) is None:
            raise InputError("the frames are no plain table")
        else:
            rows = table
        check_size(len(joints), len(rows), tokens.line)
        if len(rows):  # A single pose may well say that it lasts no time.
            fps = 30.0 if len(rows) == 1 and not step else _rate(step, tokens.line)
            clips[path.stem] = _clip(skeleton, joints, fps, rows, notes)
    return Figure(str(path), "BVH", skeleton, None, clips, tuple(sites), _stated(names), tuple(notes))


def _stated(names: tuple[str, ...]) -> Stated:
    """A file with H-Anim 2's names is most likely walkon's, and so in centimetres however small the person is."""
    joints = {name: joint for joint, name in enumerate(names) if name in STANDARD}
    return Stated(unit=0.01, joints=joints) if "humanoid_root" in joints else Stated()


def _hierarchy(tokens: Tokens, notes: list[str]) -> tuple[list[_Joint], list[Site], int]:
    if not tokens.skip("hierarchy") and tokens.peek() != "root":
        found = f"begins with '{tokens.take('')[:40]}'" if tokens.peek() else "is empty"
        raise tokens.error(f"this is no BVH file: it {found}, where HIERARCHY should be")
    joints, sites, inside, width = [_Joint("world", -1)], list[Site](), [0], 0
    while len(inside) > 1 or len(joints) == 1 or tokens.peek() == "root":
        joint = joints[inside[-1]]
        word = tokens.take(f"the '}}' of {joint.name}" if inside[-1] else "ROOT")
        if word.casefold() in ("root", "joint"):
            joints.append(_Joint(" ".join(tokens.rest_of_line(until="{")), inside[-1]))
            inside.append(len(joints) - 1)
            check_size(len(joints) - 1, 0, tokens.line)
            tokens.expect("{")
        elif not inside[-1]:
            raise tokens.error(f"ROOT should be here, and not '{word[:40]}'")
        elif word.casefold() in ("end", "endsite"):
            sites.append(Site("", inside[-1], _end_site(tokens)))
        elif word.casefold() == "offset":
            joint.offset = tokens.numbers(3, "one of an OFFSET's three numbers")
        elif word.casefold() == "channels":
            for _ in range(tokens.count("the count of channels")):
                if (channel := tokens.take("a channel")).casefold() not in _CHANNELS:
                    raise tokens.error(f"{joint.name} needs a channel here, such as Xrotation, not '{channel[:40]}'")
                joint.channels.append((*_CHANNELS[channel.casefold()], width))
                width += 1
            if len(joint.channels) > len(_CHANNELS):
                raise tokens.error(f"{joint.name} has more than {len(_CHANNELS)} channels")
        elif word == "}":
            inside.pop()
        else:
            raise tokens.error(f"{joint.name} needs OFFSET, CHANNELS, JOINT, End Site or '}}' here, not '{word[:40]}'")
    if (roots := sum(each.parent == 0 for each in joints)) > 1:
        notes.append(f"The file's {roots} roots hang from an added joint, 'world'.")
        return joints, sites, width
    for joint in joints:
        joint.parent -= 1
    return joints[1:], [Site("", site.joint - 1, site.offset) for site in sites], width


def _end_site(tokens: Tokens) -> Floats:
    tokens.rest_of_line(until="{")
    tokens.expect("{")
    offset = tokens.numbers(3, "one of an OFFSET's three numbers") if tokens.skip("offset") else [0.0, 0.0, 0.0]
    if tokens.skip("channels"):
        tokens.expect("0")
    tokens.expect("}")
    return np.array(offset)


def _label(tokens: Tokens, label: str) -> None:
    if not tokens.skip(label.casefold()):
        tokens.expect(label + ":")


def _rate(step: float, line: int) -> float:
    """A whole number of frames a second, if the time differs from that only by its rounding."""
    if not _RATES[0] * step <= 1 <= _RATES[1] * step:
        cause = f"the Frame Time must be from {1 / _RATES[1]:g} to {1 / _RATES[0]:g} seconds, and is {step:g}"
        raise InputError(cause, line=line)
    whole, decimals = max(round(1 / step), 1), len(f"{step:.12f}".rstrip("0").partition(".")[2])
    return float(whole) if abs(1 / whole - step) <= min(10.0**-decimals, 1.1e-3 * step) else 1 / step


def _rows(lines: list[str], header: int, width: int, stated: int, joints: int, notes: list[str]) -> Floats:
    """The numbers from line `header` on, (frames, width)."""
    filled = [at for at in range(header - 1, len(lines)) if lines[at].lstrip()[:1] not in ("", "#")]
    check_size(joints, min(len(filled), stated or len(filled)), header)
    rows = _table(lines, filled, width, stated) if filled else np.zeros((0, width))
    check_size(joints, len(rows), header)
    # Some exporters count one frame too many. With more missing, the file's end was lost.
    if width and (len(rows) < stated - 1 or (stated and not len(rows))):
        cause = f"the file is cut short: it says 'Frames: {stated}' and holds {len(rows)}"
        raise InputError(f"{cause}. If it is whole, correct that count", line=filled[-1] + 1 if filled else header)
    if len(rows) != stated:
        notes.append(f"The file says that it has {stated} frames, and holds {len(rows)}.")
    return rows


def _table(lines: list[str], filled: list[int], width: int, stated: int) -> Floats:
    with suppress(ValueError):
        rows = np.loadtxt([lines[at] for at in filled], ndmin=2, comments=None)
        if rows.shape[1] == width and (np.abs(rows) < LARGEST).all():
            return rows
    counts = [len(lines[at].split()) for at in filled]
    if sum(counts) != stated * width:  # If it is, frames are only laid out over other lines.
        for at, count in zip(filled, counts, strict=True):
            if count != width:
                cut = "the file is cut short: " if at == filled[-1] and count < width else ""
                raise InputError(
                    f"{cut}the frame has {count} values, and the joints have {width} channels", line=at + 1
                )
    values = [number_in(word, "a channel's value", at + 1) for at in filled for word in lines[at].split()]
    return np.array(values).reshape(-1, width)


def _clip(skeleton: Skeleton, joints: list[_Joint], fps: float, rows: Floats, notes: list[str]) -> Clip:
    kinds: dict[str, list[tuple[int, int, int]]] = defaultdict(list)
    for index, joint in enumerate(joints):
        for kind, axis, column in joint.channels:
            kinds[kind].append((index, axis, column))
    if any(np.abs(rows[:, column] - 1).max() > 1e-3 for _, _, column in kinds["scale"]):
        notes.append("The scale channels are left out.")
    root, offsets = np.tile(np.array(joints[0].offset), (len(rows), 1)), None
    for index, axis, column in kinds["position"]:
        if index == 0:
            root[:, axis] = rows[:, column]
    if moved := [each for each in kinds["position"] if each[0]]:
        indices, axes, columns = np.array(moved).T
        offsets, places = np.tile(skeleton.offsets, (len(rows), 1, 1)), rows[:, columns]
        rest = skeleton.offsets[indices, axes]
        # Position channels replace OFFSET, but a few exporters write what to add, which would fold the body up.
        if len(set(indices)) > 3 and np.median(np.abs(places[0, rest != 0] / rest[rest != 0]).tolist() or 1) < 0.05:
            notes.append("The position channels are near zero, so they are added to the offsets.")
            places = places + rest
        offsets[:, indices, axes] = places
    return make_clip(skeleton, fps, root, _rotations(joints, rows), offsets)


def _rotations(joints: list[_Joint], rows: Floats) -> Floats:
    turns = [
        (at, axis, column)
        for at, joint in enumerate(joints)
        for kind, axis, column in joint.channels
        if kind == "rotation"
    ]
    rotations, channels = np.empty((len(rows), len(joints), 4), np.float32), np.array(turns, np.int64).reshape(-1, 3)
    for first in range(0, len(rows), _AT_ONCE):
        # numpy's sines take eight numbers at a time, and a kernel's only one.
        halves = np.multiply(rows[first : first + _AT_ONCE], np.pi / 360, dtype=np.float32)
        _turn(channels, np.cos(halves), np.sin(halves), rotations[first : first + _AT_ONCE])
    return rotations


@kernel
def _turn(channels: Ints, cosines: Floats, sines: Floats, rotations: Floats) -> None:
    """A channel is a joint, an axis and a column."""
    for frame in range(len(rotations)):
        pose = rotations[frame]
        for joint in range(len(pose)):
            put_quat(pose, joint, NO_TURN)
        for at in range(len(channels)):
            joint, axis, column = channels[at, 0], channels[at, 1], channels[at, 2]
            sine = sines[frame, column]
            own = (
                sine * (axis == 0) + 0.0,
                sine * (axis == 1) + 0.0,
                sine * (axis == 2) + 0.0,
                cosines[frame, column] + 0.0,
            )
            put_quat(pose, joint, mul(quat_at(pose, joint), own))
