"""A journey by a mind with no body to pose, which moves as its routes foresee."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from walkon.geometry.rigid import Vec
from walkon.mind.intents import Intent
from walkon.mind.minds import SEARCH, TICK, Minds
from walkon.mind.pedestrian import Pedestrian
from walkon.mind.settings import Settings
from walkon.mind.surroundings import WAYS, Surroundings
from walkon.world.travel import Traveller

LONGEST = 1800.0  # seconds, after which they give up
_EYE, _SEATED_EYE = 1.55, 1.2
_NOBODY = np.zeros((0, 3)), np.zeros(0), np.full(1, -1)


@dataclass(frozen=True, slots=True)
class Visit:
    arrived: bool
    seconds: float
    metres: float
    seconds_searching: float


def visit(
    place: Surroundings, who: Traveller, settings: Settings, start: Vec, goals: Sequence[Vec], regular: bool
) -> Visit:
    """A regular knows every way and seat. Anybody begins facing their goal, and nobody else is there."""
    minds = Minds(place)
    mind = Pedestrian(minds, minds.add(settings, who), who)
    for item in place.items if regular else ():
        if item.kind in (*WAYS, "seat"):
            mind.keep(item.id)
    mind.set_out(goals)
    at, heading, metres, searching = start, math.atan2(goals[0][0] - start[0], goals[0][2] - start[2]), 0.0, 0.0
    doing: Iterator[tuple[Vec, float]] = iter(())
    idle, last_stage = True, False
    while minds.time < LONGEST:
        eye = np.array([[at[0], at[1] + (_SEATED_EYE if who.wheeled else _EYE), at[2]]])
        news = minds.sense(eye, np.array([[math.sin(heading), 0.0, math.cos(heading)]]), *_NOBODY)[0] and mind.take_in()
        mind.look_round()
        if idle or (news and mind.state["sensors"][SEARCH]):
            mind.appraise(at)
        if (minds.select()[0] and not mind.state["resting"]) or idle:
            mind.appraise(at)
            if not (intents := mind.intents(at, None)):
                break
            doing, last_stage = _carried_out(mind, intents, at, heading), mind.affordance in ("onward", *WAYS)
        step = next(doing, None)
        if (idle := step is None) and last_stage:
            return Visit(True, minds.time - TICK, metres, searching)
        metres += math.dist(at[::2], step[0][::2]) if step else 0.0
        searching += TICK * bool(mind.state["sensors"][SEARCH])
        at, heading = step or (at, heading)
    return Visit(False, minds.time, metres, searching)


def _carried_out(mind: Pedestrian, intents: Sequence[Intent], at: Vec, heading: float) -> Iterator[tuple[Vec, float]]:
    """Where they are, and how they face, on each tick."""
    for intent in intents:
        for at, heading in _walked(intent, heading):  # noqa: B020
            yield at, heading
        ticks = round(intent.seconds / TICK)
        for tick in range(ticks):
            yield at, heading + math.tau * (tick + 1) / ticks * (intent.does == "look-round")
        while mind.lingers(intent):
            yield at, heading
        mind.done(intent, True)


def _walked(intent: Intent, heading: float) -> Iterator[tuple[Vec, float]]:
    times, points = [0.0], [leg.points[0] for leg in intent.legs[:1]]
    for leg in intent.legs:
        lengths = np.array([math.dist(a, b) + 1e-9 for a, b in pairwise(leg.points)])
        times += (times[-1] + leg.seconds * np.cumsum(lengths) / max(lengths.sum(), 1e-9)).tolist()
        points += leg.points[1:]
    ticks = np.arange(math.ceil(times[-1] / TICK) + 1) * TICK
    path = (
        np.column_stack([np.interp(ticks, times, axis) for axis in zip(*points, strict=True)]).tolist()
        if points
        else []
    )
    for before, (x, y, z) in pairwise(path):
        heading = math.atan2(x - before[0], z - before[2]) if math.dist(before[::2], (x, z)) > 1e-3 else heading
        yield (x, y, z), heading
