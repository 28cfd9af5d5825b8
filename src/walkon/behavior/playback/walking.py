"""<locomotion> for someone who walks with a blend of captured walks."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

import numpy as np

from walkon.behavior.acts.act import BEYOND_ABILITY, LEGS, RIGID, Act, Situation, Times
from walkon.behavior.controllers import clips
from walkon.behavior.controllers.clip_layer import ClipLayer
from walkon.behavior.controllers.footwork import Footwork
from walkon.behavior.motions import Examples
from walkon.behavior.playback.ability import why_not_step, why_stop
from walkon.behavior.playback.severities import suited
from walkon.behavior.schedule import Phase, Timing
from walkon.body.impairments import Impairment
from walkon.gait.orders import Order
from walkon.gait.played.fitting import Fitted
from walkon.gait.played.passage import Feet, Passage
from walkon.gait.played.routes import follow
from walkon.gait.played.spaces import SPEED
from walkon.gait.walker import Walker
from walkon.geometry.easing import wrap
from walkon.motion.take import Event

OUTSIDE_EXAMPLES = "OUTSIDE_EXAMPLES"
_SHORTEST, _LONGEST = 1.5, 500.0  # metres of a route
_BEHIND = math.radians(60)  # They first turn to a way that lies further round.
_TEMPOS = (0.8, 1.3)  # of the passage's length, to arrive on time


def walk_with(name: str, examples: Examples, own: Act, order: Order, speed: float | None, situation: Situation) -> Act:
    """`own` carries the order out in the person's own gait. It is kept for a few steps, and where the blend cannot."""
    double, now = situation.walker.double(), situation.now
    length = sum(math.dist(a, b) for a, b in pairwise((double.station[:2], *order.route)))
    if order.sidles or length < _SHORTEST or situation.stage.chairs.rider(situation.person):
        return own
    if isinstance(found := suited(examples, situation), str):
        return _in_their_own_gait(own, name, found)
    walks, takes, shown = found
    why = why_not_step(double, takes, shown)
    if why is None and length <= _LONGEST:
        x, z, heading = double.station
        bearing = wrap(math.atan2(order.route[0][0] - x, order.route[0][1] - z) - heading)
        turn = double.turn_to(heading + bearing) if abs(bearing) > _BEHIND or double.has_seat(now) else None
        if turn:
            double.give(turn, now)
        wait, wanted = max(double.finish() - now, 0.0), speed or walks.usual_speed
        score = follow(walks, double.station, order.route, wanted)
        passage = None if score is None else Feet(double).passage(score, order.route[-1])
        if passage and Feet(double).has_room(passage.score):
            act = ByExample(Way(order, takes, shown, turn, wait, passage), situation)
            if abs((made := walks.mix(np.array([wanted, 0.0, 0.0])).point[SPEED]) - wanted) > 0.1 * wanted:
                message = f"'{name}' has no walk near {wanted:.2f} m/s, so they go at {made:.2f} m/s."
                act.warnings = ((OUTSIDE_EXAMPLES, message),)
            return act
        why = "the floor is not level and clear" if passage else "its walks cannot follow this route"
    return _in_their_own_gait(own, name, why or f"the route is longer than {_LONGEST:.0f} m")


def _in_their_own_gait(own: Act, name: str, why: str) -> Act:
    own.warnings += ((BEYOND_ABILITY, f"they walk in their own gait, and not with '{name}': {why}."),)
    return own


@dataclass(frozen=True, slots=True, eq=False)
class Way:
    order: Order
    takes: Sequence[Fitted]
    shown: Impairment | None  # in the takes
    turn: Order | None  # on the spot, before the passage
    wait: float  # seconds until the passage can begin
    passage: Passage


class ByExample(Act):
    claims, travels = (LEGS,), True

    def __init__(self, way: Way, situation: Situation) -> None:
        self._stage, self._person, self._way = situation.stage, situation.person, way
        self._footwork: Footwork | None = None
        self._rest: Order | None = None  # of the way, in their own gait
        double, seconds = situation.walker.double(), way.passage.seconds
        double.finish()
        Feet(double).occupy(way.passage, 0.0)
        self._arrive(double, 0.0)
        self._turning = double.finish() - seconds
        fixed = way.wait + self._turning
        super().__init__(Timing(("start", "end"), (Phase(fixed + _TEMPOS[0] * seconds, fixed + seconds, give=RIGID),)))

    def resume(self, walker: Walker, began: float, now: float) -> bool:
        if self._footwork is None or not (
            self._rest or why_stop(self._stage, self._person, self._way.takes, self._way.shown)
        ):
            return False
        if self._rest is None:
            self._footwork.stop(now)
            path, route = self._way.passage.score[:, :2], self._way.order.route
            passed = [np.linalg.norm(path - point, axis=1).argmin() for point in (walker.station[:2], *route[:-1])]
            ahead = route[sum(row <= passed[0] for row in passed[1:]) :]
            self._rest = replace(self._way.order, route=ahead, speed=walker.comfortable, runs=False)
        else:
            self._rest = replace(walker.rest_of(self._rest), speed=walker.comfortable)
        seconds = now - began + walker.seconds_for(self._rest, now)
        self.timing = Timing(("start", "end"), (Phase(seconds, seconds, give=RIGID),))
        return True

    def _arrive(self, walker: Walker, now: float) -> None:
        """This order also tells whoever asks that they are on the move."""
        stay, facing = Order((walker.station[:2],), walker.comfortable), self._way.order.facing
        walker.give(stay if facing is None else walker.turn_to(facing), now + 2e-9)

    def _timed(self, times: Times) -> tuple[Passage, float]:
        """The passage, and when it begins."""
        over, own = times["end"] - self._turning, self._way.passage
        share = min(max((over - times["start"] - self._way.wait) / own.seconds, _TEMPOS[0]), _TEMPOS[1])
        passage = own.warped(np.linspace(0, len(own.score) - 1, math.floor(share * (len(own.score) - 1) + 1e-6) + 1))
        return passage, max(over - passage.seconds, times["start"] + self._way.wait)

    def steer(self, walker: Walker, times: Times) -> None:
        if self._rest:
            walker.give(walker.paced(self._rest, times["start"], times["end"] - times["start"]), times["start"])
        elif self._way.turn:
            walker.give(self._way.turn, times["start"])
        if walker.is_double:
            passage, began = self._timed(times)
            walker.finish()
            Feet(walker).occupy(passage, began)
            self._arrive(walker, began)

    def start(self, times: Times) -> None:
        (passage, began), tracks = self._timed(times), self._stage.layer(ClipLayer).tracks
        serial = tracks.begin(self._person, times["start"])
        tracks.find(serial)["kind"], tracks.find(serial)["parts"] = clips.STEPS, 1.0
        tracks.find(serial)["impaired"] = self._way.shown is not None
        self._footwork = Footwork(self._stage, self._person, serial, passage, began)
        self._footwork.then = partial(self._arrive, self._stage.mover(self._person), began)
        self._footwork.start()

    def passing(self, point: str, now: float) -> Iterable[Event]:
        if point != "end" or self._footwork is None:
            return ()
        self._footwork.begin()  # A check of the script runs no chores.
        return ({"event": "arrived"},)

    def interrupt(self, now: float) -> None:
        if self._footwork:
            self._footwork.stop(now)
        self._stage.mover(self._person).stop(now)
