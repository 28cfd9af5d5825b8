"""The layers that behaviours add to the base pose, in the groups in which a frame calls for them.

A kernel that nobody needs is not called, and so is not compiled.
"""

from functools import cached_property

import numpy as np

from walkon.arrays import Floats, Row, Rows
from walkon.behavior.controllers import (
    breathing,
    carriage,
    clearance,
    gaze,
    gesture,
    head,
    life,
    pointing,
    reach,
    tremor,
    weighing,
)
from walkon.behavior.controllers.keys import ARM_TRACK
from walkon.behavior.controllers.tracks import Tracks
from walkon.behavior.lexicon.entries import Lexicon
from walkon.behavior.lexicon.reading import built_in
from walkon.gait.group import Walkers
from walkon.gait.seats.spells import uncross
from walkon.motion.arm_limits import hold_arms
from walkon.motion.arms import hang_arms, pose_arms
from walkon.motion.limits import hold_spines, limit_spines
from walkon.motion.ranges import limits_upper_body
from walkon.threads import by_people, by_rows

_USUAL_CROWN = 0.11  # metres


class Layers:
    def __init__(self, walkers: Walkers) -> None:
        self._walkers = walkers
        self.gazes, self.heads, self.gestures = Tracks(gaze.GAZE), Tracks(head.HEAD), Tracks(ARM_TRACK)
        self.poses, self.head_directions = Tracks(ARM_TRACK), Tracks(head.DIRECTION)
        self.breaths = Tracks(breathing.BREATHING)
        # By person and act, for gestures that are planned: the sides, the start and when it is ready.
        self.coming_gestures: dict[int, dict[object, tuple[tuple[int, ...], float, float]]] = {}
        self.reaches = Tracks(reach.REACH)
        self._anyone_limited = False
        self._crowns = np.zeros(0)

    @cached_property
    def lexicon(self) -> Lexicon:
        return built_in()

    def note_crown(self, person: int, crown: float) -> None:
        """The height of someone's head above their eyes, for hands to keep out of."""
        self._crowns[person] = crown

    def heed(self, person: int, abilities: Row) -> None:
        """Call this when a person has, or is about to have, new abilities."""
        if person >= len(self._crowns):
            self._crowns = np.r_[self._crowns, np.full(person + 1, _USUAL_CROWN)]
        if limits_upper_body(abilities):
            self._anyone_limited = self._walkers.postures.rows["limited"][person] = True

    def reset(self, person: int, now: float) -> None:
        """Give up whatever lasting behaviours have left on someone. They stay in their stance."""
        self.coming_gestures.pop(person, None)
        uncross(self._walkers.spells.rows[person], now)
        for tracks in (self.heads, self.head_directions, self.gestures, self.poses, self.breaths):
            for serial in tracks.rows["serial"][tracks.rows["person"] == person].tolist():
                tracks.cut(serial, now)

    def _tables(self) -> tuple[Rows, Rows, Rows, Rows]:
        group = self._walkers
        return group.states.rows, group.postures.rows, group.sizes.rows, group.abilities.rows

    def enliven(self, now: float) -> None:
        states, postures, sizes, abilities = self._tables()
        if self._anyone_limited:
            carriage.damp_swings(postures, abilities)
        by_rows(life.add_life, states, sizes, postures, then=(now,))
        if len(self.breaths.rows):
            breathing.breathe(self.breaths.rows, states, postures, now)

    def turn_trunks(self, now: float) -> None:
        """The last to touch the pelvis."""
        states, postures, sizes, abilities = self._tables()
        if self._anyone_limited:
            carriage.carry_heads(states, postures, abilities, now)
        if len(self.gestures.rows):
            weighing.weigh_gestures(self.gestures.rows, postures, sizes, now)
        if len(self.poses.rows):
            weighing.weigh_poses(self.poses.rows, postures, sizes, now)
        if len(self.gazes.rows):
            by_people(gaze.turn_to_gaze, len(postures), self.gazes.rows, postures, sizes, abilities, now)
        if len(self.head_directions.rows):
            head.direct_heads(self.head_directions.rows, self.gazes.rows, postures, sizes, now)
        if len(self.gestures.rows):
            pointing.turn_to_aim(self.gestures.rows, postures, sizes, abilities, now)
        if len(self.reaches.rows):
            reach.lean_to_reach(self.reaches.rows, postures, now)
        if len(self.heads.rows):
            head.move_heads(self.heads.rows, postures, now)
        if self._anyone_limited:
            tremor.shake_heads(states, postures, abilities, now)
        by_rows(limit_spines, postures)

    def settle_spines(self, now: float, roots: Floats, rotations: Floats) -> None:
        """The last to touch the chest and head. Roots must be placed."""
        _, postures, sizes, abilities = self._tables()
        if len(self.reaches.rows):
            reach.correct_lean(self.reaches.rows, postures, sizes, roots, rotations, now)
        if self._anyone_limited:
            by_rows(hold_spines, postures, sizes, abilities, rotations)

    def hang_arms(self, now: float) -> None:
        """Spines must be posed."""
        _, postures, sizes, abilities = self._tables()
        by_rows(hang_arms, postures, sizes)
        if self._anyone_limited:
            by_rows(carriage.carry_arms, postures, sizes, abilities)

    def finish(self, now: float, offsets: Floats, rotations: Floats, faces: Floats) -> None:
        """Arms, hands, eyes and face."""
        states, postures, sizes, abilities = self._tables()
        keyed = [tracks for tracks in (self.poses, self.gestures) if len(tracks.rows)]
        for tracks in keyed:
            gesture.shape_arms(tracks.rows, postures, sizes, abilities, now)
            if self._anyone_limited:
                gesture.fit_arms(tracks.rows, postures, sizes, abilities, now)
            gesture.move_arms(tracks.rows, postures, now, tracks is self.poses)
        if keyed or (len(self._walkers.sitters) and postures["guarded"].any()):
            by_rows(clearance.keep_clear, postures, sizes, self._crowns)
        if len(self.reaches.rows):
            reach.reach_arms(self.reaches.rows, postures, sizes, abilities, now)
        if self._anyone_limited:
            tremor.shake_arms(states, postures, abilities, now)
            by_rows(hold_arms, postures, sizes, abilities)
        by_rows(pose_arms, postures, rotations)
        if len(self.gazes.rows):
            by_people(gaze.aim_eyes, len(postures), self.gazes.rows, postures, sizes, now)
        by_rows(gaze.pose_eyes, postures, offsets, rotations, faces)
