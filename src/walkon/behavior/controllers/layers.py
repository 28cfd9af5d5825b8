"""The layers that behaviours add to the base pose, in the groups in which a frame calls for them."""

from walkon.arrays import Floats
from walkon.behavior.controllers import gaze, gesture, head, life
from walkon.behavior.controllers.tracks import Tracks
from walkon.gait.group import Walkers
from walkon.motion.arms import hang_arms, pose_arms
from walkon.motion.limits import limit_spines


class Layers:
    def __init__(self, walkers: Walkers) -> None:
        self._walkers = walkers
        self.gazes, self.heads, self.gestures = Tracks(gaze.GAZE), Tracks(head.HEAD), Tracks(gesture.GESTURE)
        self.resting_gaze: dict[int, int] = {}  # by person, the track of their latest gaze shift

    def enliven(self, now: float) -> None:
        group = self._walkers
        life.add_life(group.states.rows, group.sizes.rows, group.postures.rows, now)

    def turn_trunks(self, now: float) -> None:
        """The last to touch the pelvis."""
        postures, sizes = self._walkers.postures.rows, self._walkers.sizes.rows
        gaze.turn_to_gaze(self.gazes.rows, postures, sizes, now)
        gesture.turn_to_aim(self.gestures.rows, postures, sizes, now)
        head.move_heads(self.heads.rows, postures, now)
        limit_spines(postures)

    def hang_arms(self, now: float) -> None:
        """Spines must be posed."""
        hang_arms(self._walkers.postures.rows, self._walkers.sizes.rows)

    def finish(self, now: float, offsets: Floats, rotations: Floats, faces: Floats) -> None:
        """Arms, hands, eyes and face."""
        postures, sizes = self._walkers.postures.rows, self._walkers.sizes.rows
        gesture.move_arms(self.gestures.rows, postures, sizes, now)
        pose_arms(postures, rotations)
        gaze.aim_eyes(self.gazes.rows, postures, sizes, now)
        gaze.pose_eyes(postures, offsets, rotations, faces)
