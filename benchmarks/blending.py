"""Sampling two clips, blending them and placing the joints, beside upc-pymotion."""

from collections.abc import Iterator

import numpy as np
from pymotion.ops.skeleton import fk
from pymotion.rotations import quat
from timing import Row, side_by_side

import walkon
from walkon.motion.editing import blended
from walkon.motion.kinematics import joint_positions

PEOPLE = 1000


def performed(bml: str):
    scene = walkon.Scene()
    scene.add_person("ana").do(bml)
    return scene.run(4)._take.actors[0]


def measure() -> Iterator[Row]:
    actors = performed('<locomotion target="0 9"/>'), performed('<gesture lexeme="WAVE"/>')
    clips, skeleton, random = [each.clip for each in actors], actors[0].body.skeleton, np.random.default_rng(0)
    frames, shares = random.uniform(0, 119, (2, PEOPLE)), random.random(PEOPLE)
    theirs = [np.ascontiguousarray(np.roll(clip.rotations, 1, axis=-1), float) for clip in clips]
    offsets, parents = skeleton.offsets * (skeleton.parents >= 0)[:, None], np.maximum(skeleton.parents, 0)

    def own() -> np.ndarray:
        pose = blended(clips[0], frames[0], clips[1], frames[1], shares)
        return joint_positions(skeleton.parents, skeleton.offsets[None], pose.root, pose.rotations)

    def peer() -> np.ndarray:
        poses = []
        for clip, turns, at in zip(clips, theirs, frames, strict=True):
            before, share = at.astype(int), (at % 1)[:, None]
            root = clip.root[before] * (1 - share) + clip.root[before + 1] * share
            poses.append((root, quat.slerp(turns[before], turns[before + 1], share[..., None])))
        root = poses[0][0] + shares[:, None] * (poses[1][0] - poses[0][0])
        return fk(quat.slerp(poses[0][1], poses[1][1], shares[:, None, None]), root, offsets, parents)[0]

    np.testing.assert_allclose(own(), peer(), atol=2e-3)  # The peer's slerp is off by about that.
    ours, others = side_by_side(lambda: [own().shape for _ in range(10)], peer)
    yield Row("Two clips, blend and FK, for a person", ours / 10 / PEOPLE, "upc-pymotion", others / PEOPLE, 60, True)
