"""Everybody's pose, and the order in which a frame's layers make it."""

import numpy as np

from walkon.arrays import Floats
from walkon.behavior.controllers.layer import Pose
from walkon.behavior.controllers.resting_face import rest_faces
from walkon.behavior.stage import Stage
from walkon.body import hanim
from walkon.body.face import FACE_SHAPES
from walkon.body.skeleton import Skeleton
from walkon.motion.kinematics import joint_positions
from walkon.motion.spine import pose_spines
from walkon.tables import Table
from walkon.threads import by_rows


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

    def pose(self, stage: Stage) -> Pose:
        pose = self._draft(stage)
        return self._draft(stage) if sum(layer.redraft(pose) for layer in stage.added.values()) else pose

    def _draft(self, stage: Stage) -> Pose:
        now, walkers, layers, aids = stage.now, stage.walkers, stage.layers, (stage.seats, stage.held, stage.chairs)
        offsets, roots, rotations = self.offsets.rows, self.roots.rows, self.rotations.rows
        pose, added = Pose(now, offsets, roots, rotations, self.faces.rows), stage.added.values()

        walkers.sample(now)
        layers.enliven(now)
        by_rows(rest_faces, walkers.states.rows, walkers.abilities.rows, pose.faces, then=(now,))
        for family in aids:
            family.carry(now)
        for layer in added:
            layer.carry(pose)
        layers.turn_trunks(now)
        # From here on the pelvis is fixed: tilting it by 3 degrees would move a foot 4.5 cm.
        walkers.pose(roots, rotations)
        for family in aids:
            family.support(now, offsets, roots, rotations)
        for layer in added:
            layer.support(pose)
        layers.settle_spines(now, roots, rotations)
        by_rows(pose_spines, walkers.postures.rows, offsets, roots, rotations)
        layers.hang_arms(now)
        for family in aids:
            family.grip(now)
        for layer in added:
            layer.place_arms(pose)
        layers.finish(now, offsets, rotations, self.faces.rows)
        for layer in added:
            layer.finish(pose)
        return pose

    def positions(self) -> Floats:
        return joint_positions(hanim.PARENTS, self.offsets.rows, self.roots.rows, self.rotations.rows)
