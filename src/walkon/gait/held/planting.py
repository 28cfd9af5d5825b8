"""Where tips and a frame's feet are set down. Each is planned as a step begins, and does not move once it is down."""

import math

from walkon.arrays import Floats, Row, Rows
from walkon.gait import cycles as c
from walkon.gait.held import fitting as f
from walkon.gait.held.resting import beside, stand_on_four
from walkon.gait.held.rows import CANE, HEADING, X, Y, Z
from walkon.gait.walkers import STARTS, STEPS
from walkon.geometry.easing import mix, ramp
from walkon.kernels import routine
from walkon.motion import posture as p
from walkon.world.ground import ground_height, ground_plane

# Metres for an adult.
_OUTSIDE_FOOT = 0.195  # from the ankle to a tip
_AHEAD_STANDING, _AHEAD_STRIDING = 0.17, 0.11
_ROOM, _LEAST_ROOM = 0.065, 0.025  # between a tip and a shoe
_NOT_WORTH_MOVING, _LEFT_BEHIND, _FRAME_ASTRAY = 0.02, 0.5, 0.07
_FRAME_STEP, _FROM_RISER = 0.35, 0.04
_QUICKEST = 0.4  # the least share of a step in which an aid is moved ahead of the foot


@routine
def plan_tip(
    holding: Row,
    hand: int,
    anew: bool,
    walker: Row,
    feet: Rows,
    coming: Row,
    coming_feet: Rows,
    size: Row,
    cycles: Rows,
    ground: Rows,
) -> None:
    """`coming` is the walker one step on. A tip moves out of turn if a foot would hit it or the hand lose it."""
    start, end = holding.rests[hand, 0], holding.rests[hand, 1]
    _stay(holding, hand)
    if not anew and walker.state not in (STARTS, STEPS):
        return
    side = 1 - walker.support
    _place_tip(end, holding, hand, walker, feet, coming, coming_feet, size, cycles, ground)
    if anew:
        _stay(holding, hand)
        for axis in range(2):
            start[2 * axis] -= 2.0 * (walker.station[axis] - walker.path[1, axis])
        holding.moving[hand, 0], holding.moving[hand, 1] = 0.0, 1.0
        return
    away = math.hypot(end[X] - start[X], end[Z] - start[Z])
    in_turn = side == holding.moves_with[hand]
    if in_turn:
        moves = away > _NOT_WORTH_MOVING * holding.scale
    else:
        x, z = beside(walker.path[1, 0], walker.path[1, 1], walker.path[1, 2], (1 - 2 * hand) * holding.grip_out, 0.0)
        moves = math.hypot(x - start[X], z - start[Z]) > _LEFT_BEHIND * holding.scale
        moves |= _shift_from_swing(start, hand, walker, feet, size, cycles, _LEAST_ROOM * holding.scale) > 0.0
    if not moves:
        for channel in range(len(end)):
            end[channel] = start[channel]
    elif in_turn and not holding.moves_first:
        holding.moving[hand, 0], holding.moving[hand, 1] = min(feet[side].lift_off, 1.0 - _QUICKEST), 1.0
    else:
        holding.moving[hand, 0], holding.moving[hand, 1] = 0.0, max(feet[side].lift_off, _QUICKEST)


@routine
def _place_tip(
    rest: Floats,
    holding: Row,
    hand: int,
    walker: Row,
    feet: Rows,
    coming: Row,
    coming_feet: Rows,
    size: Row,
    cycles: Rows,
    ground: Rows,
) -> None:
    """The best place for a tip to serve this step's station and the next."""
    (x, z), heading = _between_feet(walker, feet, math.inf), walker.station[2]
    outward, cycle = 1.0 - 2.0 * hand, cycles[int(walker.cycle[1] + 0.5)]
    rest[HEADING] = heading + 0.35 * (coming.station[2] - heading)
    foot_out = cycle.width * size.leg / 2 + max(size.thigh_radius - size.hip, 0.0)
    out = max(foot_out + _OUTSIDE_FOOT * holding.scale, holding.grip_out if holding.kind == CANE else holding.base_out)
    # A stoop carries the shoulders forward, and the tip with them.
    stoop = cycle.body[holding.moves_with[hand], 0, p.CHEST_PITCH]
    ahead = mix(_AHEAD_STANDING, _AHEAD_STRIDING, ramp(cycle.stride, 0.2, 1.2)) * holding.scale
    ahead += 0.4 * size.leg * math.sin(stoop)

    # It goes part of the way to meet a step to the side.
    drift = (coming.station[0] - x) * math.cos(rest[HEADING]) - (coming.station[1] - z) * math.sin(rest[HEADING])
    out += 0.7 * max(outward * drift, 0.0)

    level, rise_x, rise_z = ground_plane(ground, x, z, walker.level[1])
    for attempt in range(5):
        # It is drawn in until it stands on the same tread as the feet.
        drawn = (0, 1, 2, 2, 0)[attempt]
        left = outward * out * (0.75 if attempt == 3 else 1.0)
        rest[X], rest[Z] = beside(x, z, rest[HEADING], left, ahead * (1.0 - 0.5 * drawn))
        room = _ROOM * holding.scale
        shift = max(
            _shift_from_swing(rest, hand, coming, coming_feet, size, cycles, room),
            _shift_from_shoe(
                rest, hand, feet[hand].anchor, feet[hand].goal, _stepping(walker, hand), 0.0, 0.0, size, room
            ),
        )
        rest[X], rest[Z] = beside(rest[X], rest[Z], rest[HEADING], outward * shift, 0.0)
        rest[Y] = ground_height(ground, rest[X], rest[Z], walker.level[1])
        beyond_x, beyond_z = beside(rest[X], rest[Z], rest[HEADING], 0.0, _FROM_RISER * holding.scale)
        at_edge = abs(ground_height(ground, beyond_x, beyond_z, walker.level[1]) - rest[Y]) > 0.02
        if not at_edge and abs(rest[Y] - level - rise_x * (rest[X] - x) - rise_z * (rest[Z] - z)) < 0.05:
            return


@routine
def plan_frame(holding: Row, walker: Row, feet: Rows, ground: Rows) -> None:
    """A frame is lifted to the new station while both feet are down, and then stepped into."""
    start, end = holding.rests[0, 0], holding.rests[0, 1]
    _stay(holding, 0)
    if walker.state not in (STARTS, STEPS):
        return
    place_frame(end, holding, walker, feet, ground)
    left, forward = beside(0.0, 0.0, -end[HEADING], end[X] - start[X], end[Z] - start[Z])
    away = math.hypot(2.0 * left, forward) + 0.5 * holding.scale * abs(end[HEADING] - start[HEADING])
    in_turn = 1 - walker.support == holding.moves_with[0]
    if away > (_NOT_WORTH_MOVING if in_turn else _FRAME_ASTRAY) * holding.scale:
        holding.moving[0, 0], holding.moving[0, 1] = 0.0, max(feet[1 - walker.support].lift_off, _QUICKEST)
    else:
        for channel in range(len(end)):
            end[channel] = start[channel]


@routine
def place_frame(rest: Floats, holding: Row, walker: Row, feet: Rows, ground: Rows) -> None:
    k, (x, z), heading = holding.scale, _between_feet(walker, feet, _FRAME_STEP * holding.scale), walker.station[2]
    # To the side it goes only as far as the body will have in this step, or it would meet the thigh.
    left, _ = beside(0.0, 0.0, -heading, walker.path[1, 0] - walker.station[0], walker.path[1, 1] - walker.station[1])
    rest[X], rest[Z] = beside(x, z, heading, left, f.FRAME_FRONT * k)
    rest[HEADING] = heading
    stand_on_four(rest, ground, walker.level[1], holding.base_out, (f.FRAME_FRONT - f.FRAME_REAR) * k, 0.0)


@routine
def _between_feet(walker: Row, feet: Rows, furthest: float) -> tuple[float, float]:
    """The station, moved level with the foot that lands, but at most `furthest` ahead of the one that stands."""
    x, z, heading = walker.station[0], walker.station[1], walker.station[2]
    if walker.state not in (STARTS, STEPS):
        return x, z
    goal, anchor = feet[1 - walker.support].goal, feet[walker.support].anchor
    _, landing = beside(0.0, 0.0, -heading, goal[0] - x, goal[1] - z)
    _, standing = beside(0.0, 0.0, -heading, anchor[0] - x, anchor[1] - z)
    return beside(x, z, heading, 0.0, min(landing, standing + furthest))


@routine
def _stay(holding: Row, hand: int) -> None:
    for channel in range(holding.rests.shape[2]):
        holding.rests[hand, 0, channel] = holding.rests[hand, 1, channel]
    holding.moving[hand, 0] = holding.moving[hand, 1] = 2.0


@routine
def _stepping(walker: Row, side: int) -> float:
    return 1.0 if walker.state in (STARTS, STEPS) and side != walker.support else 0.0


@routine
def _shift_from_swing(rest: Floats, hand: int, walker: Row, feet: Rows, size: Row, cycles: Rows, room: float) -> float:
    """How far outward a tip must go for the foot that moves in this step to pass it."""
    side = 1 - walker.support
    if not _stepping(walker, side):
        return 0.0
    foot, legs = feet[side], cycles[int(walker.cycle[1] + 0.5)].legs[side]
    bow = (1.0 - 2.0 * side) * size.leg * legs[3 * c.LEG_INTERVALS // 2, c.BOW]
    bow_x, bow_z = beside(foot.detour[0], foot.detour[1], walker.station[2], bow, 0.0)
    shift = 0.0
    for tenth in range(11):
        shift = max(shift, _shift_from_shoe(rest, hand, foot.anchor, foot.goal, tenth / 10, bow_x, bow_z, size, room))
    return shift


@routine
def _shift_from_shoe(
    rest: Floats, hand: int, start: Floats, end: Floats, gone: float, bow_x: float, bow_z: float, size: Row, room: float
) -> float:
    """The same for a shoe part of the way between two footprints, taken as a row of discs."""
    bowing, gap = 4.0 * gone * (1.0 - gone), size.foot_half_width + room
    x, z = mix(start[0], end[0], gone) + bowing * bow_x, mix(start[1], end[1], gone) + bowing * bow_z
    out_x, out_z = beside(0.0, 0.0, rest[HEADING], 1.0 - 2.0 * hand, 0.0)
    shift = 0.0
    for disc in range(3):
        along = mix(size.foot_half_width - size.heel, size.tip - size.foot_half_width, disc / 2)
        apart_x, apart_z = beside(x - rest[X], z - rest[Z], mix(start[2], end[2], gone), 0.0, along)
        across = apart_x * out_z - apart_z * out_x
        if abs(across) < gap:
            shift = max(shift, apart_x * out_x + apart_z * out_z + math.sqrt(gap * gap - across * across))
    return shift
