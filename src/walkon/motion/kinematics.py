"""Forward kinematics."""

from typing import Any

import numpy as np

from walkon.arrays import Floats, Ints
from walkon.body.skeleton import Skeleton
from walkon.geometry.lanes import LANES, Lanes, evens, load, lower_halves, odds, store, upper_halves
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
    turns, rows = np.empty((4 * joints, LANES), np.float32), np.empty((LANES, 3 * joints), np.float32)
    # 1 in the columns of each axis, so that adding the root is one plain loop.
    flat, along = positions.reshape(len(root), -1), np.zeros((3, 3 * joints))
    for column in range(3 * joints):
        along[column % 3, column] = 1.0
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
        for start in range(0, 3 * joints, LANES):
            at = min(start, 3 * joints - LANES)
            block = _transposed(placed, at, at + LANES, 0)
            for lane in range(LANES):
                store(rows, lane, at, block[lane])
        for lane in range(min(LANES, len(root) - first)):
            (x, y, z), own, out = vec_at(root, first + lane), rows[lane], flat[first + lane]
            for column in range(3 * joints):
                out[column] = own[column] + (x * along[0, column] + y * along[1, column] + z * along[2, column])


@routine
def _into_lanes(rows: Floats, first: int, columns: Floats) -> None:
    for start in range(0, rows.shape[1], LANES):
        at = min(start, rows.shape[1] - LANES)
        block = _transposed(rows, first, len(rows), at)
        for column in range(LANES):
            store(columns, at + column, 0, block[column])


@routine
def _transposed(rows: Floats, first: int, end: int, at: int) -> Any:
    """Eight columns of eight rows. The last row before `end` stands for those beyond it."""
    last = end - 1
    a, b = load(rows, min(first, last), at), load(rows, min(first + 1, last), at)
    c, d = load(rows, min(first + 2, last), at), load(rows, min(first + 3, last), at)
    e, f = load(rows, min(first + 4, last), at), load(rows, min(first + 5, last), at)
    g, h = load(rows, min(first + 6, last), at), load(rows, min(first + 7, last), at)
    (p, q, r, s), (t, u, v, w) = _in_fours(a, b, c, d), _in_fours(e, f, g, h)
    lower = lower_halves(p, t), lower_halves(q, u), lower_halves(r, v), lower_halves(s, w)
    return (*lower, upper_halves(p, t), upper_halves(q, u), upper_halves(r, v), upper_halves(s, w))


@routine
def _in_fours(a: Lanes, b: Lanes, c: Lanes, d: Lanes) -> Any:
    """Transposes each half of four rows."""
    p, q, r, s = evens(a, b), odds(a, b), evens(c, d), odds(c, d)
    return evens(p, r), evens(q, s), odds(p, r), odds(q, s)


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
