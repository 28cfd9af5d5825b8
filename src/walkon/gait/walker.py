"""One walker: the orders that they take, and forecasts of how those will go."""

import math
from dataclasses import replace

import numpy as np

from walkon.arrays import Floats, Row, Rows
from walkon.body.aids import CHAIRS
from walkon.body.condition import Condition
from walkon.gait import stepper
from walkon.gait.group import Walkers
from walkon.gait.normal import GRAVITY
from walkon.gait.orders import FASTEST_WALK, SLOWEST_RUN, Order, Point
from walkon.gait.repertoire import gait_of
from walkon.gait.seats import spells
from walkon.gait.seats.posing import body_depth, way_back
from walkon.gait.stride import path_at, step_phase
from walkon.gait.terrain.footholds import stand_on_ground
from walkon.gait.terrain.passing import Barrier, Footing, first_barrier, footing_of, no_footing, objection, room_ahead
from walkon.gait.trips import Ride, Trip, trip_for
from walkon.gait.walkers import CHANGES, STANDS
from walkon.world.place import Feature

_DAWDLE = 0.1  # With more time than this dimensionless speed needs, a walker sets off later instead.
_MOST_HURRY = 0.8
_ON_THE_SPOT = 0.1  # metres
_TRACKED_EVERY, _TRACKED_FOR = 0.4, 240.0  # seconds


class Walker:
    """One row of a group."""

    clearance = 0.45  # metres short of a barrier at which they stop

    def __init__(self, group: Walkers, person: int) -> None:
        self._group, self._person = group, person
        self._trips, self._is_real = group.trips, group.original is None

    @property
    def _state(self) -> Row:
        return self._group.states.rows[self._person]

    @property
    def size(self) -> Row:
        return self._group.sizes.rows[self._person]

    @property
    def abilities(self) -> Row:
        return self._group.abilities.rows[self._person]

    @property
    def condition(self) -> Condition:
        return self._group.conditions[self._person]

    @property
    def is_double(self) -> bool:
        return self._group.original is not None

    @property
    def comfortable(self) -> float:
        return self._group.comfortable[self._person]

    @property
    def unit_speed(self) -> float:
        """Metres a second at a dimensionless speed of 1."""
        return math.sqrt(GRAVITY * self.size["leg"])

    @property
    def going(self) -> bool:
        trip = self._trips.get(self._person)
        return bool(self.order_row["going"]) or (trip is not None and trip.goes_on and not self.stuck) or self._is_led

    @property
    def _is_led(self) -> bool:
        return self._is_real and bool(self._group.led.rows[self._person])

    @property
    def stuck(self) -> bool:
        """Whether the ground has ended the order."""
        return bool(self._state["stuck"])

    @property
    def still_since(self) -> float | None:
        """When they came to a stand at the end of a stretch, if they have."""
        state = self._state
        return float(state["began"]) if state["state"] == STANDS and not state["going"] else None

    @property
    def ride(self) -> Ride | None:
        """In a lift."""
        trip = self._trips.get(self._person)
        return trip.ride if trip else None

    @property
    def is_halted(self) -> bool:
        """Whether they wait, rest or ride on their way."""
        row = self.order_row
        return self._person in self._trips and bool(row["going"] and row["departure"] > row["began"] + 1.0)

    @property
    def waypoints_passed(self) -> int:
        trip = self._trips.get(self._person)
        return int(self.order_row["waypoint"]) + (trip.first if trip else 0)

    @property
    def turning(self) -> bool:
        """Whether the order under way is only to turn where they are."""
        order = self.order_row
        stays = order["last_waypoint"] == 0 and math.dist(order["route"][0], self.station[:2]) < _ON_THE_SPOT
        return bool(self.going and order["sidles"] and stays and self._person not in self._trips and not self._is_led)

    @property
    def goal(self) -> Point:
        """Where the latest order ends."""
        if trip := self._trips.get(self._person):
            return trip.order.route[-1]
        x, z = self.order_row["route"][self.order_row["last_waypoint"]].tolist()
        return x, z

    @property
    def order_row(self) -> Row:
        """The row that holds it."""
        return self._state

    @property
    def station(self) -> tuple[float, float, float]:
        """x, z and heading at the end of the current step."""
        x, z, heading = self._state["station"].tolist()
        return x, z, heading

    def place(self, now: float) -> tuple[float, float, float]:
        """x, z and heading."""
        if (detour := self._group.detours.get(self._person)) and (place := detour(now)):
            return place
        phase = step_phase(self._state, now)
        x, z, heading = (path_at(self._state, axis, phase) for axis in range(3))
        back = sum(
            float(spell["back"]) * way_back(body_depth(spell, spells.depth(spell, now)))
            for spell in self.spells
            if spell["seat"]
        )
        return x - back * math.sin(heading), z - back * math.cos(heading), heading

    @property
    def spells(self) -> Rows:
        return self._group.spells.rows[self._person]

    def lowered(self, now: float) -> float:
        """Metres by which a seat that they are on, or sinking onto, brings them down."""
        spell = spells.current(self.spells, now)
        return 0.0 if spell is None else float(self.size["leg"] + self.level - spell["hips"])

    def has_seat(self, now: float) -> bool:
        """Whether they are on a seat, bound for one or still rising from one. Any order would take them off it."""
        return spells.standing_at(self.spells) > now

    def standing_at(self, now: float) -> float:
        """When they will next be still and on their feet, which is never for someone who stays seated."""
        return max(self.double().finish(), spells.standing_at(self.spells), now)

    @property
    def level(self) -> float:
        """The height of the ground at the station, or near enough to tell one storey from another.

        In a lift it is the level that they are bound for.
        """
        return ride.levels[1] if (ride := self.ride) else self.footing_level

    @property
    def footing_level(self) -> float:
        return float(self._state["level"][1])

    def height(self, now: float) -> float:
        """Of the ground at `place`."""
        if ride := self.ride:
            return ride.level(now)
        return self._group.place.height_met(*self.place(now)[:2], self.level)

    @property
    def footing(self) -> Footing:
        return footing_of(self.size, self.condition.abilities, self.condition.fitted[0])

    def objection(self, feature: Feature) -> str | None:
        """Why they cannot pass a step, stairs or a slope, in words that follow "cannot be passed:"; or None."""
        return objection(self.footing, feature)

    def passable(self, order: Order) -> tuple[Order, Barrier | None]:
        """The order, cut short of the first thing on its route that they cannot pass."""
        place = self._group.place
        if place.site is None:
            return order, None
        route = (self.station[:2], *order.route)
        clearance = self.clearance + room_ahead(self.size, self.condition.fitted[0])
        kept, barrier = first_barrier(place, route, self.level, self.objection, clearance)
        return replace(order, route=kept, facing=None) if barrier else order, barrier

    def dead_end(self, order: Order, now: float) -> Barrier | None:
        """What stops feet that swing wide of a passable route, or find no room on it."""
        if not self._group.terrain:
            return None
        double = self.double()
        double.give(order, now)
        double.finish()
        return no_footing(self._group.place, double.station[:2]) if double.stuck else None

    def stand_at(self, place: tuple[float, float, float]) -> None:
        self._haunt([place[:2]])
        stepper.stand_at(self._state, self._group.feet.rows[self._person], self.size, self._group.cycles, place)
        if terrain := self._group.terrain:
            self._note_footing()
            stand_on_ground(self._state, self._group.feet.rows[self._person], self.size, terrain)

    def shift(self, x: float, z: float) -> None:
        """Move someone who is standing, footprints and all, over level ground."""
        feet = self._group.feet.rows[self._person]
        for places in (self._state["station"], self._state["path"], feet["anchor"], feet["aim"], feet["goal"]):
            places[..., :2] += x, z

    def lift_by(self, metres: float) -> None:
        """Raise someone who is standing, with the floor that they stand on."""
        feet = self._group.feet.rows[self._person]
        self._state["level"] += metres
        for grounds in (feet["anchor_ground"], feet["goal_ground"]):
            grounds[:, 0] += metres
        if self._group.follower:
            self._group.follower.lift_by(self._person, metres)

    def advance(self, now: float) -> None:
        while trip := self._trips.get(self._person):
            trip.carry(self, min(trip.due, now))
            if trip.due > now:
                break
            self._move_on(trip.due)
            if not trip.look(self):
                del self._trips[self._person]
        self._move_on(now)

    def _move_on(self, now: float) -> None:
        self._group.advance(now, self._person)

    def give(self, order: Order, now: float) -> None:
        """Replace any earlier order. A step or a ride under way is finished first."""
        self.advance(math.nextafter(now, -math.inf))
        ride = self.ride
        self._trips.pop(self._person, None)
        departure = max(self._free_at(now), ride.ends + 0.5 if ride else now) + order.delay
        self._haunt([self.station[:2], *order.route])
        if trip := trip_for(order, departure, ride):
            self._trips[self._person] = trip
            trip.set_off(self, departure)
        else:
            self.load(order, departure)

    def _free_at(self, now: float) -> float:
        return spells.leave(self.spells, now)

    def _haunt(self, points: list[Point]) -> None:
        """Let others know where to look out for them. They are no longer in a crowd, if they were."""
        if self._is_real:
            self._group.led.rows[self._person] = False
            xs, zs = zip(*points, strict=True)
            self._group.haunts.rows[self._person] = (min(xs), min(zs)), (max(xs), max(zs))
            self._group.forecasts.pop(self._person, None)

    def join_crowd(self) -> None:
        """It writes their orders until they are given one. Nobody can foresee those, so nobody looks out for them."""
        self._group.led.rows[self._person], self._group.haunts.rows[self._person] = True, math.nan

    def leave_crowd(self) -> None:
        self._haunt([self.station[:2], self.goal if self.order_row["going"] else self.station[:2]])

    def go_on(self, now: float, lane: float) -> None:
        """Set off along the route that a crowd has written."""
        state = self._state
        state["going"], state["departure"], state["lane"], state["runs"], state["agility"] = True, now, lane, False, 1.0
        if self._group.terrain:
            self._note_footing()

    def board(self, ride: Ride) -> None:
        """For someone who stands in a lift, on no order of their own."""
        self._trips[self._person] = Trip(Order((self.station[:2],), self.comfortable), ride.began, ride)

    def load(self, order: Order, departure: float) -> None:
        """Put into the row an order that it can hold."""
        state = self._state
        state["going"], state["departure"], state["tempo"] = True, departure, order.tempo
        state["lane"], state["lane_start"] = order.lane, state["station"][:2]
        state["wanted_speed"], state["runs"], state["sidles"] = order.speed, order.runs, order.sidles
        state["has_facing"], state["facing"] = order.facing is not None, order.facing or 0.0
        state["agility"] = order.agility
        state["waypoint"], state["last_waypoint"] = 0, len(order.route) - 1
        state["route"][: len(order.route)] = order.route
        if self._group.terrain:
            self._note_footing()

    def _note_footing(self) -> None:
        state, footing = self._state, self.footing
        state["first_up"], state["first_down"], state["highest"] = footing.up, footing.down, footing.highest
        state["bends"], state["most_dorsiflexion"] = footing.knees, footing.ankles
        state["stuck"], state["stalls"] = False, 0

    def take_on(self, condition: Condition, now: float, settled: float) -> None:
        """Change to another condition. The gait follows step by step, and by the time `settled` if that allows."""
        self.advance(math.nextafter(now, -math.inf))
        state, pool, aid = self._state, self._group.pool, condition.fitted[0]
        if self._is_led and aid != self.condition.fitted[0]:
            self.leave_crowd()
        if aid and aid.works_as in CHAIRS and self.has_seat(now):
            Walker.stop(self, now)  # which gets them up from their seat
        gait = self._group.set_condition(self._person, condition)
        if gait != (state["changes"][0] if state["changes_left"] else state["gait"]):
            on_the_way = [pool.between(state["gait"], gait, stage / CHANGES) for stage in range(CHANGES - 1, 0, -1)]
            state["changes"], state["changes_left"] = [gait, *on_the_way], CHANGES
            state["change_times"] = np.linspace(settled, now, CHANGES + 1)[1:]

    def within_means(self, order: Order) -> Order:
        """The order, slowed if it asks for more than they can do."""
        gait = gait_of(self.condition)
        if order.runs and gait.fastest_run:
            return replace(order, speed=min(order.speed, gait.fastest_run))
        return replace(order, speed=min(order.speed, gait.fastest_walk), runs=False)

    def rest_of(self, order: Order) -> Order:
        """What is left of the order that they are carrying out."""
        passed = min(self.waypoints_passed, len(order.route) - 1)
        halts = (replace(halt, waypoint=halt.waypoint - passed) for halt in order.halts if halt.waypoint >= passed)
        return replace(order, route=order.route[passed:], halts=tuple(halts))

    def stop(self, now: float) -> None:
        """Stop in as few steps as the present speed allows."""
        self.advance(now)
        x, z, heading = self.station
        speed = float(self._state["speed"])
        ahead = self.size["leg"] * 2.2 * max(speed**2 - 0.5**2, 0.0)
        goal = (x + ahead * math.sin(heading), z + ahead * math.cos(heading))
        self.give(Order((goal,), max(speed, self.comfortable), runs=speed > FASTEST_WALK), now)

    def turn_to(self, heading: float) -> Order:
        return Order((self.station[:2],), self.comfortable, sidles=True, facing=heading)

    def double(self) -> "Walker":
        """A copy to try orders on."""
        group = Walkers(self._group.place, self._group)
        for name in ("states", "feet", "sizes", "postures", "abilities", "spells"):
            getattr(group, name).keep(getattr(self._group, name).rows[self._person : self._person + 1], room=False)
        if trip := self._trips.get(self._person):
            group.trips[0] = replace(trip)
        group.comfortable.append(self.comfortable)
        group.conditions.append(self.condition)
        return Walker(group, 0)

    def finish(self) -> float:
        """Carry the order out, and return when the walker stands still. Meant for a double."""
        while trip := self._trips.get(self._person):
            trip.carry(self, math.inf)
            if not trip.is_loaded and not self.stuck:
                self.advance(trip.due)
            elif self._finish_stretch() == math.inf:
                return math.inf
            elif not trip.look(self):
                del self._trips[self._person]
        return self._finish_stretch()

    def _finish_stretch(self) -> float:
        group = self._group
        return stepper.finish_order(self._state, group.feet.rows[self._person], self.size, group.cycles, group.terrain)

    def track(self, now: float) -> Floats:
        """Where their order takes them from now: rows of time, x, z, heading and level. Meant for a double."""
        self.advance(now)
        rows, row = [(now, *self.place(now), self.footing_level)], self.order_row
        for time in np.arange(now, now + _TRACKED_FOR, _TRACKED_EVERY).tolist():
            self.advance(time)
            still = self.still_since is not None
            if (ends := time if still else max(float(row["began"] + row["seconds"]), time)) > rows[-1][0]:
                x, z, heading = row["path"][1, :3].tolist()
                rows.append((ends, x, z, heading, self.footing_level))
            if still and not self.going:
                break
        return np.array(rows)

    def seconds_for(self, order: Order, now: float) -> float:
        """How long an order would take, exactly."""
        double = self.double()
        double.give(order, now)
        return max(double.finish() - now, 0.0)

    def footfalls_for(self, order: Order, now: float) -> int:
        double = self.double()
        double.give(order, now)
        before = int(double._state["count"])
        double.finish()
        return int(double._state["count"]) - before

    def least_seconds_for(self, order: Order, now: float) -> float:
        return self.seconds_for(replace(order, speed=self._speed_range(order)[1], tempo=_MOST_HURRY), now)

    def paced(self, order: Order, now: float, seconds: float) -> Order:
        """The order, changed to take so long: by its speed as far as that goes, and the rest by tempo or delay."""
        natural = self.seconds_for(order, now)
        if abs(natural - seconds) < 1e-4:
            return order
        if abs(natural - seconds) > 0.02 * natural:
            slow, fast = self._speed_range(order)
            for _ in range(12):
                order = replace(order, speed=(slow + fast) / 2)
                slow, fast = (order.speed, fast) if self.seconds_for(order, now) > seconds else (slow, order.speed)
        # The step under way keeps its length, so the time is linear in the tempo, but not proportional to it.
        plain, doubled = (self.seconds_for(replace(order, tempo=tempo), now) for tempo in (1.0, 2.0))
        if doubled - plain < 1e-6:
            return order
        tempo = 1.0 + (seconds - plain) / (doubled - plain)
        if tempo < 1.4:
            return replace(order, tempo=tempo)
        order = replace(order, delay=seconds - plain)
        return replace(order, delay=max(order.delay + seconds - self.seconds_for(order, now), 0.0))

    def _speed_range(self, order: Order) -> tuple[float, float]:
        fastest = self.within_means(replace(order, speed=math.inf)).speed
        return min(SLOWEST_RUN if order.runs else min(_DAWDLE, 0.6 * self.comfortable), order.speed), max(
            fastest, order.speed
        )
