"""<locomotion manner="sbm:jump">: a standing jump, on the spot or a little way."""

import math
from collections.abc import Iterable

from walkon.behavior.acts.act import BEYOND_ABILITY, LEGS, RIGID, Act, Refusal, Situation, Times
from walkon.behavior.acts.attributes import Attributes
from walkon.behavior.acts.playing import Played
from walkon.behavior.acts.pursuit import set_off
from walkon.behavior.acts.routes import way_of
from walkon.behavior.acts.ways import BLOCKED, furniture
from walkon.behavior.controllers.jumping import Jumping, flight_seconds, push_seconds
from walkon.behavior.schedule import Phase, Timing
from walkon.body import abilities as a
from walkon.gait.orders import Order
from walkon.gait.repertoire import gait_of
from walkon.gait.walker import Walker
from walkon.motion.ranges import ends
from walkon.motion.take import Event

_FURTHEST, _USUAL = 1.1, 0.6  # leg lengths forward; to the side or back it is half
_CROUCHING, _RISING = 0.45, 0.55  # seconds
_LEAST_BENDS = {a.KNEE: math.radians(95), a.HIP: math.radians(95)}


class Jump(Act):
    """The feet leave the ground at `ready`, and land at `relax`."""

    claims = (LEGS,)
    travels = True

    def __init__(self, attributes: Attributes, situation: Situation) -> None:
        self._stage, self._person, walker = situation.stage, situation.person, situation.walker.double()
        if why := _unable(walker):
            raise Refusal(BEYOND_ABILITY, f"this person cannot jump: {why}.")
        self._stops = walker.going or walker.has_seat(situation.now)
        if self._stops:
            walker.stop(situation.now)
        waiting = max(walker.finish() - situation.now, 0.0)
        self._shift = self._leap(
            attributes, Situation(self._stage, self._person, walker, situation.now, situation.is_free)
        )
        leg = float(walker.size["leg"])
        push, flight = push_seconds(leg), flight_seconds(leg)
        before, after = waiting + push + _CROUCHING, push + _RISING
        phases = Phase(before - 0.15, before), Phase(flight, flight, flight, RIGID), Phase(after - 0.2, after)
        self._waiting = waiting
        self._row: Played | None = None
        super().__init__(Timing(("start", "ready", "relax", "end"), phases))

    def _leap(self, attributes: Attributes, situation: Situation) -> tuple[float, float]:
        """How far it goes in x and z."""
        walker, name = situation.walker, attributes.text("target")
        bearing, wanted = way_of(attributes, situation, "forward")
        (x, z, heading), room = walker.station, float(walker.size["leg"]) * (0.5 + 0.5 * max(math.cos(bearing), 0.0))
        metres = 0.0 if name is None else _USUAL * room if wanted == math.inf else min(wanted, _FURTHEST * room)
        if math.inf > wanted > metres + 0.01:
            self.warnings = ((BEYOND_ABILITY, f"'{name}' is {wanted:.2f} m away, and the jump goes {metres:.2f} m."),)
        shift = metres * math.sin(heading + bearing), metres * math.cos(heading + bearing)
        end, place = (x + shift[0], z + shift[1]), self._stage.walkers.place
        level = abs(place.height_at(*end, walker.level) - place.height_at(x, z, walker.level)) < 1e-3
        tables = furniture(self._stage, walker.level).values()
        if metres and (not level or walker.passable(Order((end,), 0.0))[1] or any(t.holds(end, 0.2) for t in tables)):
            self.warnings = ((BLOCKED, "a jump needs level, open ground, so this one is made on the spot."),)
            return 0.0, 0.0
        return shift

    def steer(self, walker: Walker, times: Times) -> None:
        if self._stops:
            walker.stop(times["start"])
        if walker.is_double:
            walker.finish()
            walker.shift(*self._shift)

    def start(self, times: Times) -> None:
        set_off(self._stage, self._person, times["start"], times["start"])
        self._row = Played(self._stage.layer(Jumping).jumps, self._person, times["start"], shift=self._shift)
        self.retime(times)

    def retime(self, times: Times) -> None:
        if self._row:
            self._row.time(times["start"] + self._waiting, times["ready"], times["relax"], times["end"])

    def passing(self, point: str, now: float) -> Iterable[Event]:
        if point == "ready" and self._row:
            walker = self._stage.mover(self._person)
            walker.advance(now)
            walker.shift(*self._shift)
            self._row.set(shifted=True)
        if point == "relax":
            return [{"event": "foot_strike", "side": side} for side in ("left", "right")]
        return [{"event": "arrived"}] if point == "end" else ()

    def interrupt(self, now: float) -> None:
        if self._row and not self._row.row["shifted"]:  # Someone in the air has to land.
            self._row.set(abandoned=now)
            self._row.cut(now)


def _unable(walker: Walker) -> str | None:
    aid, abilities = walker.condition.fitted[0], walker.condition.abilities
    if aid and aid.works_as != "ankle-brace":
        return f"they use an aid ({aid.name})"
    if any(ends(abilities, joint, a.FLEXION)[1] < least for pair, least in _LEAST_BENDS.items() for joint in pair):
        return "a hip or a knee does not bend far enough"
    return None if gait_of(walker.condition).fastest_run else "their legs or their balance do not let them run"
