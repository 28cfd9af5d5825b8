"""The acts for a motion or blend that the scene has."""

import numpy as np

from walkon.arrays import Floats
from walkon.behavior.acts.act import Act, Situation
from walkon.behavior.acts.attributes import Attributes
from walkon.behavior.controllers.clip_layer import ClipLayer
from walkon.behavior.motions import Examples, Source
from walkon.behavior.playback.common import flag
from walkon.behavior.playback.library import fitted, loop_of, read, space_of, takes_of
from walkon.behavior.playback.looped import Blend, Posture
from walkon.behavior.playback.once import Once
from walkon.behavior.playback.walking import OUTSIDE_EXAMPLES
from walkon.gait.played.spaces import Space, Walks
from walkon.text import folded

_FURTHEST = 1e6
_NEAR = np.array([0.05, 3.0, 0.05])  # m/s, degrees a second and m/s that nobody would miss


def play(name: str, entry: Source | Examples, attributes: Attributes, situation: Situation, loops: bool) -> Act:
    """`loops` is what it does unless its attributes say."""
    wrap = attributes.choice("sbm:wrap-mode", among=("LOOP", "ONCE"))
    loops = (
        wrap == "LOOP"
        if wrap
        else flag(attributes, "loop", "sbm:loop")
        if attributes.text("loop", "sbm:loop")
        else loops
    )
    if not isinstance(entry, Examples):
        motion = read(entry)
        take = fitted(motion, situation)
        if not loops:
            return Once(name, take.score, [take], attributes, situation)
        return Blend(name, loop_of(motion, situation), np.zeros(3), [take], attributes, situation)
    if entry.gait:
        raise attributes.refusal(
            f"'{name}' is a blend by severity. Give it to the person as `walks`, for <locomotion>."
        )
    space, takes = space_of(entry, situation, loops or entry.points is None), takes_of(entry, situation)
    point = _point(name, space, attributes, situation)
    mix = space.mix(point)
    if loops:
        act: Act = Blend(name, space, point, takes, attributes, situation)
    else:
        act = Once(name, space.cycles.mixed(mix.weights), takes, attributes, situation)
    asked = point[: len(mix.point)]
    slack = _NEAR + 0.1 * np.abs(asked) if isinstance(space, Walks) else 1e-6 + 0.01 * np.ptp(space.points, axis=0)
    if (np.abs(mix.point - asked) > slack).any():
        wanted, made = (", ".join(f"{value + 0.0:.3g}" for value in each.round(3)) for each in (asked, mix.point))
        act.warnings += ((OUTSIDE_EXAMPLES, f"({wanted}) is beyond the examples of '{name}', so ({made}) is played."),)
    return act


def hold(name: str, entry: Source | Examples, attributes: Attributes, situation: Situation) -> Act:
    if isinstance(entry, Examples):
        raise attributes.refusal(f"'{name}' is a blend, and a posture is one motion. Play it with <blend>.")
    return Posture(name, loop_of(read(entry), situation), attributes, situation)


def _point(name: str, space: Space, attributes: Attributes, situation: Situation) -> Floats:
    """A parameter that is left out stays as it is, or else is 0, or the usual speed of walks."""
    running = situation.stage.layer(ClipLayer).blends.get(situation.person)
    point = np.array([space.usual_speed if isinstance(space, Walks) else 0.0, 0.0, 0.0])
    if running and folded(running.name) == folded(name):
        point = running.point.copy()
    for axis, letter in enumerate("xyz"):
        if (value := attributes.number(letter, low=-_FURTHEST, high=_FURTHEST)) is not None:
            point[axis] = value
    return point
