"""The order that takes someone to their goals: round tables, through a site, and as far as they can go."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TYPE_CHECKING

from walkon.behavior.acts.ways import Obstacle, furniture, way_round
from walkon.behavior.stage import Stage
from walkon.errors import InputError
from walkon.gait.orders import Order
from walkon.gait.terrain.passing import Barrier, cut_short, first_barrier
from walkon.gait.walker import Walker
from walkon.geometry.rigid import Vec
from walkon.world.ground import OVERHEAD

if TYPE_CHECKING:
    from walkon.behavior.acts.itineraries import Itinerary

UNCERTAIN_WAY = "UNCERTAIN_WAY"  # a type of warning
_PLAIN_ROOM = 0.6  # metres from walls, with which a level way needs no search
_IN_THE_FLOOR = 0.4  # metres by which a target may lie below its floor
_OFF_THE_STREETS = 6.0  # metres that are gone straight, rather than along the ways of a map


@dataclass(frozen=True, slots=True)
class Journey:
    order: Order
    barrier: Barrier | None = None
    warnings: tuple[tuple[str, str], ...] = ()


def journey(
    stage: Stage,
    walker: Walker,
    pace: Order,
    goals: Sequence[Vec],
    *,
    short_by: float = 0.0,
    exactly: bool = False,
    obstacles: Sequence[Obstacle] = (),
) -> Journey:
    """Through each goal in turn. Unless it is wanted `exactly`, one with no room for them is only approached."""
    plan = [walker.station[:2], *(goal[::2] for goal in goals)]
    plan[-1] = cut_short(plan[-2:], math.dist(*plan[-2:]) - short_by)[-1] if short_by else plan[-1]
    clear = way_round(plan, [*furniture(stage, walker.level).values(), *obstacles])
    direct = Journey(*walker.passable(replace(pace, route=tuple(clear))))
    if stage.walkers.place.site is None or pace.sidles:
        return direct
    if not stage.wayfinder.insists and _will_do(stage, walker, direct, goals):
        return direct
    try:
        return _through_the_site(stage, walker, pace, goals, short_by, exactly)
    except InputError:  # They or their goal are off every floor, so they go as far toward it as they can.
        return direct


def ground_below(stage: Stage, point: Vec) -> Vec:
    """The floor that a point is on, or over."""
    x, y, z = point
    return x, stage.walkers.place.height_met(x, z, y + _IN_THE_FLOOR - OVERHEAD), z


def _will_do(stage: Stage, walker: Walker, direct: Journey, goals: Sequence[Vec]) -> bool:
    """Whether the direct way is level and well clear of everything, or too short for a map to say more."""
    place, level, plan = stage.walkers.place, walker.level, [walker.station[:2], *direct.order.route]
    assert place.site is not None
    assert place.walls is not None
    metres = sum(math.dist(*ends) for ends in pairwise(plan))
    if direct.barrier or any(abs(goal[1] - level) > 0.5 for goal in goals):
        return False
    if place.site.ways:
        return metres < _OFF_THE_STREETS
    if place.site.crossings or metres > 15.0 or place.walls.room_along(plan, level, _PLAIN_ROOM) < _PLAIN_ROOM:
        return metres < 0.01
    return not any(place.profile(*ends, level)[0] for ends in pairwise(plan))


def _through_the_site(
    stage: Stage, walker: Walker, pace: Order, goals: Sequence[Vec], short_by: float, exactly: bool
) -> Journey:
    from walkon.behavior.acts.itineraries import Itinerary, told

    place, aid, warnings = stage.walkers.place, walker.condition.fitted[0], list[tuple[str, str]]()
    wheeled = aid is not None and aid.works_as in ("wheelchair", "power-chair", "walker", "rollator")
    way, tables = Itinerary(walker, place, wheeled), tables_of(stage)
    for goal in goals:
        start = way.end
        route = stage.wayfinder.route(walker, start, [goal], tables)
        if not stage.wayfinder.insists and (gap := next((each for each in route.barriers if each.kind == "gap"), None)):
            nearest = start if stage.wayfinder.site.ways else gap.at
            route = stage.wayfinder.route(walker, start, [nearest], tables)
            route = replace(route, barriers=(*route.barriers, replace(gap, at=nearest)))
        for each in route.barriers:
            if each.effect == "unknown":
                message = f"the place does not say whether they can pass '{each.element}' ({each.rule}). They try."
                warnings.append((UNCERTAIN_WAY, message))
        if met := way.follow(route):
            barrier = _what_ends(walker, way, goal) if met.kind == "gap" else None
            barrier = barrier or told(met, _falls(way, met.at))
            return Journey(replace(way.order(pace), facing=None), barrier, tuple(warnings))
        if exactly or _has_room(way, goal):
            way.go_to(goal)
    if short_by:
        way.keep(-max(short_by - math.dist(way.end[::2], goals[-1][::2]), 1e-9))
    return Journey(way.order(pace), None, tuple(warnings))


def tables_of(stage: Stage) -> tuple[tuple[str, tuple[tuple[float, float], ...], float], ...]:
    found = []
    for name, table in furniture(stage, None).items():
        (across, along), signs = table.half, ((-1, -1), (1, -1), (1, 1), (-1, 1))
        found.append((name, tuple(table.outside((x * across, z * along)) for x, z in signs), stage.things[name][1]))
    return tuple(found)


def _has_room(way: "Itinerary", goal: Vec) -> bool:
    """Whether they can go on to a goal that the route ends beside."""
    ends, walls = (way.end[::2], goal[::2]), way.place.walls
    features = way.place.profile(*ends, way.end[1])[0]
    room = way.walker.clearance if way.wheeled else 0.2
    clear = walls is None or walls.room_along(ends[1:], goal[1], room) >= room
    return clear and not any(feature.kind == "wall" or way.walker.objection(feature) for feature in features)


def _what_ends(walker: Walker, way: "Itinerary", goal: Vec) -> Barrier | None:
    """The wall or the drop between the end of a way and its goal."""
    return first_barrier(way.place, [way.end[::2], goal[::2]], way.end[1], walker.objection, 0.0)[1]


def _falls(way: "Itinerary", at: Vec) -> bool:
    x, level, z = way.end
    beyond = (at[0] + 0.3 * (at[0] - x), at[2] + 0.3 * (at[2] - z))
    return way.place.height_met(*beyond, level) < level - 0.01
