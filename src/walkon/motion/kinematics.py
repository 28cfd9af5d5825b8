"""Forward kinematics."""

from typing import Any

import numpy as np

from walkon.arrays import Floats, Ints
from walkon.body.skeleton import Skeleton
from walkon.geometry.lanes import LANES, evens, load, odds, store
from walkon.geometry.rigid import add, mul, put_quat, put_vec, quat_at, rotate, vec_at
from walkon.kernels import kernel, routine
from walkon.threads import in_parts


def world_pose(
    skeleton: Skeleton, root: Floats, rotations: Floats, offsets: Floats | None = None
) -> tuple[Floats, Floats]:
    """World positions (frames, joints, 3) and rotations (frames, joints, 4) from those fields of a clip."""
    frames, joints = rotations.shape[:2]
    positions, turns = np.empty((frames, joints, 3)), np.empty((frames, joints, 4))
    _forward(
        skeleton.parents,
        np.array(skeleton.offsets[None] if offsets is None else offsets, order="C", dtype=np.float32),
        np.ascontiguousarray(root, dtype=np.float64),
        np.ascontiguousarray(rotations, dtype=np.float32),
        positions,
        turns,
    )
    return positions, turns


def joint_positions(parents: Ints, offsets: Floats, root: Floats, rotations: Floats) -> Floats:
    """World positions (people, joints, 3) of bodies that share a tree of three joints or more.

    `offsets` are (people, joints, 3), or one row for all. From the root outward the sums are in single precision.
    """
    positions = np.empty((len(root), len(parents), 3))
    if not len(root):
        return positions
    bones, turns = (np.require(each, np.float32, ("C", "W")).reshape(len(each), -1) for each in (offsets, rotations))

    def place(part: slice) -> None:
        _place_in_eights(parents, bones if len(bones) == 1 else bones[part], root[part], turns[part], positions[part])

    in_parts(len(root), place)
    return positions


@kernel
def _place_in_eights(parents: Ints, offsets: Floats, root: Floats, rotations: Floats, positions: Floats) -> None:
    """Each lane is a person."""
    joints = len(parents)
    bones, placed = np.empty((3 * joints, LANES), np.float32), np.zeros((3 * joints, LANES), np.float32)
    turns = np.empty((4 * joints, LANES), np.float32)
    for first in range(0, len(root), LANES):
        if first == 0 or len(offsets) > 1:
            _into_lanes(offsets, first, bones)
        _into_lanes(rotations, first, turns)
        for joint in range(1, joints):
            above = _turn(turns, parents[joint])
            place = add(_point(placed, parents[joint]), rotate(above, _point(bones, joint)))
            turn = mul(above, _turn(turns, joint))
            for axis in range(3):
                store(placed, 3 * joint + axis, 0, place[axis])
            for axis in range(4):
                store(turns, 4 * joint + axis, 0, turn[axis])
        for lane in range(np.uint64(min(LANES, len(root) - first))):
            (x, y, z), out = vec_at(root, first + int(np.int64(lane))), positions[np.uint64(first) + lane]
            for joint in range(np.uint64(joints)):
                at = np.uint64(3) * joint
                out[joint, 0] = x + placed[at, lane]
                out[joint, 1] = y + placed[at + np.uint64(1), lane]
                out[joint, 2] = z + placed[at + np.uint64(2), lane]


@routine
def _into_lanes(rows: Floats, first: int, columns: Floats) -> None:
    """Transposes eight rows. The last row stands for those beyond it."""
    last = len(rows) - 1
    for start in range(0, rows.shape[1], LANES):
        at = min(start, rows.shape[1] - LANES)
        block = (
            load(rows, min(first, last), at),
            load(rows, min(first + 1, last), at),
            load(rows, min(first + 2, last), at),
            load(rows, min(first + 3, last), at),
            load(rows, min(first + 4, last), at),
            load(rows, min(first + 5, last), at),
            load(rows, min(first + 6, last), at),
            load(rows, min(first + 7, last), at),
        )
        block = _dealt(_dealt(_dealt(block)))
        for column in range(LANES):
            store(columns, at + column, 0, block[column])


@routine
def _dealt(block: Any) -> Any:
    a, b, c, d, e, f, g, h = block
    return evens(a, b), evens(c, d), evens(e, f), evens(g, h), odds(a, b), odds(c, d), odds(e, f), odds(g, h)


@routine
def _point(columns: Floats, joint: int) -> Any:
    return load(columns, 3 * joint, 0), load(columns, 3 * joint + 1, 0), load(columns, 3 * joint + 2, 0)


@routine
def _turn(columns: Floats, joint: int) -> Any:
    at = 4 * joint
    return load(columns, at, 0), load(columns, at + 1, 0), load(columns, at + 2, 0), load(columns, at + 3, 0)


@kernel
def _forward(parents: Ints, offsets: Floats, root: Floats, rotations: Floats, positions: Floats, turns: Floats) -> None:
    """`offsets` may have one row, which then serves every pose."""
    for pose in range(len(root)):
        bones, turned = offsets[min(pose, len(offsets) - 1)], turns[pose]
        local, placed = rotations[pose], positions[pose]
        put_vec(placed, 0, vec_at(root, pose))
        put_quat(turned, 0, quat_at(local, 0))
        for joint in range(1, len(parents)):
            above = quat_at(turned, parents[joint])
            put_vec(placed, joint, add(vec_at(placed, parents[joint]), rotate(above, vec_at(bones, joint))))
            put_quat(turned, joint, mul(above, quat_at(local, joint)))
