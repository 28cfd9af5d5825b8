"""Plans an errand as the cheapest sequence of actions whose preconditions are believed to hold."""

import heapq
import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from itertools import count

from walkon.errors import InputError
from walkon.geometry.rigid import Vec
from walkon.mind.intents import Intent
from walkon.world.routing.router import Router
from walkon.world.site import Doorway
from walkon.world.travel import Traveller

HERE, BACK = " here", " back"  # No id begins with a space.
_HANDLING = 3.0  # seconds
_BEFORE_A_DOOR = 0.75  # metres
_MOST_STATES = 5000

Facts = frozenset[tuple[str, str]]


@dataclass(frozen=True, slots=True)
class Action:
    needs: Facts
    adds: Facts
    removes: Facts
    seconds: float
    intents: tuple[Intent, ...]


@dataclass(slots=True)
class Beliefs:
    """A door that is in neither set is taken to be shut and unlocked."""

    places: dict[str, Vec] = field(default_factory=dict)
    functions: dict[str, tuple[str, ...]] = field(default_factory=dict)  # what each thing's access points offer
    operates: dict[str, str] = field(default_factory=dict)  # the door that each button opens
    open: set[str] = field(default_factory=set)
    locked: set[str] = field(default_factory=set)
    holding: set[str] = field(default_factory=set)


def search(start: Facts, goal: Facts, actions: Callable[[Facts], Iterator[Action]]) -> list[Action] | None:
    """Dijkstra's search over sets of facts."""
    order = count()
    queue: list[tuple[float, int, Facts, list[Action]]] = [(0.0, next(order), start, [])]
    seen: set[Facts] = set()
    while queue and len(seen) < _MOST_STATES:
        cost, _, facts, steps = heapq.heappop(queue)
        if goal <= facts:
            return steps
        if facts not in seen:
            seen.add(facts)
            for action in (each for each in actions(facts) if each.needs <= facts):
                after = facts - action.removes | action.adds
                heapq.heappush(queue, (cost + action.seconds, next(order), after, [*steps, action]))
    return None


def plan(
    router: Router, who: Traveller, beliefs: Beliefs, function: str, target: str, taker: str | None
) -> list[Intent] | None:
    """To use a function of a thing, and for a `taker` then to bring it to them, or to the place BACK.

    The router's site lacks the doors that they know of no way to open.
    """
    errands = _Errands(router, who, beliefs, function, target, taker)
    start = {("at", HERE), *(("open", door) for door in beliefs.open), *(("pick-up", each) for each in beliefs.holding)}
    goal = {(function, target)} | ({("at", BACK)} if taker == BACK else {("give", taker)} if taker else set())
    steps = search(frozenset(start), frozenset(goal), errands.actions)
    return None if steps is None else [intent for step in steps for intent in step.intents]


class _Errands:
    """The actions that bear on one errand. A place is a thing's id, or a side of a door."""

    def __init__(
        self, router: Router, who: Traveller, beliefs: Beliefs, function: str, target: str, taker: str | None
    ) -> None:
        self._router, self._who, self._beliefs = router, who, beliefs
        self._function, self._target, self._taker = function, target, taker
        self._doors: Mapping[str, Doorway] = {door.id: door for door in router.site.doors if door.leaves != 0}
        self._places = dict(beliefs.places)
        for door in self._doors.values():
            for side in (1, -1):
                out, (x, y, z) = side * (door.depth / 2.0 + _BEFORE_A_DOOR), door.at
                self._places[f"{door.id} {side}"] = x + out * door.through[0], y, z + out * door.through[1]
        self._way = cache(self._find_way)

    def actions(self, facts: Facts) -> Iterator[Action]:
        here = next(name for kind, name in facts if kind == "at")
        at, beliefs = frozenset({("at", here)}), self._beliefs
        buttons = [
            name for name, door in beliefs.operates.items() if door in beliefs.locked and ("open", door) not in facts
        ]
        own = [f"{self._target} {side}" for side in (1, -1)] if self._target in self._doors else [self._target]
        for goal in (name for name in (*own, self._taker, *buttons) if name in self._places and name != here):
            if way := self._way(here, goal):
                yield self._go(facts, here, goal, *way)

        def use(function: str, name: str, *adds: tuple[str, str], needs: Facts = frozenset()) -> Action:
            intent = Intent(function, name)  # type: ignore[arg-type]
            return Action(at | needs, frozenset({(function, name), *adds}), frozenset(), _HANDLING, (intent,))

        if (door := here.rpartition(" ")[0]) in self._doors and door not in beliefs.locked:
            yield use("open", door)
        if here in buttons:
            yield use("press", here, ("open", beliefs.operates[here]))
        if here == self._target and self._function in beliefs.functions.get(here, ()):
            yield use(self._function, here)
        if here == self._taker != BACK:
            yield use("give", here, needs=frozenset({("pick-up", self._target)}))

    def _go(self, facts: Facts, here: str, goal: str, seconds: float, doors: list[tuple[str, str, str]]) -> Action:
        """As far as the first door that is not open. Each open one is gone through, so that the body takes no other."""
        stops = []
        for door, near, far in doors:
            if ("open", door) not in facts:
                goal, seconds = near, math.dist(self._places[here], self._places[near]) / self._who.speed
                break
            stops += [near, far]
        # A hand finds its own way for the last few steps to a thing or a person.
        stops += [goal] * (goal not in self._beliefs.places or goal == BACK)
        intents = tuple(Intent("go", at=self._places[stop]) for stop in stops if stop != here)
        return Action(
            frozenset({("at", here)}), frozenset({("at", goal)}), frozenset({("at", here)}), seconds + 0.1, intents
        )

    def _find_way(self, start: str, goal: str) -> tuple[float, list[tuple[str, str, str]]] | None:
        """The seconds, and each door with its near side and its far side."""
        try:
            route = self._router.route(self._who, self._places[start], self._places[goal])
        except InputError:
            return None
        if route.verdict in ("blocked", "needs-help"):
            return None
        doors = []
        for leg in (leg for leg in route.legs if leg.kind == "door" and leg.element in self._doors):
            sides = sorted(
                (f"{leg.element} {side}" for side in (1, -1)),
                key=lambda side: (
                    math.dist(self._places[side], leg.points[0]) - math.dist(self._places[side], leg.points[-1])
                ),
            )
            doors.append((str(leg.element), sides[0], sides[1]))
        return sum(leg.seconds for leg in route.legs), doors
