"""Writes one person's motion as BVH, in centimetres and degrees."""

from collections.abc import Iterator
from itertools import permutations
from pathlib import Path

import numpy as np

from walkon.arrays import Floats
from walkon.body.model import Body
from walkon.geometry import quat
from walkon.motion.take import Take

_CENTIMETRES = 100.0
_DECIMALS = 4

# Euler angles lock when the middle one is a right angle. Turning (Y) and flexion (X) get there all the time, so Z
# goes in the middle; the customary ZXY would lock at every bent knee and elbow.
_USUAL_ORDER = "YZX"
_NEAR_LOCK = np.sin(np.radians(70.0))
_LOCKED = 1e-5

_EYE_RADIUS = 0.012
_LAST_PHALANX = 0.9  # as a share of the bone before it


def write_bvh(take: Take, path: Path) -> None:
    (actor,) = take.actors
    body, clip = actor.body, actor.clip
    orders, angles = [], []
    for rotations in clip.rotations.astype(np.float64).swapaxes(0, 1):
        matrices = quat.to_matrix(rotations / np.linalg.norm(rotations, axis=-1, keepdims=True))
        orders.append(_order_clear_of_lock(matrices))
        angles.append(np.degrees(_continuous(_euler(matrices, orders[-1]))))

    table = np.hstack([clip.root * _CENTIMETRES, *(angles[joint] for joint in _depth_first(body, 0))])
    header = [
        "HIERARCHY",
        *_hierarchy(body, orders, 0),
        "MOTION",
        f"Frames: {clip.frames}",
        f"Frame Time: {1 / clip.fps:.9f}",
    ]
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write("\n".join(header) + "\n")
        np.savetxt(file, _rounded(table), fmt=f"%.{_DECIMALS}f")


def _children(body: Body, joint: int) -> list[int]:
    return [int(child) for child in np.flatnonzero(body.skeleton.parents == joint)]


def _depth_first(body: Body, joint: int) -> Iterator[int]:
    yield joint
    for child in _children(body, joint):
        yield from _depth_first(body, child)


def _hierarchy(body: Body, orders: list[str], joint: int) -> Iterator[str]:
    name = body.skeleton.names[joint]
    turns = " ".join(f"{axis}rotation" for axis in orders[joint])
    if joint == 0:
        # Some readers add the position channels to OFFSET and some replace it. At zero they agree.
        yield f"ROOT {name}"
        lines = [_offset(np.zeros(3)), f"CHANNELS 6 Xposition Yposition Zposition {turns}"]
    else:
        yield f"JOINT {name}"
        lines = [_offset(body.skeleton.offsets[joint]), f"CHANNELS 3 {turns}"]
    if children := _children(body, joint):
        lines += [line for child in children for line in _hierarchy(body, orders, child)]
    else:
        lines += ["End Site", "{", "\t" + _offset(_tip(body, joint)), "}"]
    yield from ["{", *("\t" + line for line in lines), "}"]


def _tip(body: Body, joint: int) -> Floats:
    """Where the last bone of a chain ends, in metres from its joint."""
    name, offset = body.skeleton.names[joint], body.skeleton.offsets[joint]
    if "metatarsophalangeal" in name:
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


def _euler(matrices: Floats, order: str) -> Floats:
    """Radians (frames, 3) about the axes in `order`, whose rotations multiply from left to right to the matrices."""
    i, j, k = map("XYZ".index, order)
    handed = 1.0 if order in "XYZXY" else -1.0
    middle_cosine = np.hypot(matrices[:, j, k], matrices[:, k, k])
    middle = np.arctan2(handed * matrices[:, i, k], middle_cosine)
    # In lock the first angle is free, so it keeps its latest value. The last angle is whatever the first leaves over.
    latest = np.maximum.accumulate(np.where(middle_cosine > _LOCKED, np.arange(len(matrices)), 0))
    first = np.arctan2(-handed * matrices[latest, j, k], matrices[latest, k, k])
    left_over = np.cos(first)[:, None] * matrices[:, j] + handed * np.sin(first)[:, None] * matrices[:, k]
    last = np.arctan2(handed * left_over[:, i], left_over[:, j])
    return np.stack([first, middle, last], axis=1)


def _continuous(angles: Floats) -> Floats:
    """Every rotation has two sets of angles, give or take full turns. Take the one nearest to the frame before."""
    twins = np.pi + angles * (1.0, -1.0, 1.0)
    crosses = np.cos(twins[1:] - angles[:-1]).sum(axis=1) > np.cos(angles[1:] - angles[:-1]).sum(axis=1)
    takes_twin = np.concatenate([[0], np.cumsum(crosses)]) % 2 == 1
    return np.asarray(np.unwrap(np.where(takes_twin[:, None], twins, angles), axis=0))
