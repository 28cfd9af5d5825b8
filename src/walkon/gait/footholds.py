"""Fit a step to the ground: slow down for an edge, share out the way to it, cross it, and land on one surface."""

import math
from typing import NamedTuple

from walkon.arrays import Row, Rows
from walkon.gait import edges as e
from walkon.gait.edges import Terrain
from walkon.gait.footprints import as_place, detour_round, footprint, landing_clear_of
from walkon.gait.normal import GRAVITY
from walkon.gait.passing import EITHER, LIP
from walkon.gait.steering import Step, choose_step
from walkon.geometry.easing import clamp, mix, ramp
from walkon.kernels import kernel, routine
from walkon.world.ground import ground_plane

# Lengths are in leg lengths, and times in units of sqrt(leg / g).
_GLANCING = 0.3  # the cosine below which an edge is passed by a sideways shift of the foot
_AT_THE_EDGE, _LONGEST_CLIMB, _LONGEST_DESCENT, _ROOM_FOR_TOES = 0.2, 0.7, 0.62, 0.07
_AFTER_A_STEP, _BESIDE_IT = 0.45, 0.08
_UP_SECONDS, _DOWN_SECONDS, _SINGLY = 2.6, 2.25, 1.15
_MOST_STALLS = 5
_THERE = 0.02  # metres


class _Ahead(NamedTuple):
    """An edge in the foot's lane, by the lengths of step at which the sole touches, straddles and clears it."""

    touch: float
    centre: float
    clear: float
    rise: float  # negative going down


@routine
def step_over_ground(walker: Row, feet: Rows, size: Row, cycles: Rows, terrain: Terrain) -> Step:
    """The next step, as `choose_step` has it, at the pace and of the length that the ground allows."""
    side, wanted, runs = 1 - walker.support, walker.wanted_speed, walker.runs
    ground = feet[walker.support].anchor_ground
    free = _free_way(walker, terrain[1], ground[0]) / size.leg
    gradient = math.hypot(ground[1], ground[2])
    most = math.sqrt(0.5**2 + 0.3 * max(free - 3.0, 0.0)) if gradient < 0.01 else 0.55
    walker.wanted_speed, walker.runs = min(wanted, most) * max(1.0 - 0.6 * gradient, 0.6), runs and most > 0.6
    # Among edges they get to their goal first, and only then turn to face as they should.
    has_facing = walker.has_facing
    walker.has_facing = has_facing and (_way_left(walker) < _THERE or (abs(walker.rise) < 0.01 and free > 0.8))
    step = choose_step(walker, size.leg, cycles, side)
    walker.wanted_speed, walker.runs, walker.has_facing = wanted, runs, has_facing

    length = math.hypot(step.dx, step.dz)
    if length < 1e-6:
        return step
    fitted = _fitted_length(walker, feet, size, cycles, terrain[1], step, length)
    walker.stalls = walker.stalls + 1 if fitted < min(0.02 * size.leg, 0.5 * length) else 0
    share = fitted / length
    return Step(step.dx * share, step.dz * share, step.turn, step.seconds, step.running, step.turn_left_over)


@routine
def land_on_ground(walker: Row, feet: Rows, size: Row, terrain: Terrain) -> None:
    """Move the planned step's footprint onto one surface, and time the step by the height that it gains."""
    side = 1 - walker.support
    moving, support = feet[side], feet[walker.support]
    planned, planted, level = as_place(moving.goal), as_place(support.anchor), support.anchor_ground[0]
    goal = _foothold(walker, feet, size, terrain)
    rise = _sudden_rise(terrain, size, goal, support)
    if abs(rise) > walker.highest + 0.01:
        goal, walker.stalls = as_place(moving.anchor), _MOST_STALLS
    if walker.stalls >= _MOST_STALLS:
        _give_up(walker)

    if goal != planned:
        moving.goal[0], moving.goal[1] = goal[0], goal[1]
        moving.detour[0], moving.detour[1] = detour_round(size, as_place(moving.anchor), goal, planted, side)
        if moving.phase[0] < 1.0:
            moving.aim[0], moving.aim[1] = goal[0], goal[1]
    for axis in range(2):
        moving.displaced[axis] = goal[axis] - planned[axis]
        walker.path[1, axis] += (moving.displaced[axis] + support.displaced[axis]) / 2
    x, z = e.sole_middle(size, goal)
    height, by_x, by_z = ground_plane(terrain[0], x, z, level)
    moving.goal_ground[0] = height + by_x * (goal[0] - x) + by_z * (goal[1] - z)
    moving.goal_ground[1], moving.goal_ground[2] = by_x, by_z

    walker.rise, moving.climb = rise, _sudden_rise(terrain, size, goal, moving)
    tallest = max(abs(rise), abs(moving.climb))
    seconds = (
        (_UP_SECONDS if moving.climb + rise > 0.0 else _DOWN_SECONDS) * math.sqrt(size.leg / GRAVITY) * walker.tempo
    )
    seconds *= clamp((0.43 / walker.wanted_speed) ** 0.5, 0.7, 1.6) * (1.0 if walker.first_up == EITHER else _SINGLY)
    seconds *= 1.0 + 0.45 * stiffness(walker, side)
    slowed = mix(walker.seconds, max(seconds, walker.seconds), ramp(tallest, LIP * size.leg, 0.13 * size.leg))
    for axis in range(3):
        walker.path_rate[1, axis] *= walker.seconds / slowed
    walker.seconds = slowed
    walker.level[1] = (level + moving.goal_ground[0]) / 2
    walker.level_rate[1] = 0.0 if walker.closing else (moving.goal_ground[0] - level) / slowed


@routine
def stiffness(walker: Row, side: int) -> float:
    """1 for a knee that bends too little to lift its foot up a step, and 0 for one that bends freely."""
    return 1.0 - ramp(walker.bends[side, 1], 0.6, 1.5)


@routine
def end_step_on_ground(walker: Row, feet: Rows) -> None:
    """Make the end of this step the start of the next, once the support has changed."""
    pairs = (walker.level_rate, walker.sink, walker.uneven, walker.ascent, walker.stoop, walker.nod)
    for index in range(len(pairs)):
        pairs[index][0], pairs[index][1] = pairs[index][1], 0.0
    walker.level[0], walker.risen = walker.level[1], 1.0
    # The step is first planned as a level one, which the last frame must have no say in.
    walker.unevenness = 0.0
    for side in range(2):
        foot = feet[side]
        for axis in range(3):
            foot.anchor_ground[axis], foot.ground[axis] = foot.goal_ground[axis], 0.0
        for term in range(len(foot.arc)):
            foot.arc[term] = 0.0
        if side == walker.support:
            foot.landing[0], foot.placing[0] = foot.landing[1], foot.placing[1]
        foot.placing[1] = foot.care = foot.climb = 0.0


@kernel
def stand_on_ground(walker: Row, feet: Rows, size: Row, terrain: Terrain) -> None:
    """Put the feet of someone who has just been placed on the ground, side by side on one surface if they can be."""
    level = walker.level[1]
    beside = e.sole_middle(size, as_place(walker.station))
    for side in range(2):
        foot = feet[side]
        place = e.off_edges(terrain[1], size, as_place(foot.anchor), level, beside, 0.25 * size.leg, False)
        for axis in range(2):
            foot.displaced[axis], foot.anchor[axis] = place[axis] - foot.anchor[axis], place[axis]
            walker.path[0, axis] = walker.path[1, axis] = walker.path[1, axis] + foot.displaced[axis] / 2
        x, z = e.sole_middle(size, place)
        height, by_x, by_z = ground_plane(terrain[0], x, z, level)
        ground = (height + by_x * (place[0] - x) + by_z * (place[1] - z), by_x, by_z)
        for axis in range(3):
            foot.anchor_ground[axis] = foot.goal_ground[axis] = ground[axis]
    walker.level[0] = walker.level[1] = min(feet[0].anchor_ground[0], feet[1].anchor_ground[0])


@routine
def _foothold(walker: Row, feet: Rows, size: Row, terrain: Terrain) -> tuple[float, float, float]:
    side, support, edges = 1 - walker.support, feet[walker.support], terrain[1]
    planned, planted, level = as_place(feet[side].goal), as_place(support.anchor), support.anchor_ground[0]
    here = (walker.station[0], walker.station[1])
    beside, most_rise, wanted = e.sole_middle(size, planted), walker.highest, planned
    if walker.has_facing and _way_left(walker) < _THERE:
        # A turn on the spot keeps to one surface.
        beside, most_rise = e.room_to_turn(edges, size, here, level), LIP * size.leg
        wanted = (planned[0] + beside[0] - here[0], planned[1] + beside[1] - here[1], planned[2])
    goal = e.off_edges(edges, size, wanted, level, beside, most_rise, False)
    if not _may_take(walker, feet, size, _sudden_rise(terrain, size, goal, support)):
        level_with = e.off_edges(edges, size, planned, level, e.sole_middle(size, planted), LIP * size.leg, False)
        # Feet that stand sideways on a stair, or meet a kerb at a glance, have no room for this.
        parted = landing_clear_of(size, level_with, planted, side)
        if math.hypot(parted[0] - level_with[0], parted[1] - level_with[1]) < 0.06 * size.leg:
            goal, beside, most_rise = level_with, e.sole_middle(size, planted), LIP * size.leg
    if goal == planned:
        return goal
    return e.off_edges(edges, size, landing_clear_of(size, goal, planted, side), level, beside, most_rise, False)


@routine
def _way_left(walker: Row) -> float:
    """To the goal, once it is the next waypoint."""
    last = walker.last_waypoint
    if walker.waypoint < last:
        return math.inf
    return math.hypot(walker.route[last, 0] - walker.station[0], walker.route[last, 1] - walker.station[1])


@routine
def _free_way(walker: Row, edges: Rows, level: float) -> float:
    """The distance to the first edge straight ahead."""
    here, free = (walker.station[0], walker.station[1]), math.inf
    x, z = math.sin(walker.station[2]), math.cos(walker.station[2])
    for index in range(len(edges)):
        edge = edges[index]
        closing = edge.normal[0] * x + edge.normal[1] * z
        distance = -e.above(edge, here) / closing if abs(closing) > 1e-3 else math.inf
        if -0.3 < distance < free:
            met = (here[0] + distance * x, here[1] + distance * z)
            if abs(e.along(edge, met)) < edge.half_length + 0.2 and e.rise_of(edge, met, level) >= 0.0:
                free = distance
    return free


@routine
def _fitted_length(walker: Row, feet: Rows, size: Row, cycles: Rows, edges: Rows, step: Step, length: float) -> float:
    left = _way_left(walker)
    least, first, second = _edges_ahead(walker, feet, size, cycles, edges, step, length, left)
    if abs(walker.rise) > LIP * size.leg:  # The other foot has the step to climb still.
        length = min(length, (_AFTER_A_STEP if walker.first_up == EITHER else _BESIDE_IT) * size.leg)
    fitted = length
    if first.touch < math.inf:
        longest = 1.15 * length
        if abs(first.rise) > LIP * size.leg:
            longest = min(longest, size.leg * (_LONGEST_CLIMB if first.rise > 0.0 else _LONGEST_DESCENT))
            longest *= 1.0 if walker.first_up == EITHER else 0.75
        reaches = first.clear <= longest or first.touch < _AT_THE_EDGE * size.leg
        if reaches and _may_take(walker, feet, size, first.rise):
            fitted = clamp(min(length, longest), first.clear, second.touch)
            if first.rise < 0.0:  # The heel needs room from the riser more than the toes need the tread.
                fitted = max(fitted, first.clear)
            return min(fitted, max(left, length))
        way = max(first.touch - (_ROOM_FOR_TOES * size.leg if first.rise > LIP * size.leg else 0.0), 0.0)
        if way < 4.0 * length:
            fitted = min(way / max(math.ceil(way / length - 0.08), 1), max(left, length))
    return max(fitted, min(least, left, first.touch), 0.0)


@routine
def _edges_ahead(
    walker: Row, feet: Rows, size: Row, cycles: Rows, edges: Rows, step: Step, length: float, left: float
) -> tuple[float, _Ahead, _Ahead]:
    """The least length that clears the edges behind the supporting foot, and the next two before the goal."""
    x, z, support = step.dx / length, step.dz / length, feet[walker.support]
    here = (walker.station[0], walker.station[1], walker.station[2] + step.turn)
    abreast = footprint(size, cycles, walker.cycle[1], here, 1 - walker.support)
    middle, planted = e.sole_middle(size, abreast), e.sole_middle(size, as_place(support.anchor))
    first = second = _Ahead(math.inf, math.inf, math.inf, 0.0)
    least = 0.0
    for index in range(len(edges)):
        edge = edges[index]
        closing = edge.normal[0] * x + edge.normal[1] * z
        if abs(closing) < _GLANCING or not e.is_near(edge, middle, 4.0 * size.leg):
            continue
        centre, rises = -e.above(edge, middle) / closing, closing > 0.0
        met = (middle[0] + centre * x, middle[1] + centre * z)
        rise = e.rise_of(edge, met, support.anchor_ground[0])
        # An edge too high to take matters only if the body meets it: a foot alone can step aside.
        aside = 0.0 if rise <= walker.highest else e.along(edge, (here[0], here[1])) - e.along(edge, middle)
        if rise < 0.0 or abs(e.along(edge, met) + aside) > edge.half_length or centre > left:
            continue
        reach = e.sole_reach(size, abreast[2], edge.normal[0], edge.normal[1])
        before, beyond = (
            (reach + e.margin(rise, not rises)) / abs(closing),
            (reach + e.margin(rise, rises)) / abs(closing),
        )
        found = _Ahead(centre - before, centre, centre + beyond, rise if rises else -rise)
        if (e.above(edge, planted) > 0.0) == rises:
            least = max(least, found.clear if centre < 0.5 * size.leg else 0.0)
        elif centre < first.centre - 0.01:
            first, second = found, first
        elif first.centre + 0.01 < centre < second.centre:
            second = found
    return least, first, second


@routine
def _may_take(walker: Row, feet: Rows, size: Row, rise: float) -> bool:
    """Whether the moving foot may land so much above the other. One at a time, it must lead, from level feet."""
    if abs(rise) > walker.highest + 1e-6:
        return False
    if walker.first_up == EITHER or abs(rise) <= LIP * size.leg:
        return True
    leader = walker.first_up if rise > 0.0 else walker.first_down
    return bool(leader != walker.support and abs(walker.rise) <= LIP * size.leg)


@routine
def _sudden_rise(terrain: Terrain, size: Row, goal: tuple[float, float, float], foot: Row) -> float:
    """From where a foot stands to a footprint: the rise in steps, without that of slopes."""
    start, end = e.sole_middle(size, as_place(foot.anchor)), e.sole_middle(size, goal)
    ground = foot.anchor_ground
    height, by_x, by_z = ground_plane(terrain[0], end[0], end[1], ground[0])
    rise = height - ground[0] - ground[1] * (start[0] - foot.anchor[0]) - ground[2] * (start[1] - foot.anchor[1])
    x, z = end[0] - start[0], end[1] - start[1]
    here, there = ground[1] * x + ground[2] * z, by_x * x + by_z * z
    return float(rise - clamp(rise, min(here, there), max(here, there)))


@routine
def _give_up(walker: Row) -> None:
    """End the order where the walker is."""
    walker.stuck, walker.has_facing, walker.stalls, walker.waypoint = True, False, 0, walker.last_waypoint
    walker.route[walker.waypoint, 0], walker.route[walker.waypoint, 1] = walker.station[0], walker.station[1]
