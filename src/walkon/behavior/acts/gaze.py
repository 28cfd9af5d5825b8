"""<gaze> and <gazeShift>."""

import math

from walkon.arrays import Row
from walkon.behavior.acts.act import EYES, HOLDING, Situation, Times, TrackedAct
from walkon.behavior.acts.attributes import Attributes
from walkon.behavior.acts.targets import Facing, find_target
from walkon.behavior.controllers.tracks import NO_TARGET
from walkon.behavior.schedule import Phase, Timing
from walkon.gait.group import Walker

# The head's share of the turn, the trunk's share of the head's, and the degrees beyond which the feet turn.
_INFLUENCES = {
    None: (0.82, 0.14, 100),
    "EYES": (0.0, 0.0, 120),
    "HEAD": (0.92, 0.0, 120),
    "NECK": (0.92, 0.0, 120),
    "SHOULDER": (0.94, 0.28, 120),
    "WAIST": (0.96, 0.5, 120),
    "WHOLE": (0.96, 0.4, 12),
}
# Leftward and downward.
_DIRECTIONS = {
    "RIGHT": (-1, 0),
    "LEFT": (1, 0),
    "UP": (0, -1),
    "DOWN": (0, 1),
    "UPRIGHT": (-1, -1),
    "UPLEFT": (1, -1),
    "DOWNRIGHT": (-1, 1),
    "DOWNLEFT": (1, 1),
    "NONE": (0, 0),
}
_BLINKS_FROM = math.radians(35)


class Gaze(TrackedAct):
    claims: tuple[str, ...] = (EYES,)
    claimed_between = ("ready", "relax")
    _lasting = False

    def __init__(self, attributes: Attributes, situation: Situation) -> None:
        name = attributes.text("target", "sbm:target-pos")
        influence = attributes.choice("influence", "modality", among=filter(None, _INFLUENCES))
        leftward, downward = _DIRECTIONS[
            attributes.choice("offsetDirection", "direction", among=_DIRECTIONS) or "RIGHT"
        ]
        degrees = attributes.number("offsetAngle", "angle", low=-180, high=180)
        if name is None and degrees is None:
            raise attributes.missing("target")
        size = math.radians(degrees or 0.0) / (math.hypot(leftward, downward) or 1.0)
        self._offset = (leftward * size, downward * size)
        self._head_share, self._trunk_share, widest = _INFLUENCES[influence]
        self._target = None if name is None else find_target(name, situation)
        self._facing = self._target and Facing(self._target, -math.radians(widest), math.radians(widest))
        self._stage = situation.stage

        bearing = self._target.bearing(situation.walker.place(situation.now)) if self._target else 0.0
        self._sweep = math.hypot(bearing + self._offset[0], self._offset[1])
        turning = Phase(0.1, max(0.38 + 0.25 * self._sweep, self._facing.seconds(situation) if self._facing else 0.0))
        super().__init__(self._timing(turning), situation.stage.layers.gazes, situation.person)

    def _timing(self, turning: Phase) -> Timing:
        returning = Phase(0.1, 0.45 + 0.2 * min(self._sweep, 1.5))
        return Timing(("start", "ready", "relax", "end"), (turning, Phase(0.0, 1.5, give=HOLDING), returning))

    def steer(self, walker: Walker, times: Times) -> None:
        if self._facing:
            self._facing.steer(walker, times["start"])

    def fill(self, row: Row, index: int) -> None:
        row["target"] = NO_TARGET
        if self._target:
            self._target.write(row)
        row["offset"], row["head_share"], row["trunk_share"] = self._offset, self._head_share, self._trunk_share
        row["lasting"], row["blinks"] = self._lasting, self._sweep > _BLINKS_FROM


class GazeShift(Gaze):
    """It changes where the eyes rest, and so plays on under other gazes and after its end."""

    claims = ()
    claimed_between = ("start", "end")
    _lasting = True

    def _timing(self, turning: Phase) -> Timing:
        return Timing(("start", "end"), (turning,))

    def start(self, times: Times) -> None:
        self._replaced = self._stage.layers.resting_gaze.get(self._person, 0)
        super().start(times)
        self._stage.layers.resting_gaze[self._person] = self._serials[0]

    def fill(self, row: Row, index: int) -> None:
        super().fill(row, index)
        self._tracks.find(self._replaced)["gone"], row["gone"] = row["gone"], math.inf
