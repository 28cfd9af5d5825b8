"""Of a blend's walks, those that suit a person: all of them, or those of the severities on each side of theirs."""

from functools import partial
from typing import NamedTuple

from walkon.behavior.acts.act import Situation
from walkon.behavior.motions import Examples
from walkon.behavior.playback.library import fitted, remembered, space_of, takes_of, walks_of
from walkon.body.impairments import Impairment
from walkon.gait.played.fitting import Fitted
from walkon.gait.played.spaces import Between, Walks


class Suited(NamedTuple):
    walks: Walks
    takes: list[Fitted]
    shown: Impairment | None = None  # the person's, which the takes have in them already


def suited(examples: Examples, situation: Situation) -> Suited | str:
    """Or why there are none. A mild limp is never passed off as a severe one."""
    if not examples.gait:
        space = space_of(examples, situation, loops=True)
        assert isinstance(space, Walks)
        return Suited(space, takes_of(examples, situation))
    (gait, side), impairments = examples.gait, situation.walker.condition.impairments
    shown = next((each for each in reversed(impairments) if each.name[0] == gait and each.deficits), None)
    severity, own_side = (float(shown.written["severity"]), shown.name[1]) if shown else (0.0, side)
    least, most = min(examples.severities), max(examples.severities)
    if own_side != side and "both" in (own_side, side):
        return f"the side of its walks is {side}, and theirs is {own_side}"
    if not least <= severity <= most:
        return f"its walks have severities from {least:g} to {most:g}, and theirs is {severity:g}"
    below = max(each for each in examples.severities if each <= severity)
    above = min(each for each in examples.severities if each >= severity)
    one, other = (_at(examples, each, own_side != side, situation) for each in (below, above))
    if below == above:
        return Suited(one.walks, one.takes, shown)
    mixed = partial(Between, one.walks, other.walks, (severity - below) / (above - below))
    return Suited(remembered(situation, (one.walks, other.walks, severity), mixed), one.takes + other.takes, shown)


def _at(examples: Examples, severity: float, other_side: bool, situation: Situation) -> Suited:
    takes = [
        fitted(motion, situation, mirrored)
        for motion, own in zip(examples.motions, examples.severities, strict=True)
        for mirrored in ((False, True) if examples.mirror else (other_side,))
        if own == severity
    ]
    make = partial(walks_of, takes, f"the blend's motions of severity {severity:g}")
    return Suited(remembered(situation, (examples, severity, other_side), make), takes)
