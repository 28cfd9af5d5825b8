"""<head>."""

import math

from walkon.arrays import Row
from walkon.behavior.acts.act import SEVEN_POINTS, Situation, TrackedAct
from walkon.behavior.acts.attributes import Attributes
from walkon.behavior.schedule import Phase, Timing

# The axis, the degrees at an amount of 1, the rebound, and the seconds of one swing.
_LEXEMES = {
    "NOD": (0, 30.0, -0.12, 0.21),
    "SHAKE": (1, 36.0, -1.0, 0.27),
    "TILT": (2, 28.0, -0.1, 0.42),
    "TOSS": (2, 28.0, -0.1, 0.3),
}
_MOST_REPETITIONS = 50


class Head(TrackedAct):
    """Head movements add up, so they claim nothing."""

    def __init__(self, attributes: Attributes, situation: Situation) -> None:
        lexeme = attributes.choice("lexeme", "type", among=_LEXEMES)
        if lexeme is None:
            raise attributes.missing("lexeme")
        self._axis, degrees, self._rebound, swing = _LEXEMES[lexeme]
        amount = attributes.number("amount", low=-1, high=1)
        self._depth = math.radians(degrees * (0.5 if amount is None else amount))
        self._repetitions = math.ceil(attributes.number("repetition", "repeats", low=0, high=_MOST_REPETITIONS) or 1)
        swings = 2 * self._repetitions - 1
        # A head that is given more time moves more slowly; it does not freeze half way.
        pause = Phase(0.0, 0.0, give=0.02)
        phases = (
            Phase(0.0, 0.6 * swing, give=0.6),
            pause,
            Phase(0.05, swing),
            Phase(0.05 * swings, 1.15 * swing * swings, give=1.15 * swings),
            pause,
            Phase(0.02, swing * (0.7 - 0.5 * self._rebound), give=0.8),
        )
        super().__init__(Timing(SEVEN_POINTS, phases), situation.stage.layers.heads, situation.person)

    def fill(self, row: Row, index: int) -> None:
        row["axis"], row["depth"], row["rebound"] = self._axis, self._depth, self._rebound
        row["repetitions"] = self._repetitions
