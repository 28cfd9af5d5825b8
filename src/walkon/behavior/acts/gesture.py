"""<gesture> and <pointing>."""

import math
from dataclasses import replace

from walkon.arrays import Row
from walkon.behavior.acts.act import HANDS, SEVEN_POINTS, Situation, Times, TrackedAct
from walkon.behavior.acts.attributes import Attributes
from walkon.behavior.acts.lexicon import GESTURES, POINTING, Shape
from walkon.behavior.acts.targets import Facing, find_target
from walkon.behavior.controllers.tracks import NO_TARGET
from walkon.behavior.schedule import Timing
from walkon.body.hanim import LEFT, RIGHT
from walkon.gait.group import Walker

_MODES = {
    "LEFT_HAND": (LEFT,),
    "RIGHT_HAND": (RIGHT,),
    "BOTH_HANDS": (LEFT, RIGHT),
    "LEFT": (LEFT,),
    "RIGHT": (RIGHT,),
    "BOTH": (LEFT, RIGHT),
}
# With the trunk's help, how far round an arm points on its own side and on the other.
_OWN_SIDE, _OTHER_SIDE = math.radians(115), math.radians(40)
_SAME_MOMENT = 0.04


class _ArmAct(TrackedAct):
    claimed_between = ("ready", "relax")

    def __init__(self, shape: Shape, sides: tuple[int, ...], situation: Situation) -> None:
        super().__init__(
            Timing(SEVEN_POINTS, shape.phases), situation.stage.layers.gestures, situation.person, len(sides)
        )
        self._shape, self._sides = shape, sides
        self.claims = tuple(HANDS[side] for side in sides)

    def fill(self, row: Row, index: int) -> None:
        row["side"], row["target"], row["keys"] = self._sides[index], NO_TARGET, 0
        row["wag"], row["wag_rate"] = self._shape.wag.channels(), self._shape.wag_rate
        for point, key in self._shape.keys.items():
            time = row["times"][point]
            # The two keys of a hold that takes no time are one, which the arm passes without stopping.
            if row["keys"] == 0 or time > row["key_times"][row["keys"] - 1] + _SAME_MOMENT:
                row["keys"] += 1
            row["key_times"][row["keys"] - 1], row["key_values"][row["keys"] - 1] = time, key.channels()


class Gesture(_ArmAct):
    def __init__(self, attributes: Attributes, situation: Situation) -> None:
        lexeme = attributes.choice("lexeme", "type", "name", among=GESTURES)
        if lexeme is None:
            raise attributes.missing("lexeme")
        super().__init__(GESTURES[lexeme], _sides(attributes, situation, RIGHT), situation)


class Pointing(_ArmAct):
    def __init__(self, attributes: Attributes, situation: Situation) -> None:
        name = attributes.text("target")
        if name is None:
            raise attributes.missing("target")
        self._target = find_target(name, situation)
        on_the_left = self._target.bearing(situation.walker.place(situation.now)) > math.radians(8)
        sides = _sides(attributes, situation, LEFT if on_the_left else RIGHT)
        least = -(_OTHER_SIDE if LEFT in sides else _OWN_SIDE)
        most = _OTHER_SIDE if RIGHT in sides else _OWN_SIDE
        self._facing = Facing(self._target, least, most, 0.35 * (least + most))
        rise, *rest = POINTING.phases
        rise = replace(rise, natural=max(rise.natural, self._facing.seconds(situation)))
        super().__init__(replace(POINTING, phases=(rise, *rest)), sides, situation)

    def steer(self, walker: Walker, times: Times) -> None:
        self._facing.steer(walker, times["start"])

    def fill(self, row: Row, index: int) -> None:
        super().fill(row, index)
        self._target.write(row)


def _sides(attributes: Attributes, situation: Situation, preferred: int) -> tuple[int, ...]:
    if mode := attributes.choice("mode", "hand", among=_MODES):
        return _MODES[mode]
    return (preferred if situation.is_free(HANDS[preferred]) else 1 - preferred,)
