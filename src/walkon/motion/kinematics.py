"""Forward kinematics."""

import numpy as np

from walkon.arrays import Floats, Ints
from walkon.body.skeleton import Skeleton
from walkon.geometry.rigid import add, mul, put_quat, put_vec, quat_at, rotate, vec_at
from walkon.kernels import kernel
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
    """World positions (people, joints, 3) of bodies that share a tree, each with offsets (people, joints, 3)."""
    positions = np.empty((len(root), len(parents), 3))

    def place(part: slice) -> None:
        own = offsets if len(offsets) == 1 else offsets[part]
        _forward(parents, own, root[part], rotations[part], positions[part], np.empty((1, len(parents), 4)))

    in_parts(len(root), place)
    return positions


@kernel
def _forward(parents: Ints, offsets: Floats, root: Floats, rotations: Floats, positions: Floats, turns: Floats) -> None:
    """`offsets` and `turns` may have one row, which then serves every pose."""
    for pose in range(len(root)):
        bones, turned = offsets[min(pose, len(offsets) - 1)], turns[min(pose, len(turns) - 1)]
        local, placed = rotations[pose], positions[pose]
        put_vec(placed, 0, vec_at(root, pose))
        put_quat(turned, 0, quat_at(local, 0))
        for joint in range(1, len(parents)):
            above = quat_at(turned, parents[joint])
            put_vec(placed, joint, add(vec_at(placed, parents[joint]), rotate(above, vec_at(bones, joint))))
            put_quat(turned, joint, mul(above, quat_at(local, joint)))
