"""Turns a file's tree of transforms, with their own axes and scales, into a skeleton and clips.

Joints keep their places in every frame. Rest rotations and scales are folded into the skin's inverse bind matrices,
so a skin deforms as it did unless its scale is animated.
"""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from walkon.arrays import Floats
from walkon.body.face import FACE_SHAPES
from walkon.body.skeleton import Skeleton
from walkon.geometry import quat
from walkon.motion.clip import Clip

_UNMOVED = 1e-6  # of the skeleton's size


class Nodes:
    """`rest` is (nodes, 4, 4), each in its parent's frame, for column vectors. Parents come first."""

    def __init__(self, names: Sequence[str], parents: Sequence[int], rest: Floats) -> None:
        self._parents = np.array(parents, dtype=np.int32)
        self._world = self._to_world(np.asarray(rest, dtype=np.float64))
        offsets = self._world[:, :3, 3].copy()
        offsets[1:] -= self._world[self._parents[1:], :3, 3]
        axes = quat.from_matrix(self._world[:, :3, :3])
        self.skeleton = Skeleton(distinct(names), self._parents, offsets.astype(np.float32), axes)

    def inverse_bind(self, stored: Floats) -> Floats:
        """The skin's matrices (nodes, 4, 4), from those that take its vertices into each node's own frame."""
        about_joint = self._world.copy()
        about_joint[:, :3, 3] = 0.0
        return np.asarray(about_joint @ stored, dtype=np.float32)

    def clip(self, fps: float, local: Floats, weights: Mapping[str, Floats] | None = None) -> Clip:
        """From the nodes' matrices (frames, nodes, 4, 4) and the weights (frames,) of morphs."""
        world, above = self._to_world(local), self._parents[1:]
        turns = quat.from_matrix(world[..., :3, :3] @ np.linalg.pinv(self._world[:, :3, :3]))
        places, undone = world[..., :3, 3], quat.inverse(turns[:, above])
        rotations = np.concatenate([turns[:, :1], quat.mul(undone, turns[:, 1:])], axis=1)
        offsets = np.tile(self.skeleton.offsets, (len(local), 1, 1))
        offsets[:, 1:] = quat.rotate(undone, places[:, 1:] - places[:, above])
        return make_clip(self.skeleton, fps, places[:, 0], rotations, offsets, weights)

    def _to_world(self, local: Floats) -> Floats:
        world = np.array(local, dtype=np.float64)
        for node, parent in enumerate(self._parents[1:], 1):
            world[..., node, :, :] = world[..., parent, :, :] @ world[..., node, :, :]
        return world


def make_clip(
    skeleton: Skeleton,
    fps: float,
    root: Floats,
    rotations: Floats,
    offsets: Floats | None = None,
    weights: Mapping[str, Floats] | None = None,
) -> Clip:
    """A clip of a file's values. `offsets` are kept only if some joint leaves its place."""
    if offsets is not None:
        size = np.ptp(skeleton.rest_positions(), axis=0).max()
        moves = np.abs(offsets[:, 1:] - skeleton.offsets[1:]).max(initial=0.0) > _UNMOVED * size
        offsets = offsets.astype(np.float32) if moves else None
    face, shapes = np.zeros((len(root), len(FACE_SHAPES)), np.float32), {}
    for name, values in (weights or {}).items():
        if name in FACE_SHAPES:
            face[:, FACE_SHAPES.index(name)] = values
        else:
            shapes[name] = np.asarray(values, dtype=np.float32)
    return Clip(fps, np.array(root, dtype=np.float64), rotations.astype(np.float32, copy=False), face, offsets, shapes)


def compose(translations: Floats, rotations: Floats, scales: Floats) -> Floats:
    """Matrices (..., 4, 4) that scale, then turn, then move."""
    linear = quat.to_matrix(np.asarray(rotations, dtype=np.float64)) * np.asarray(scales)[..., None, :]
    matrices = np.zeros((*np.broadcast_shapes(linear.shape[:-2], np.shape(translations)[:-1]), 4, 4))
    matrices[..., :3, :3], matrices[..., :3, 3], matrices[..., 3, 3] = linear, translations, 1.0
    return matrices


def distinct(names: Sequence[str]) -> tuple[str, ...]:
    """The names, with a number after any that is empty or repeats an earlier one."""
    taken, counts, result = set(names), Counter[str](), []
    for name in names:
        given = name
        while not given or (given == name and counts[name]) or (given != name and given in taken):
            counts[name] += 1
            given = f"{name or 'joint'}_{counts[name]}"
        counts[name] = max(counts[name], 1)
        taken.add(given)
        result.append(given)
    return tuple(result)
