"""The stepper owns the root and the feet. It plans one step at a time, at the exact moment that the last one ends.

Footprints are the truth and the body's path runs between them, so a foot never has cause to slide. Nothing here
depends on the frame rate. With no place, `terrain` is None and the code for the ground is not even compiled.
"""

import math

from walkon.arrays import Row, Rows
from walkon.gait import cycles as c
from walkon.gait.cycles import neighbours, row_at, timing_at
from walkon.gait.footprints import as_place, detour_round, footprint, landing_clear_of
from walkon.gait.lapses import freeze_seconds, reel, tire
from walkon.gait.legs import pelvis_heights, push_off
from walkon.gait.normal import GRAVITY
from walkon.gait.steering import Step, choose_step, has_arrived, leading_side
from walkon.gait.stride import sample_stride
from walkon.gait.terrain.approach import step_over_ground
from walkon.gait.terrain.arcs import shape_step
from walkon.gait.terrain.edges import Terrain
from walkon.gait.terrain.footholds import end_step_on_ground, land_on_ground
from walkon.gait.walkers import FROZEN, MOVING, SETTLES, STANDS, STARTS, STEPS, STICKING
from walkon.geometry.easing import clamp, mix, ramp
from walkon.geometry.rigid import Vec, put_vec
from walkon.kernels import kernel, routine

# In units of sqrt(leg / g): the shift of weight before a first step, and the settling after a last.
_WEIGHT_SHIFT, _SETTLING = 0.7, 1.3
_SHORTEST_SWING = 1.15
_SHIFT_SECONDS = 1.2
_RESTING_PHASE = 0.75
_LEAST_BOTH_DOWN = 0.14  # of a walking step
_MOST_STEPS = 1_000_000


@kernel
def stand_at(walker: Row, feet: Rows, size: Row, cycles: Rows, place: Vec) -> None:
    walker.state, walker.going, walker.closing, walker.seconds = STANDS, False, True, 1.0
    walker.began, walker.rest = -math.inf, walker.gait + c.STANDING
    for end in range(2):
        put_vec(walker.path, end, place)
        walker.cycle[end] = walker.gait + c.ON_THE_SPOT
    walker.station[0], walker.station[1], walker.station[2] = place
    for side in range(2):
        foot = feet[side]
        foot.anchor[0], foot.anchor[1], foot.anchor[2] = footprint(size, cycles, walker.cycle[1], place, side)
        foot.phase[:] = _RESTING_PHASE


@kernel
def advance(
    walkers: Rows,
    feet: Rows,
    sizes: Rows,
    postures: Rows,
    cycles: Rows,
    first: int,
    end: int,
    now: float,
    strikes: Rows,
    terrain: Terrain | None,
) -> int:
    """Bring walkers `first` to `end` up to `now`. Returns how many strikes it noted; if it filled them, call again."""
    noted = 0
    for person in range(first, end):
        walker = walkers[person]
        while next_decision(walker) <= now:
            if walker.state in (STARTS, STEPS):
                if noted == len(strikes):
                    return noted
                strike = strikes[noted]
                strike.time, strike.person, strike.side = next_decision(walker), person, 1 - walker.support
                noted += 1
            _decide(walker, feet[person], sizes[person], cycles, terrain)
            if walker.state in (STARTS, STEPS):
                _balance_landing(walker, feet[person], sizes[person], cycles, postures[person])
                _note_push_off(walker, feet[person], sizes[person], cycles, postures[person])
                if terrain is not None:
                    shape_step(walker, feet[person], sizes[person], cycles, terrain, postures[person])
    return noted


@kernel
def finish_order(walker: Row, feet: Rows, size: Row, cycles: Rows, terrain: Terrain | None) -> float:
    """Take every step of the order, and return when the walker stands still. On copies, this predicts."""
    for _ in range(_MOST_STEPS):
        if next_decision(walker) == math.inf or (walker.state == STANDS and not walker.going):
            return float(walker.began)
        _decide(walker, feet, size, cycles, terrain)
    return math.inf


@routine
def next_decision(walker: Row) -> float:
    if walker.state != STANDS:
        return float(walker.began + walker.seconds)
    if walker.going:
        return float(max(walker.departure, walker.began))
    return max(walker.change_times[walker.changes_left - 1], walker.began) if walker.changes_left else math.inf


@routine
def _decide(walker: Row, feet: Rows, size: Row, cycles: Rows, terrain: Terrain | None) -> None:
    in_stride = walker.state in (STARTS, STEPS)
    _end_step(walker, feet, in_stride)
    if terrain is not None:
        end_step_on_ground(walker, feet)
    if walker.going and has_arrived(walker):
        walker.going = False
    sticks = walker.frozen == STICKING and walker.going
    walker.frozen, walker.shifting = FROZEN if sticks else MOVING, False
    if walker.going and not sticks and (in_stride or walker.began >= walker.departure):
        walker.state = STEPS if in_stride else STARTS
        if not in_stride:
            walker.support = 1 - leading_side(walker, size.leg)
        if walker.changes_left and walker.change_times[walker.changes_left - 1] <= walker.began:
            walker.changes_left -= 1
            walker.gait = walker.changes[walker.changes_left]
        if terrain is not None:
            _plan_step(walker, feet, size, cycles, step_over_ground(walker, feet, size, cycles, terrain))
            land_on_ground(walker, feet, size, terrain)
        else:
            _plan_step(walker, feet, size, cycles, choose_step(walker, size.leg, cycles, 1 - walker.support))
        tire(walker, cycles[walker.gait])
    elif in_stride:
        walker.state, walker.seconds = SETTLES, _SETTLING * math.sqrt(size.leg / GRAVITY) * walker.tempo
        if sticks:
            walker.seconds = freeze_seconds(walker, cycles[walker.gait])
        walker.rest = walker.gait + c.STANDING
        feet[walker.support].phase[1] = _RESTING_PHASE
    elif walker.changes_left and walker.state == STANDS and not walker.going:
        # Someone who is standing takes up their new bearing with their feet where they are.
        walker.cycle[0] = walker.cycle[1] = walker.rest
        walker.gait, walker.changes_left, walker.shifting = walker.changes[0], 0, True
        walker.state, walker.seconds, walker.rest = SETTLES, _SHIFT_SECONDS, walker.gait + c.STANDING
    else:
        walker.state = STANDS


@routine
def _end_step(walker: Row, feet: Rows, in_stride: bool) -> None:
    """Make the end of this step the start of the next, which until it is planned goes nowhere."""
    walker.began = next_decision(walker)
    for axis in range(3):
        walker.path[0, axis] = walker.path[1, axis]
        walker.path_rate[0, axis], walker.path_rate[1, axis] = walker.path_rate[1, axis], 0.0
    for axis in range(2):
        walker.lean[0, axis], walker.lean[1, axis] = walker.lean[1, axis], 0.0
    walker.cycle[0], walker.running[0] = walker.cycle[1], walker.running[1]
    walker.sag[0], walker.sag[1] = walker.sag[1], 0.0
    walker.glance[0], walker.glance[1] = walker.glance[1], 0.0
    if in_stride:
        walker.support = 1 - walker.support
        landed = feet[walker.support]
        landed.anchor[0], landed.anchor[1], landed.anchor[2] = as_place(landed.goal)
        landed.phase[1] = 0.0
    for side in range(2):
        foot = feet[side]
        foot.phase[0], foot.lift_off = foot.phase[1], 0.0
        foot.detour[0] = foot.detour[1] = 0.0


@routine
def _plan_step(walker: Row, feet: Rows, size: Row, cycles: Rows, step: Step) -> None:
    unit = math.sqrt(size.leg / GRAVITY)
    seconds = step.seconds * unit * walker.tempo
    walker.count += 1
    walker.closing = abs(step.dx) + abs(step.dz) + abs(step.turn) < 1e-6

    midway = walker.station[2] + step.turn / 2
    forward = (step.dx * math.sin(midway) + step.dz * math.cos(midway)) / size.leg
    walker.speed, walker.running[1] = max(forward, 0.0) / step.seconds, 1.0 if step.running else 0.0
    first, last = (c.FIRST_RUN, c.LAST_RUN) if step.running else (c.BACKWARD, c.LAST_WALK)
    walker.cycle[1] = row_at(cycles, walker.gait + first, walker.gait + last, 2.0 * forward, True)
    slower, faster, share = neighbours(cycles, walker.cycle[1])
    walker.seconds = 2.0 * timing_at(cycles, walker.cycle[1], walker.support)[1] * seconds
    if walker.state == STARTS:
        walker.seconds += _WEIGHT_SHIFT * unit * walker.tempo

    side, change = 1 - walker.support, (step.dx, step.dz, step.turn)
    for axis in range(3):
        passed = mix(cycles[slower].passed[side], cycles[faster].passed[side], share) if axis < 2 else 0.5
        walker.path[1, axis] = walker.station[axis] + passed * change[axis]
        walker.path_rate[1, axis] = change[axis] / seconds
        walker.station[axis] += change[axis]
    _plan_feet(walker, feet, size, cycles, step)

    push_x = (walker.path_rate[1, 0] - walker.path_rate[0, 0]) / (walker.seconds * GRAVITY)
    push_z = (walker.path_rate[1, 1] - walker.path_rate[0, 1]) / (walker.seconds * GRAVITY)
    if not walker.closing:
        walker.lean[1, 0] = 0.3 * (push_x * math.sin(midway) + push_z * math.cos(midway))
        walker.lean[1, 1] = -0.3 * (push_x * math.cos(midway) - push_z * math.sin(midway))
        pitch, roll = reel(walker, cycles[walker.gait])
        walker.lean[1, 0] += pitch
        walker.lean[1, 1] += roll
    walker.glance[1] = clamp(0.5 * step.turn + 0.4 * step.turn_left_over, -0.7, 0.7)


@routine
def _plan_feet(walker: Row, feet: Rows, size: Row, cycles: Rows, step: Step) -> None:
    stance, own_step = timing_at(cycles, walker.cycle[1], walker.support)
    side = 1 - walker.support
    moving, support = feet[side], feet[walker.support]
    station, planted = as_place(walker.station), as_place(support.anchor)
    goal = landing_clear_of(size, footprint(size, cycles, walker.cycle[1], station, side), planted, side)
    moving.goal[0], moving.goal[1], moving.goal[2] = goal
    moving.detour[0], moving.detour[1] = detour_round(size, as_place(moving.anchor), goal, planted, side)
    moving.phase[1] = 2.0
    if moving.phase[0] < 1.0:
        moving.aim[0], moving.aim[1], moving.aim[2] = goal
        # The foot finishes its stance at the pace at which it began it, or sooner if the walk quickens.
        rear_stance, rear_step = timing_at(cycles, walker.cycle[1], side)
        both_down = (min(rear_step / moving.phase[0], rear_stance) - rear_step) / own_step
        least, most = _LEAST_BOTH_DOWN, 0.7
        if walker.state == STARTS:
            both_down, least = (rear_stance - rear_step) / own_step, 0.42
        else:
            # A turning step is short but not slow, and the long double support of its cycle would rush the swing.
            unhurried = max(1.0 - _SHORTEST_SWING * math.sqrt(size.leg / GRAVITY) / walker.seconds, 0.3)
            both_down = mix(both_down, min(both_down, unhurried), ramp(abs(step.turn), 0.1, 0.4))
        moving.lift_off = clamp(both_down, least, most)
    if step.running:
        support.lift_off, support.phase[1] = 2.0 * stance, 1.0 + (0.5 - stance) / (1.0 - stance)
        beyond = (station[0] + step.dx, station[1] + step.dz, station[2])
        support.aim[0], support.aim[1], support.aim[2] = footprint(size, cycles, walker.cycle[1], beyond, 1 - side)
        support.goal[0], support.goal[1], support.goal[2] = as_place(support.aim)
    else:
        support.phase[1] = own_step / stance


@routine
def _balance_landing(walker: Row, feet: Rows, size: Row, cycles: Rows, scratch: Row) -> None:
    """Move the end of the path along the step until both knees have their cycle's angle at the landing.

    A nearly straight knee turns a millimetre into degrees, and the pelvis can be centimetres out unnoticed.
    """
    if walker.running[1]:
        return
    behind, ahead = walker.support, 1 - walker.support
    x, z = feet[ahead].goal[0] - feet[behind].anchor[0], feet[ahead].goal[1] - feet[behind].anchor[1]
    apart = math.hypot(x, z)
    excess = 0.0
    for attempt in range(3):
        sample_stride(walker, feet, size, cycles, 1.0, scratch)
        heights = pelvis_heights(size, scratch, feet)
        excess = heights[behind] - heights[ahead]
        if attempt < 2 and not walker.closing:
            slope = apart / size.leg
            shift = clamp(excess * slope / (slope * slope + 0.03), -0.035 * size.leg, 0.035 * size.leg)
            walker.path[1, 0] += shift * x / apart
            walker.path[1, 1] += shift * z / apart
    walker.sag[1] = excess


@routine
def _note_push_off(walker: Row, feet: Rows, size: Row, cycles: Rows, scratch: Row) -> None:
    """A foot leaves before its leg runs out of reach, and its swing starts from the pitch that it will really have."""
    feet[walker.support].push_off = 0.0
    rear = feet[1 - walker.support]
    while rear.lift_off > 0.0:
        sample_stride(walker, feet, size, cycles, rear.lift_off - 1e-9, scratch)
        rear.push_off, too_short = push_off(walker, feet, size, scratch)
        if too_short < 0.0 or 0.9 * rear.lift_off < _LEAST_BOTH_DOWN:
            break
        rear.lift_off *= 0.9
