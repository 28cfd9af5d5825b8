"""Reads SmartBody's motions (.skm), each on a skeleton (.sk)."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from walkon.arrays import Floats
from walkon.errors import InputError
from walkon.formats.nodes import Nodes, compose
from walkon.formats.smartbody_skeleton import TURNS, WIDTHS, Joint, Rig, read_rig, tokens_of
from walkon.formats.tokens import Tokens, check_size, naming, siblings
from walkon.geometry import quat
from walkon.motion.capture import MOST_BYTES
from walkon.motion.figure import Figure, Limit, Stated
from walkon.text import read_text

# Two names mislead: SmartBody's emphasis is BML's stroke, and its stroke is the end of BML's.
_SYNCS = {
    "ready": "ready",
    "strokestart": "strokeStart",
    "emphasis": "stroke",
    "strokeemphasis": "stroke",
    "stroke": "strokeEnd",
    "strokeend": "strokeEnd",
    "relax": "relax",
}
_USUAL_RATE, _FASTEST = 30.0, 1000.0
_MOST_SKELETONS = 100  # that are tried beside a motion


@dataclass(frozen=True, slots=True, eq=False)
class _Motion:
    times: Floats  # (keys,) from 0
    channels: dict[str, dict[str, Floats]]  # by joint and kind, each (keys, its width)
    syncs: dict[str, float]
    line: int  # of its last key


def read_smartbody(path: Path, skeleton: Path | None = None, *, likely: Path | None = None) -> Figure:
    """An .sk alone, or an .skm on `skeleton`, or else on the .sk beside it that fits best.

    `likely` is tried with those, and taken unless another has more of the motion's joints.
    """
    notes, motion = list[str](), None
    if path.suffix.lower() == ".skm":
        with naming(path):
            motion = _read_motion(tokens_of(read_text(path, max_bytes=MOST_BYTES)))
            rig = _fitting(motion, path, [skeleton] if skeleton else siblings(path, ".sk"), likely, notes)
    else:
        rig = read_rig(path)
    rest = np.stack([compose(*_posed(joint, {}, 1), np.ones(3))[0] for joint in rig.joints])
    nodes = Nodes([joint.name for joint in rig.joints], [joint.parent for joint in rig.joints], rest)
    clips = {}
    if motion:
        with naming(path):
            fps, local = _sampled(motion, rig.joints)
        clips[path.stem] = replace(nodes.clip(fps, local), syncs=motion.syncs)
    kind = "SmartBody motion" if motion else "SmartBody skeleton"
    stated, limits = Stated(rig.unit, "+y", "+z"), () if motion else tuple(_limits(rig, nodes.skeleton.names))
    return Figure(str(path), kind, nodes.skeleton, None, clips, (), stated, tuple(notes), limits)


def _limits(rig: Rig, names: Sequence[str]) -> Iterator[Limit]:
    for name, joint in zip(names, rig.joints, strict=True):
        for kind, (line, ends) in joint.limits.items():
            if kind in TURNS:
                axis, rest = quat.rotate(quat.inverse(joint.after), np.eye(3)[TURNS[kind]]), sum(joint.channels[kind])
                yield Limit(name, line, axis, (min(ends) - rest, max(ends) - rest))
            else:
                yield Limit(name, line, None)


def _read_motion(tokens: Tokens) -> _Motion:
    if not tokens.skip("skmotion", "homotion", "knmotion"):
        found = f"begins with '{tokens.take('')[:40]}'" if tokens.peek() else "is empty"
        raise tokens.error(f"this is no SmartBody motion: it {found}, where SkMotion should be")
    if tokens.skip("name"):
        tokens.take("a name")
    tokens.expect("channels")
    names = []
    for _ in range(tokens.count("the count of channels")):
        joint, kind = tokens.take("a joint's name").strip('"'), tokens.take("a kind of channel")
        if kind.casefold() not in WIDTHS:
            raise tokens.error(f"'{kind[:40]}' is no kind of channel, such as XPos or Quat")
        names.append((joint, kind.casefold()))
    if tokens.skip("start_kt"):
        tokens.number("a time")  # It shifts every key alike, and a clip begins at its first.
    tokens.expect("frames")
    count, widths = tokens.count("the count of frames"), [WIDTHS[kind] for _, kind in names]
    check_size(len({joint for joint, _ in names}), count, tokens.line)
    times, rows = list[float](), []
    for frame in range(count):
        if not tokens.skip("kt"):
            found = tokens.take(f"frame {frame + 1} of {count}")
            raise tokens.error(f"frame {frame + 1} of {count} should begin here with 'kt', and not '{found[:40]}'")
        times.append(tokens.number("a time"))
        if frame and times[-1] < times[-2]:
            raise tokens.error("the time runs backward")
        tokens.expect("fr")
        rows.append(tokens.numbers(sum(widths), "a channel's value"))
    if not rows or tokens.peek() == "kt" or tokens.at_number():
        raise tokens.error(f"the values do not fit the file's counts of {count} frames and {len(names)} channels")
    table, line, start = np.array(rows), tokens.line, 0
    channels: dict[str, dict[str, Floats]] = {}
    for (joint, kind), width in zip(names, widths, strict=True):
        channels.setdefault(joint, {})[kind] = table[:, start : start + width]
        start += width
    syncs = {name: min(max(time, times[0]), times[-1]) - times[0] for name, time in _read_syncs(tokens).items()}
    return _Motion(np.array(times) - times[0], channels, syncs, line)


def _read_syncs(tokens: Tokens) -> dict[str, float]:
    syncs = {}
    while tokens.peek():
        name = _SYNCS.get(tokens.take("").casefold().replace("_", ""))
        if name and tokens.skip("time:", "time"):
            tokens.skip(":")
            syncs[name] = tokens.number("a time")
        else:
            tokens.rest_of_line()
    return {name: syncs[name] for name in _SYNCS.values() if syncs.get(name, -1) >= 0}  # -1 is a time not set.


def _fitting(motion: _Motion, path: Path, files: Sequence[Path], likely: Path | None, notes: list[str]) -> Rig:
    if not files and not likely:
        raise InputError("an .skm motion needs its .sk skeleton, and there is none beside it; name one with --skeleton")
    rigs = {likely: read_rig(likely)} if likely else {}
    for file in sorted(files, key=lambda each: not _namesake(path, each.stem))[:_MOST_SKELETONS]:
        with suppress(*(InputError,) * (len(files) > 1)):  # A broken neighbour is no fault of this motion.
            rigs[file] = read_rig(file)

    def fit(file: Path) -> tuple[int, bool, bool]:
        shared = sum(joint.name in motion.channels for joint in rigs[file].joints)
        return shared, file == likely, _namesake(path, file.stem) or _namesake(path, rigs[file].name)

    best = max(rigs, key=fit, default=None)
    if best is None or 2 * fit(best)[0] < len(motion.channels):
        tried = ", ".join(file.name for file in list(rigs or files)[:5])
        cause = (
            f"no skeleton that was tried ({tried}) has half of its joints, such as {next(iter(motion.channels), '')}"
        )
        raise InputError(f"{cause}; name the motion's .sk with --skeleton")
    if len(alike := [file for file in rigs if fit(file) == fit(best)]) > 1:
        best = min(alike, key=lambda file: _off_the_floor(motion, rigs[file]))
    why = f": of {len(alike)} with the motion's joints, it keeps the feet nearest to the floor" * (len(alike) > 1)
    notes.append(f"The skeleton is {best.name}{why}.")
    if missing := [name for name in motion.channels if name not in {joint.name for joint in rigs[best].joints}]:
        notes.append(f"{best.name} lacks {len(missing)} of the motion's joints, such as {missing[0]}.")
    return rigs[best]


def _namesake(motion: Path, skeleton: str) -> bool:
    return re.split("[@_]", motion.stem)[0].casefold() == skeleton.casefold()


def _off_the_floor(motion: _Motion, rig: Rig) -> float:
    """How far the motion lifts or sinks the lowest joint, as a share of the height."""

    def heights(tracks: dict[str, dict[str, Floats]], keys: int) -> Floats:
        world = list[Floats]()
        for joint in rig.joints:
            local = compose(*_posed(joint, tracks.get(joint.name, {}), keys), np.ones(3))
            world.append(world[joint.parent] @ local if world else local)
        return np.array(world)[..., 1, 3]

    rest, lowest = heights({}, 1), heights(motion.channels, len(motion.times)).min(axis=0)
    return float(abs(np.percentile(lowest, 10) - rest.min()) / max(np.ptp(rest), 1e-9))


def _posed(joint: Joint, tracks: dict[str, Floats], keys: int) -> tuple[Floats, Floats]:
    """Places (keys, 3) and rotations (keys, 4) in the parent's frame."""

    def values(*kinds: str) -> Floats:
        rest = {kind: joint.channels.get(kind) or [0.0] * WIDTHS[kind] for kind in kinds}
        return np.hstack([tracks[kind] if kind in tracks else np.tile(rest[kind], (keys, 1)) for kind in kinds])

    kinds, turn = {*tracks, *joint.channels}, quat.from_vector(values("quat"))
    if kinds & {"xrot", "yrot", "zrot"}:
        order = joint.euler[::-1]
        turn = quat.mul(turn, quat.from_euler(order, np.radians(values(*(f"{axis}rot".lower() for axis in order)))))
    if kinds & {"swing", "twist"}:
        swing = quat.from_vector(np.pad(values("swing"), ((0, 0), (0, 1))))
        turn = quat.mul(turn, quat.mul(swing, quat.from_euler("Z", np.radians(values("twist")))))
    return joint.offset + values("xpos", "ypos", "zpos"), quat.mul(quat.mul(joint.before, turn), joint.after)


def _sampled(motion: _Motion, joints: Sequence[Joint]) -> tuple[float, Floats]:
    """A rate, and the joints' matrices (frames, joints, 4, 4). Keys that are unevenly spaced are blended."""
    times = motion.times
    check_size(len(joints), len(times), motion.line)
    poses = [_posed(joint, motion.channels.get(joint.name, {}), len(times)) for joint in joints]
    places, turns = (np.stack(each, axis=1) for each in zip(*poses, strict=True))
    fps = (len(times) - 1) / times[-1] if times[-1] > 1 / _FASTEST else _USUAL_RATE
    if np.abs(times * fps - np.arange(len(times))).max() > 0.05:
        fps = _USUAL_RATE
        check_size(len(joints), times[-1] * fps, motion.line)
        at = np.interp(np.arange(np.ceil(times[-1] * fps - 1e-3) + 1) / fps, times, np.arange(len(times)))
        before, after, share = at.astype(int), np.ceil(at).astype(int), at[:, None] % 1
        places = places[before] + (places[after] - places[before]) * share[..., None]
        turns = quat.slerp(turns[before], turns[after], share)
    return float(round(fps) if abs(fps - round(fps)) < 1e-4 * fps else fps), compose(places, turns, np.ones(3))
