"""Where to stand for a reach, with which hand, and how to get there."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from walkon.behavior.acts.act import Situation
from walkon.behavior.acts.attributes import Attributes
from walkon.behavior.acts.journeys import ground_below, journey
from walkon.behavior.acts.reachability import TOUCHING, Hand, Reaching, Support, easiest_reach
from walkon.behavior.acts.targets import SETTLING_SECONDS, support_of
from walkon.behavior.acts.ways import LONGEST_ROUTE, Obstacle, furniture, way_round
from walkon.body.aids import SIDE_NAMES
from walkon.body.hanim import LEFT, RIGHT
from walkon.body.needs import folds_freely
from walkon.gait.orders import Order, Point
from walkon.gait.terrain.passing import Barrier, room_ahead
from walkon.geometry.rigid import Vec

_UNDER_WAY = 0.9  # seconds after its start for which a reach during a walk is planned
_NEAR = 1.5  # metres of a route from what is reached for, at which the last of the way is chosen
_A_STEP_AWAY = 0.9  # leg lengths
_TOES, _KNEES = 0.27, 0.5  # leg lengths kept from the edge of a table, standing and in a wheelchair


@dataclass(frozen=True, slots=True, eq=False)
class Approach:
    pose: Reaching
    point: Vec
    free: bool  # they could have gone anywhere
    order: Order | None = None
    seconds: float = 0.0  # until the arm may set off
    barrier: Barrier | None = None


@dataclass(frozen=True, slots=True)
class Errand:
    point_from: Callable[[Vec], Vec]  # what to reach, from a place (x, z, heading)
    sides: Sequence[int]  # the best first
    hand: Hand
    may_walk: bool
    course: float | None = None  # the way to face the point after a walk, if only one will do
    clear: float = 0.0  # the least metres from it after a walk
    obstacles: tuple[Obstacle, ...] = ()  # besides the furniture


def approach(situation: Situation, errand: Errand) -> Approach:
    """With the first hand that can get there, or else the one that comes nearest."""
    turned, walker = situation.after_turn(), situation.walker
    support = support_of(turned, _UNDER_WAY)
    support = replace(support, moves=support.moves and errand.may_walk, bends=support.bends and _may_crouch(situation))
    point = errand.point_from(support.place)
    if math.dist(support.place[:2], point[::2]) > LONGEST_ROUTE:
        raise Attributes.refusal(f"the target is over {LONGEST_ROUTE:.0f} m away.")
    here, support = support.place, _brought_near(situation, support, point)
    tables = list(furniture(situation.stage, support.ground).values())
    room = max(
        walker.size["leg"] * (_KNEES if support.seated else _TOES), room_ahead(walker.size, walker.condition.fitted[0])
    )
    support = _beside(replace(support, course=errand.course, clear=errand.clear), point[::2], tables, room)

    tried = []
    for side in errand.sides:
        tried.append(easiest_reach(walker.size, walker.abilities, side, point, support, errand.hand))
        if tried[-1].short_by <= TOUCHING:
            break
    pose = min(tried, key=lambda pose: pose.short_by + TOUCHING / 2 * (pose is not tried[0]))
    if pose.place == here:
        return Approach(pose, point, support.moves, seconds=max(turned.now - situation.now - SETTLING_SECONDS, 0.0))
    return _walk_up(situation, errand, support, pose, [*tables, *errand.obstacles])


def _brought_near(situation: Situation, support: Support, point: Vec) -> Support:
    """Among walls and storeys, a point is reached from the side on which a route comes to it."""
    stage, walker, floor = situation.stage, situation.walker, ground_below(situation.stage, point)
    if stage.walkers.place.site is None or not support.moves:
        return support
    if math.dist(support.place[:2], point[::2]) < _NEAR and -0.5 < point[1] - support.ground < 2.7:
        return support
    way = journey(stage, walker, Order((), walker.comfortable), [floor], short_by=_NEAR)
    if not way.order.lane:
        return support
    x, z = way.order.route[-1]
    level = floor[1] if way.barrier else stage.walkers.place.height_at(x, z, floor[1])
    return replace(support, place=(x, z, math.atan2(point[0] - x, point[2] - z)), ground=level)


def _walk_up(
    situation: Situation, errand: Errand, support: Support, pose: Reaching, obstacles: list[Obstacle]
) -> Approach:
    """Choose the order, and the pose for where it really ends."""
    walker, (x, z, heading), now = situation.walker.double(), pose.place, situation.now
    goal = ground_below(situation.stage, (x, support.ground + 0.5, z))
    clear = len(way_round([walker.station[:2], (x, z)], obstacles)) == 1 and abs(goal[1] - walker.level) < 1.0
    near = clear and math.dist(walker.station[:2], (x, z)) < _A_STEP_AWAY * walker.size["leg"]
    pace = walker.within_means(Order((), walker.comfortable, sidles=near, facing=heading))
    way = journey(situation.stage, walker, pace, [goal], exactly=True, obstacles=errand.obstacles)
    order, barrier = way.order, way.barrier
    barrier = walker.dead_end(order, now) or barrier
    walker.give(order, now)
    arrival = max(walker.finish(), now)
    walker.advance(arrival)
    there = replace(support_of(replace(situation, walker=walker, now=arrival)), bends=support.bends, moves=False)
    point = errand.point_from(there.place)
    pose = easiest_reach(walker.size, walker.abilities, pose.side, point, there, errand.hand)
    return Approach(pose, point, barrier is None, order, max(arrival - now - SETTLING_SECONDS, 0.0), barrier)


def _beside(support: Support, point: Point, tables: list[Obstacle], room: float) -> Support:
    """A point on a table is reached from the edge that is the best bargain between walking and stretching."""
    table = next((each for each in tables if each.holds(point, room)), None)
    if table is None or not support.moves:
        return support
    here = support.place[:2]
    straight = math.atan2(point[0] - here[0], point[1] - here[1])

    def cost(course: float) -> float:
        clear = table.way_out(point, course, room)
        stand = point[0] - clear * math.sin(course), point[1] - clear * math.cos(course)
        way = [here, *way_round([here, stand], [table])]
        return sum(map(math.dist, way, way[1:])) + 3.0 * clear + 30.0 * max(clear - room - 0.4, 0.0)

    square = [table.heading + quarter * math.pi / 2 for quarter in range(4)]
    course = min([straight, *square], key=cost) if support.course is None else support.course
    return replace(support, course=course, clear=max(table.way_out(point, course, room), support.clear))


def _may_crouch(situation: Situation) -> bool:
    """Not on one leg, and not if an arm that keeps hold of an aid could not fold to follow."""
    aid, abilities = situation.walker.condition.fitted[0], situation.walker.abilities
    if aid is None or aid.works_as == "ankle-brace":
        return True
    holding = [SIDE_NAMES.index(aid.side or "right")] if aid.works_as.endswith("cane") else [LEFT, RIGHT]
    return aid.pattern != "swing-through" and all(folds_freely(abilities, side) for side in holding)
