"""Targets that move: things, and people's joints and sites.

A track's `target` below NO_TARGET names one, and its `point` is brought up to date before each frame. Where a joint or
a held thing is depends on the frame itself, so such a frame is drafted with a rough point and then made again.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from walkon.arrays import Floats, Rows
from walkon.behavior.controllers.layer import STANCE, Layer, Pose
from walkon.behavior.controllers.moving import NOBODY, place_things
from walkon.behavior.controllers.tracks import NO_TARGET, Tracks, upright_eyes
from walkon.body import hanim
from walkon.geometry.rigid import Vec, about_y, add, as_quat, as_vec, rotate, vec_at
from walkon.kernels import kernel
from walkon.motion.joints import in_world

if TYPE_CHECKING:
    from walkon.behavior.stage import Stage

_FIRST, _JOINTS = NO_TARGET - 1, hanim.JOINT_COUNT
_PER_SITE = 1 << 32  # more than all people's joints


def thing_code(number: int) -> int:
    return _FIRST - 2 * number


class Following(Layer):
    order = STANCE - 1

    def __init__(self, stage: "Stage") -> None:
        super().__init__(stage)
        self._unsure = self._drafted = False
        self._numbers: dict[Vec, int] = {}
        self._sites = np.zeros((0, 3))

    def code_of(self, person: int, joint: int, offset: Vec) -> int:
        """For the point that lies so far from a joint in the neutral pose."""
        if offset not in self._numbers:
            self._numbers[offset], self._sites = len(self._sites), np.vstack([self._sites, offset])
        return _FIRST - 1 - 2 * (self._numbers[offset] * _PER_SITE + person * _JOINTS + joint)

    def _tables(self) -> Iterator[Rows]:
        for owner in (self._stage.layers, *self._stage.added.values()):
            for tracks in vars(owner).values():
                if isinstance(tracks, Tracks) and len(tracks.rows) and "point" in (tracks.rows.dtype.names or ()):
                    yield tracks.rows

    def carry(self, pose: Pose) -> None:
        if self._drafted:
            self._drafted = self._unsure = False
            return
        # Things that are settling get their place. Those in a hand get a stale one, which is not read.
        place_things(self._stage.things.table.rows, pose.offsets, pose.roots, pose.rotations, pose.now)
        self._unsure = self._locate(pose, posed=False)

    def redraft(self, pose: Pose) -> bool:
        self._drafted = self._unsure and self._locate(pose, posed=True)
        return self._drafted

    def _locate(self, pose: Pose, posed: bool) -> bool:
        walkers, things, unsure = self._stage.walkers, self._stage.things.table.rows, False
        bodies = walkers.postures.rows, walkers.sizes.rows, pose.offsets, pose.roots, pose.rotations
        for rows in self._tables():
            unsure |= _locate(
                rows["target"], rows["point"], rows["gone"], things, self._sites, *bodies, pose.now, posed
            )
        return unsure


@kernel
def _locate(
    targets: Floats,
    points: Floats,
    gone: Floats,
    things: Rows,
    sites: Floats,
    postures: Rows,
    sizes: Rows,
    offsets: Floats,
    roots: Floats,
    rotations: Floats,
    now: float,
    posed: bool,
) -> bool:
    """Returns whether any point depends on somebody's pose."""
    unsure = False
    for row in range(len(targets)):
        code = _FIRST - targets[row]
        if code < 0 or now > gone[row]:
            continue
        if code % 2:
            site, joint = code // 2 // _PER_SITE, code // 2 % _PER_SITE
            person = joint // _JOINTS
            place, turn = in_world(offsets, roots, rotations, person, joint % _JOINTS)
            point = add(place, rotate(turn, vec_at(sites, site)))
        else:
            thing = things[code // 2]
            person, point = thing.holder, add(as_vec(thing.at), rotate(as_quat(thing.turn), (0.0, thing.middle, 0.0)))
        if person != NOBODY:
            unsure = True
            if not posed:
                before_the_chest = (0.0, -0.5 * sizes[person].leg, 0.3 * sizes[person].leg)
                eyes = upright_eyes(postures[person], sizes[person])
                point = add(eyes, rotate(about_y(postures[person].heading), before_the_chest))
        points[row, 0], points[row, 1], points[row, 2] = point
    return unsure
