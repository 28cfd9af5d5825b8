"""One mind's way to a goal: what each affordance offers this body, and the intents of the one selected."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

import numpy as np

from walkon.arrays import Row
from walkon.errors import InputError
from walkon.geometry.rigid import Vec
from walkon.mind import senses
from walkon.mind.active import perceived
from walkon.mind.intents import Intent
from walkon.mind.minds import FATIGUE, HELPER, RELIEF, SEARCH, THREAT, Minds
from walkon.mind.settings import AFFORDANCES
from walkon.mind.surroundings import RECOGNISED, WAYS, Item
from walkon.world.travel import Leg, Route, Traveller

_EASE = {"passes": 1.0, "unknown": 0.7, "difficult": 0.6}
_OF_A_LEG = {"stairs": "steps", "lift": "lift", "ramp": "ramp"}
_SIGN, _SEARCH = 0.6, 0.25  # their sensations
_ROUTES_TRIED = 12  # for one decision
_RESTED = 0.3  # of fatigue
_BETWEEN_QUESTIONS = 30.0  # seconds


class Pedestrian:
    def __init__(self, minds: Minds, row: int, who: Traveller) -> None:
        self._minds, self._place, self.row, self.who = minds, minds.surroundings, row, who
        self.goals: tuple[Vec, ...] = ()
        self.why = ""
        self.learnt: list[tuple[str, str]] = []  # items that have not been reported yet, and how each came to be known
        self._routes: dict[str, Route] = {}
        self._given_up: set[str] = set()  # ways that failed, and signs that have been read
        self._surveyed = np.zeros(0, bool)
        self._ways: frozenset[str] = frozenset()
        self._looked_round = False

    @property
    def state(self) -> Row:
        return self._minds.states.rows[self.row]

    @property
    def affordance(self) -> str | None:
        return AFFORDANCES[chosen] if (chosen := self.state["chosen"]) >= 0 else None

    def known(self, *kinds: str) -> list[Item]:
        items = (self._place.items[number] for number in np.flatnonzero(self._minds.memory[self.row]))
        return [item for item in items if not kinds or item.kind in kinds]

    def keep(self, name: str, how: str = "") -> None:
        """What is told, or has been used, is not forgotten."""
        if (number := self._place.numbers.get(name)) is not None:
            self.learnt += [(name, how)] * bool(how and not self._minds.memory[self.row, number])
            self._minds.memory[self.row, number] = senses.KEPT

    def set_out(self, goals: Sequence[Vec]) -> None:
        self.goals, self._given_up, self._routes, self._looked_round = tuple(goals), set(), {}, False
        self._surveyed = np.zeros(0, bool)
        self.state["travelling"], self.state["chosen"], self.state["resting"] = bool(goals), -1, False
        self.state["sensors"][: len(AFFORDANCES)] = 0.0

    def arrive(self) -> None:
        self.state["sensors"][RELIEF] = float(len(self._surveyed) > 0)
        self.set_out(())

    def take_in(self) -> bool:
        """What this glance has shown. Returns whether it may change the way."""
        cues = [cue for cue in self._minds.senses.rows[self.row]["noticed"].tolist() if cue >= 0]
        news = [(self._place.items[self._place.cues[cue]["item"]], self._place.tellers[cue]) for cue in cues]
        self.learnt += [(item.id, "seen" if item is teller else teller.id) for item, teller in news]
        return (
            bool(self.goals) and "onward" not in self._routes and any(item.kind in (*WAYS, "sign") for item, _ in news)
        )

    def look_round(self) -> None:
        if len(self._surveyed):
            own = self._minds.senses.rows[self.row]
            senses.survey(*self._place.sightlines.tables, self._place.spots[0], own, 0.7 * RECOGNISED, self._surveyed)

    def appraise(self, at: Vec) -> None:
        """Work out what the ways that they know afford them from here."""
        ways = frozenset(item.id for item in self.known(*WAYS)) - self._given_up
        if ways - self._ways:
            self._surveyed = np.zeros(0, bool)  # More floors may be within reach.
        self._ways, self._routes = ways, {}
        while (route := self._route(at, self.goals, ways)) and (kind := _kind_of(route)) not in self._routes:
            self._routes[kind] = route
            if kind == "onward":
                break
            ways -= {item.id for item in self.known(kind)}
        offers, quickest = dict.fromkeys(AFFORDANCES, 0.0), min(map(_seconds, self._routes.values()), default=0.0)
        for kind, route in self._routes.items():
            used = [self._place.numbers[leg.element] for leg in route.legs if leg.element in self._ways]
            remembered = min(0.5 + self._minds.memory[self.row, used].min(initial=1.0), 1.0)
            offers[kind] = perceived(
                _EASE[route.verdict], remembered, ((quickest + 30) / (_seconds(route) + 30)) ** 0.5
            )
        if not self._routes:
            offers["search"], offers["sign"] = _SEARCH, _SIGN * any(self._unread())
            if not len(self._surveyed):
                self._surveyed = np.zeros(len(self._place.spots[0]), bool)
        offers["helper"] = self.state["sensors"][HELPER] * (not self._routes)
        self.state["sensors"][: len(AFFORDANCES)] = list(offers.values())

    def intents(self, at: Vec, helper: tuple[str, Vec] | None) -> list[Intent]:
        """For the affordance that has been selected. With none left there is no way, and they give up."""
        kind, map = self.affordance or "search", self._minds.map_of(self.row)
        self.why = next((each.says for each in map._entries if each.id == kind), None) or kind
        if kind in self._routes:
            return list(_staged(self._routes[kind].legs))
        if kind == "seat":
            return self._to_a_seat(at)
        if kind == "helper" and helper:
            self.state["next_question"] = self._minds.time + _BETWEEN_QUESTIONS
            return [*self._near(at, helper[1], 1.3), Intent("ask", helper[0], seconds=8.0)]
        if kind == "sign" and (
            sign := min(self._unread(), key=lambda item: math.dist(item.points[0], at), default=None)
        ):
            x, _, z = sign.points[0]
            if way := self._near(at, (x, at[1], z), 1.0):
                return [*way, Intent("read", sign.id, seconds=1.5)]
            self._given_up.add(sign.id)
        return self._search(at)

    def lingers(self, intent: Intent) -> bool:
        """Whether they go on resting, or waiting at the kerb."""
        sensors = self.state["sensors"]
        if intent.does == "wait":
            return bool(self._minds.senses.rows[self.row]["threat"] > 0.1 or sensors[THREAT] > 0.8)
        self.state["resting"] = intent.does in ("sit", "rest") and sensors[FATIGUE] > _RESTED
        return bool(self.state["resting"])

    def done(self, intent: Intent, well: bool) -> None:
        if intent.does == "ask" or not well:
            self.state["sensors"][HELPER] = 0.0
        used = {leg.element for leg in intent.legs if leg.element in self._place.numbers}
        if not well:
            self._given_up |= {name for name in (*used, intent.target) if name}
            if intent.does == "sit" and intent.target:
                self._minds.memory[self.row, self._place.numbers[intent.target]] = 0.0
        elif intent.does == "read" and intent.target in self._place.numbers:
            self._given_up.add(intent.target)
            if self._minds.senses.rows[self.row]["sight"] > 0.0:
                self.keep(self._place.items[self._place.numbers[intent.target]].to or "", intent.target)
        for name in used if well else ():
            self.keep(name or "")

    def be_told(self, at: Vec, teller: str, their_ways: frozenset[str]) -> list[str]:
        """Somebody tells them of those of the ways that they know which would serve."""
        route = self._route(at, self.goals, (their_ways | self._ways) - self._given_up)
        told = [leg.element for leg in route.legs if leg.element and leg.element in their_ways] if route else []
        for name in told:
            self.keep(name, teller)
        return list(dict.fromkeys(told))

    def _unread(self) -> list[Item]:
        known = {item.id for item in self.known()}
        return [item for item in self.known("sign") if item.id not in self._given_up and item.to not in known]

    def _route(self, at: Vec, goals: Sequence[Vec], ways: frozenset[str]) -> Route | None:
        try:
            route = self._place.router(ways).route(self.who, at, goals)
        except InputError:  # They stand on something that they do not know of.
            return None
        return route if route.verdict in _EASE else None

    def _near(self, at: Vec, point: Vec, short: float) -> list[Intent]:
        share = max(1.0 - short / max(math.dist(at[::2], point[::2]), 1e-9), 0.0)
        before = at[0] + share * (point[0] - at[0]), point[1], at[2] + share * (point[2] - at[2])
        route = self._route(at, [before], self._ways)
        return list(_staged(route.legs)) if route else []

    def _to_a_seat(self, at: Vec) -> list[Intent]:
        seats = self._minds.seats(np.array([self.row]))[0]
        if not seats.any():
            return [Intent("rest")]
        seat = self._place.items[int(seats.argmax())]
        if way := self._near(at, seat.points[0], 0.9):
            return [*way, Intent("sit", seat.id)]
        return [Intent("rest")]

    def _search(self, at: Vec) -> list[Intent]:
        """Look round, and then go to the unseen spot that is nearest to here and to the goal."""
        if not self._looked_round:
            self._looked_round = True
            return [Intent("look-round", seconds=3.0)]
        spots, floors = self._place.spots
        costs = np.linalg.norm((spots - at) * (1.0, 3.0, 1.0), axis=1) + 0.5 * np.linalg.norm(
            spots - self.goals[0], axis=1
        )
        for _ in range(_ROUTES_TRIED):
            if self._surveyed.all():
                self.state["sensors"][SEARCH] = 0.0
                return []
            spot = int(np.where(self._surveyed, np.inf, costs).argmin())
            self._surveyed[spot], goal = True, self._place.floor_below(spot)
            if route := self._route(at, [goal], self._ways):
                return list(_staged(route.legs))
            if abs(goal[1] - at[1]) > 0.02:
                self._surveyed |= np.array(floors) == floors[spot]
        return [Intent("look-round", seconds=3.0)]


def _kind_of(route: Route) -> str:
    kinds = {leg.kind for leg in route.legs}
    return next((name for leg, name in _OF_A_LEG.items() if leg in kinds), "onward")


def _seconds(route: Route) -> float:
    return sum(leg.seconds for leg in route.legs)


def _staged(legs: Sequence[Leg]) -> Iterator[Intent]:
    """A walk stops at the kerb of each crossing. Rests are the mind's own affair."""
    groups = [
        tuple(own)
        for _, own in groupby((leg for leg in legs if leg.kind != "rest"), lambda leg: leg.kind == "crossing")
    ]
    stage: tuple[Leg, ...] = ()
    for group, following in pairwise([(), *groups, ()]):
        stage += group
        if stage and (not following or following[0].kind == "crossing"):
            yield Intent("go", at=stage[-1].points[-1], legs=stage)
            stage = ()
        if following and following[0].kind == "crossing":
            yield Intent("wait", following[0].element, seconds=2.5)
