"""Writes one skeleton's motion as BVH, in centimetres and degrees."""

import re
from collections.abc import Iterator
from itertools import permutations
from pathlib import Path

import numpy as np

from walkon.arrays import Floats, Ints
from walkon.body.model import Body
from walkon.formats.nodes import distinct
from walkon.geometry import euler, quat
from walkon.motion.take import Actor, Take

_CENTIMETRES = 100.0
_DECIMALS = 4
_UNMOVED = 1e-5  # metres

# Euler angles lock when the middle one is a right angle. Turning (Y) and flexion (X) get there all the time, so Z
# goes in the middle; the customary ZXY would lock at every bent knee and elbow.
_USUAL_ORDER = "YZX"
_NEAR_LOCK = np.sin(np.radians(70.0))

_EYE_RADIUS = 0.012
_LAST_PHALANX = 0.9  # as a share of the bone before it


def write_bvh(take: Take, path: Path) -> None:
    """A joint that leaves its place gets position channels, which replace its OFFSET."""
    (actor,) = take.actors
    body, clip = actor.body, actor.clip
    names = distinct([re.sub(r"[\s{}]+", "_", name) for name in body.skeleton.names])
    lines, columns, inside = ["HIERARCHY"], [], list[int]()
    for joint in (*_depth_first(body.skeleton.parents), None):
        while inside and (joint is None or inside[-1] != body.skeleton.parents[joint]):
            inside.pop()
            lines.append("\t" * len(inside) + "}")
        if joint is None:
            break
        matrices = quat.to_matrix(quat.unit(clip.rotations[:, joint].astype(np.float64)))
        order = _order_clear_of_lock(matrices)
        channels = [f"{axis}rotation" for axis in order]
        if (places := _places(actor, joint)) is not None:
            channels = ["Xposition", "Yposition", "Zposition", *channels]
            columns.append(places * _CENTIMETRES)
        columns.append(np.degrees(euler.continuous(euler.from_matrices(matrices, order))))
        # Some readers add the root's position channels to its OFFSET and some replace it. At zero they agree.
        own = [_offset(body.skeleton.offsets[joint] * (joint > 0)), f"CHANNELS {len(channels)} {' '.join(channels)}"]
        if joint not in body.skeleton.parents:
            own += ["End Site", "{", "\t" + _offset(_tip(body, joint)), "}"]
        opening = [f"{'JOINT' if joint else 'ROOT'} {names[joint]}", "{", *("\t" + line for line in own)]
        lines += ["\t" * len(inside) + line for line in opening]
        inside.append(joint)

    lines += ["MOTION", f"Frames: {clip.frames}", f"Frame Time: {1 / clip.fps:.9f}"]
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write("\n".join(lines) + "\n")
        np.savetxt(file, _rounded(np.hstack(columns)), fmt=f"%.{_DECIMALS}f")


def _depth_first(parents: Ints) -> Iterator[int]:
    waiting = [0]
    while waiting:
        yield (joint := waiting.pop())
        waiting += np.flatnonzero(parents == joint).tolist()[::-1]


def _places(actor: Actor, joint: int) -> Floats | None:
    if joint == 0:
        return actor.clip.root
    rest, offsets = actor.body.skeleton.offsets[joint], actor.clip.offsets
    return None if offsets is None or np.abs(offsets[:, joint] - rest).max() < _UNMOVED else offsets[:, joint]


def _tip(body: Body, joint: int) -> Floats:
    """Where the last bone of a chain ends, in metres from its joint."""
    name, offset = body.skeleton.names[joint], body.skeleton.offsets[joint]
    if "metatarsophalangeal" in name and body.measures.toe_tip:
        return np.array([0.0, 0.0, body.measures.toe_tip - offset[2]])
    if "eyeball" in name:
        return np.array([0.0, 0.0, _EYE_RADIUS])
    return np.asarray(offset * _LAST_PHALANX)


def _offset(metres: Floats) -> str:
    return "OFFSET " + " ".join(f"{x:.{_DECIMALS}f}" for x in _rounded(metres.astype(np.float64) * _CENTIMETRES))


def _rounded(values: Floats) -> Floats:
    return np.round(values, _DECIMALS) + 0.0  # Adding zero turns -0 into 0.


def _order_clear_of_lock(matrices: Floats) -> str:
    """The usual order of axes, unless this joint's rotations (frames, 3, 3) come near its lock."""

    def middle_sine(order: str) -> float:
        return float(np.abs(matrices[:, "XYZ".index(order[0]), "XYZ".index(order[2])]).max())

    if middle_sine(_USUAL_ORDER) < _NEAR_LOCK:
        return _USUAL_ORDER
    return min(map("".join, permutations("XYZ")), key=middle_sine)
