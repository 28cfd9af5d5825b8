"""The way from one stance and pose of the legs to another, and back."""

import math
from dataclasses import replace

from walkon.arrays import Row, Rows
from walkon.behavior.acts.act import BEYOND_ABILITY, Refusal, Situation, Times
from walkon.behavior.acts.locomotion import BLOCKED
from walkon.behavior.acts.seating import UNEVEN, choose_seat
from walkon.body.aids import CHAIRS
from walkon.gait.orders import Order
from walkon.gait.seats import spells
from walkon.gait.seats.fitting import Unfit
from walkon.gait.seats.stances import DEEP_CROUCH, crouching_knees, fit_crouch, fit_legs, fit_lying
from walkon.gait.walker import Walker
from walkon.geometry.easing import clamp

STANCES = ("SITTING", "STANDING", "CROUCHING", "LYING")
LEG_POSES = {"LEGS_NEUTRAL": None, "LEGS_OPEN": spells.LEGS_OPEN, "LEGS_CROSSED": spells.LEGS_CROSSED}
QUICKEST, _SLOWEST = 0.7, 1.5  # times the natural length of a movement
_LYING_ROOM = (-1.55, -0.9, -0.4, 0.55)  # leg lengths ahead of the feet, from the head to the heels


def rides(walker: Walker) -> bool:
    aid = walker.condition.fitted[0]
    return aid is not None and aid.works_as in CHAIRS


class Change:
    """They leave some of their spells, perhaps walk, and enter others. `legs` is a pose and its sides."""

    def __init__(
        self,
        stance: str | None,
        legs: tuple[str, tuple[int, ...]] | None,
        target: str | None,
        situation: Situation,
        now: float,
    ) -> None:
        walker = situation.walker
        self.warnings: tuple[tuple[str, str], ...] = ()
        self._order: Order | None = None
        before = [spell.copy() for spell in spells.held(walker.spells, now)]
        base = [spell for spell in before if spell["kind"] <= spells.LYING]
        goal = self._stance(stance, target, base, situation, now) if stance else base
        if legs is None and len(goal) == len(base) and all(new is old for new, old in zip(goal, base, strict=True)):
            goal = before
        elif legs is not None:
            goal = [*goal, *self._legs(*legs, goal, before, walker)]
        shared = [new is old for new, old in zip(goal, before, strict=False)]
        self._kept = [*shared, False].index(False)
        self._left, self._taken = before[self._kept :], goal[self._kept :]
        if self._taken and self._order is None and (walker.going or walker.double().finish() > now):
            self._order = walker.turn_to(walker.station[2])
        moved = self._order is not None and math.dist(self._order.route[-1], walker.station[:2]) > 0.01
        self._retaken = [] if moved else self._left
        self.measure(walker, now)

    @property
    def moves(self) -> bool:
        return bool(self._left or self._taken)

    def _stance(self, stance: str, target: str | None, base: list[Row], situation: Situation, now: float) -> list[Row]:
        walker, kinds = situation.walker, [spell["kind"] for spell in base]
        if rides(walker):
            if target or stance != "SITTING":
                raise Refusal(
                    BEYOND_ABILITY, "they use a wheelchair, so they stay seated in it. Change their aid first."
                )
            return base
        if stance == "STANDING":
            return []
        if stance == "SITTING":
            if kinds == [spells.SITTING] and not target:
                return base
            spell, order, self.warnings = choose_seat(target, situation, now)
            if kinds == [spells.SITTING] and math.dist(base[0]["place"][:3], spell["place"][:3]) <= 1e-3:
                return base
            self._order = order
            return [spell]
        try:
            goal = base if spells.CROUCHING in kinds else [fit_crouch(walker.size, walker.condition, walker.level)]
            if stance == "LYING":
                return goal if len(goal) == 2 else [goal[0], self._lying(situation, base)]
        except Unfit as why:
            raise Refusal(
                BEYOND_ABILITY, f"they cannot {'lie down' if stance == 'LYING' else 'crouch'}: {why}."
            ) from None
        if (knees := crouching_knees(walker.condition)) < DEEP_CROUCH:
            self.warnings = (
                (BEYOND_ABILITY, f"they crouch only until their knees bend {math.degrees(knees):.0f} degrees."),
            )
        return goal[:1]

    def _lying(self, situation: Situation, base: list[Row]) -> Row:
        """They lie back from where they stand, or turn first if there is no room that way."""
        walker, place = situation.walker, situation.stage.walkers.place
        spell, (x, z, heading) = fit_lying(walker.size, walker.condition, walker.level), walker.station
        for turn in (0.0, 0.5, -0.5, 1.0):
            facing, leg = heading + math.pi * turn, float(walker.size["leg"])
            points = [(x + ahead * leg * math.sin(facing), z + ahead * leg * math.cos(facing)) for ahead in _LYING_ROOM]
            level = all(abs(place.height_met(*point, walker.level) - walker.level) < 0.25 * UNEVEN for point in points)
            walled = any(place.profile((x, z), point, walker.level)[0] for point in (points[0], points[-1]))
            seated = any(math.dist(seat.at[::2], point) < 0.45 for seat in place.seats.values() for point in points)
            if level and not walled and not seated:
                if turn and base and base[0]["kind"] == spells.CROUCHING:
                    break
                self._order = walker.turn_to(facing) if turn else None
                return spell
        raise Refusal(BLOCKED, "they cannot lie down: there is no clear, level floor of their length here.")

    def _legs(self, name: str, sides: tuple[int, ...], goal: list[Row], before: list[Row], walker: Walker) -> list[Row]:
        kind = LEG_POSES[name]
        try:
            if kind is not None and rides(walker):
                raise Unfit("their feet stay on the footplates")
            spell = (
                None
                if kind is None
                else fit_legs(walker.size, walker.condition, goal[-1] if goal else None, kind, sides)
            )
        except Unfit as why:
            self.warnings += ((BEYOND_ABILITY, f"{name} is left out: {why}."),)
            return []
        if spell is None:
            return []
        same = before and all((before[-1][field] == spell[field]).all() for field in ("kind", "moves", "steps"))
        return [before[-1] if same else spell]

    def measure(self, walker: Walker, now: float) -> None:
        """Work out the seconds that it takes from now: `natural` and `least` there, and `back`."""
        self._walk = self._least_walk = spells.settled_at(walker.spells, now) - now if self.moves else 0.0
        self._move = _seconds(self._taken, "sit_seconds")
        if self._order is None:
            self._move += _seconds(self._left, "rise_seconds")
        else:  # An order has them get up first.
            self._walk = walker.seconds_for(self._order, now)
            self._least_walk = min(self._walk, walker.least_seconds_for(self._order, now))
        self.natural, self.least = self._walk + self._move, self._least_walk + QUICKEST * self._move
        self.back = _seconds(self._taken, "rise_seconds") + _seconds(self._retaken, "sit_seconds")

    def resume(self, walker: Walker, now: float) -> bool:
        """Plan the rest of a walk anew, for someone whose condition has changed, if they are on one."""
        if self._order is None or not walker.going:
            return False
        if rides(walker):
            self._left, self._taken, self._retaken, self._order = [], [], [], None
        else:
            self._order = replace(walker.rest_of(self._order), speed=walker.comfortable)
        self.measure(walker, now)
        return True

    def steer(self, walker: Walker, start: float, ready: float, returns: bool) -> None:
        move = self._move * clamp((ready - start) / self.natural, QUICKEST, _SLOWEST)
        pace = min(move, ready - start - self._least_walk) / self._move if self._move else 1.0
        time = ready - pace * self._move
        if self._order is not None:
            walker.give(walker.paced(self._order, start, time - start), start)
        else:
            spells.leave(walker.spells, start, len(spells.held(walker.spells, start)))
            left = spells.held(walker.spells, start)[self._kept :]
            for spell, planned in reversed(list(zip(left, self._left, strict=False))):
                spell["rises_at"], spell["rise_seconds"] = time, pace * planned["rise_seconds"]
                time += spell["rise_seconds"]
        for spell in self._taken:
            spells.book(walker.spells, spell, start, time, pace * spell["sit_seconds"])
            time += pace * spell["sit_seconds"]
        for spell in self._retaken if returns else ():
            spells.book(walker.spells, spell, start, math.inf, spell["sit_seconds"])

    def time_return(self, rows: Rows, times: Times) -> None:
        """`rows` are their spells, which end with those that `steer` booked."""
        pace = min((times["end"] - times["relax"]) / self.back, _SLOWEST)
        time, first = times["end"] - pace * self.back, len(rows) - len(self._retaken)
        for spell, planned in zip(rows[:first][::-1], reversed(self._taken), strict=False):
            spell["rises_at"], spell["rise_seconds"] = time, pace * planned["rise_seconds"]
            time += spell["rise_seconds"]
        for spell, planned in zip(rows[first:], self._retaken, strict=True):
            spell["sits_at"], spell["sit_seconds"] = time, pace * planned["sit_seconds"]
            time += spell["sit_seconds"]

    def interrupt(self, walker: Walker, now: float, returns: bool) -> None:
        """A movement under way is finished. Then they stay so, or go back."""
        if self._order is not None and walker.going:
            walker.stop(now)
            return
        held = spells.held(walker.spells, now)
        before = [*held[: self._kept], *self._retaken] if returns else held
        shared = [new["kind"] == old["kind"] for new, old in zip(held, before, strict=False)]
        kept = [*shared, False].index(False)
        time = spells.leave(walker.spells, now, kept)
        for spell in held[:kept]:
            spell["rises_at"] = math.inf
        for spell in before[kept:]:
            spells.book(walker.spells, spell, now, time, spell["sit_seconds"])
            time += spell["sit_seconds"]


def _seconds(of: list[Row], field: str) -> float:
    return float(sum(spell[field] for spell in of))
