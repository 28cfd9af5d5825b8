"""Everybody's pose, and the order in which a frame's layers make it."""

import numpy as np

from walkon.arrays import Floats
from walkon.behavior.controllers import gaze, gesture, head, life
from walkon.behavior.stage import Stage
from walkon.body import hanim
from walkon.body.face import FACE_SHAPES
from walkon.body.skeleton import Skeleton
from walkon.gait.legs import pose_legs
from walkon.gait.stride import sample_strides
from walkon.motion.arms import hang_arms, pose_arms
from walkon.motion.kinematics import joint_positions
from walkon.motion.limits import limit_spines
from walkon.motion.spine import pose_spines
from walkon.tables import Table


class Frame:
    """A pose depends on the time and the tables alone, so it is worked out only when somebody asks for it."""

    def __init__(self) -> None:
        self.offsets = Table(np.float32, hanim.JOINT_COUNT, 3)
        self.roots = Table(np.float64, 3)
        self.rotations = Table(np.float32, hanim.JOINT_COUNT, 4)
        self.faces = Table(np.float32, len(FACE_SHAPES))

    def add(self, skeleton: Skeleton) -> None:
        self.offsets.append()[:] = skeleton.offsets
        self.rotations.append()[:, 3] = 1.0
        self.roots.append()
        self.faces.append()

    def pose(self, stage: Stage) -> None:
        now, group = stage.now, stage.walkers
        walkers, feet, sizes, postures = group.states.rows, group.feet.rows, group.sizes.rows, group.postures.rows
        offsets, roots, rotations = self.offsets.rows, self.roots.rows, self.rotations.rows
        gazes, gestures = stage.gazes.rows, stage.gestures.rows

        sample_strides(walkers, feet, sizes, group.cycles, now, postures)
        life.add_life(walkers, sizes, postures, now)
        gaze.turn_to_gaze(gazes, postures, sizes, now)
        gesture.turn_to_aim(gestures, postures, sizes, now)
        head.move_heads(stage.heads.rows, postures, now)
        limit_spines(postures)
        # From here on the pelvis is fixed: tilting it by 3 degrees would move a foot 4.5 cm.
        pose_legs(walkers, feet, sizes, postures, roots, rotations)
        pose_spines(postures, offsets, roots, rotations)
        hang_arms(postures, sizes)
        gesture.move_arms(gestures, postures, sizes, now)
        pose_arms(postures, rotations)
        gaze.aim_eyes(gazes, postures, sizes, now)
        gaze.pose_eyes(postures, offsets, rotations, self.faces.rows)

    def positions(self) -> Floats:
        return joint_positions(hanim.PARENTS, self.offsets.rows, self.roots.rows, self.rotations.rows)
