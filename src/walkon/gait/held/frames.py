"""The two aids that stand by themselves: the pick-up frame, and the rollator with its wheels.

The point between a rollator's casters stays ahead of the walker and the rear wheels trail it, as each caster's wheel
trails its pivot. So nothing slips. In a turn too tight for that, or a side step, the rear wheels are lifted across.
"""

import math

from walkon.arrays import Floats, Row, Rows
from walkon.gait.held import fitting as f
from walkon.gait.held import rows as r
from walkon.gait.held.resting import beside, carried, stand_on_four, turn_of
from walkon.gait.held.rows import HEADING, PITCH, ROLL, TRACK_INTERVALS, X, Y, Z
from walkon.gait.stride import path_at
from walkon.gait.walkers import STANDS
from walkon.geometry.easing import ease, glide, mix, wrap
from walkon.geometry.rigid import Quat, Vec, about_x, about_y, add, mul, put_quat, put_vec, rotate
from walkon.kernels import routine

# Metres for an adult.
_FRAME_LIFT, _REAR_LIFT = 0.04, 0.016
_MOST_LAG = math.radians(8)  # between a rollator's heading and the walker's


@routine
def place_frame_now(holding: Row, phase: float) -> None:
    start, end = holding.rests[0, 0], holding.rests[0, 1]
    # A change of pitch means that a pair of feet has an edge to clear.
    front, gone = carried(holding, 0, phase, (_FRAME_LIFT + 0.3 * abs(end[PITCH] - start[PITCH])) * holding.scale)
    heading = mix(start[HEADING], end[HEADING], gone)
    # It turns about the person, so its front bows out from the straight line.
    bow = (
        f.FRAME_FRONT
        * holding.scale
        * (1.0 - math.cos((end[HEADING] - start[HEADING]) / 2))
        * 4.0
        * gone
        * (1.0 - gone)
    )
    x, z = beside(front[0], front[2], heading, 0.0, bow)
    turn = turn_of(heading, mix(start[PITCH], end[PITCH], gone), mix(start[ROLL], end[ROLL], gone))
    _place_grips(holding, (x, front[1], z), turn, f.FRAME_GRIP - f.FRAME_FRONT)


@routine
def park_rollator(holding: Row, walker: Row, ground: Rows) -> None:
    """Stand it squarely before the walker, as at the end of an earlier step."""
    node = holding.track[TRACK_INTERVALS]
    node[HEADING] = node[r.SWIVEL] = node[r.SWIVEL + 1] = walker.path[0, 2]
    _lead(node, holding, walker, 0.0)
    _stand(node, holding, walker, ground)


@routine
def plan_track(holding: Row, walker: Row, ground: Rows) -> None:
    track, base = holding.track, (f.ROLLATOR_FRONT - f.ROLLATOR_REAR) * holding.scale
    for node in range(TRACK_INTERVALS):
        for channel in range(r.TRACK_CHANNELS):
            track[node, channel] = track[TRACK_INTERVALS, channel]
    if walker.state == STANDS:
        return
    lag = 0.0
    for index in range(1, TRACK_INTERVALS + 1):
        before, node, phase = track[index - 1], track[index], index / TRACK_INTERVALS
        _lead(node, holding, walker, phase)
        node[HEADING], _ = _trail(before[HEADING], node[X] - before[X], node[Z] - before[Z], base)
        lag = max(lag, abs(node[HEADING] - path_at(walker, 2, phase)))
    lifted = lag > max(_MOST_LAG, abs(track[0, HEADING] - walker.path[0, 2]) + 0.01)
    for index in range(1, TRACK_INTERVALS + 1):
        node, phase = track[index], index / TRACK_INTERVALS
        if lifted:
            node[HEADING] = mix(node[HEADING], path_at(walker, 2, phase), glide(phase, 0.04, 0.6))
        _stand(node, holding, walker, ground)
        if lifted:
            node[PITCH] += _REAR_LIFT * holding.scale / base * ease(phase, 0.0, 0.12) * ease(1.0 - phase, 0.0, 0.08)
        _roll(track[index - 1], node, holding)
    if len(ground):
        _smooth(track, Y)
        _smooth(track, PITCH)


@routine
def _smooth(track: Floats, channel: int) -> None:
    """Take the corners off the way over a kerb."""
    for _ in range(3):
        before = track[0, channel]
        for node in range(1, TRACK_INTERVALS):
            here = track[node, channel]
            track[node, channel], before = 0.5 * here + 0.25 * (before + track[node + 1, channel]), here


@routine
def place_rollator_now(holding: Row, phase: float) -> None:
    k, track = holding.scale, holding.track
    front = (_read(track, phase, X), _read(track, phase, Y), _read(track, phase, Z))
    heading, radius = _read(track, phase, HEADING), f.WHEEL_RADIUS * k
    turn = turn_of(heading, _read(track, phase, PITCH), _read(track, phase, ROLL))
    _place_grips(holding, front, turn, f.ROLLATOR_GRIP - f.ROLLATOR_FRONT)
    for side in range(2):
        outward = 1.0 - 2.0 * side
        pivot = add(front, rotate(turn, (outward * (holding.base_out - f.CASTER_IN * k), 2.3 * radius, 0.0)))
        swivel = mul(turn, about_y(_read(track, phase, r.SWIVEL + side) - heading))
        hub = add(pivot, rotate(swivel, (0.0, -1.3 * radius, -f.CASTER_TRAIL * k)))
        axle = add(front, rotate(turn, (outward * holding.base_out, radius, (f.ROLLATOR_REAR - f.ROLLATOR_FRONT) * k)))
        _place(holding, 1 + side, pivot, swivel)
        _place(holding, 3 + side, hub, mul(swivel, about_x(_read(track, phase, r.FRONT_SPIN + side))))
        _place(holding, 5 + side, axle, mul(turn, about_x(_read(track, phase, r.REAR_SPIN + side))))


@routine
def _place(holding: Row, piece: int, place: Vec, turn: Quat) -> None:
    put_vec(holding.places, piece, place)
    put_quat(holding.turns, piece, turn)


@routine
def _place_grips(holding: Row, front: Vec, turn: Quat, ahead: float) -> None:
    middle = add(front, rotate(turn, (0.0, holding.height, ahead * holding.scale)))
    _place(holding, 0, middle, turn)
    for hand in range(2):
        put_vec(holding.anchors, hand, add(middle, rotate(turn, ((1.0 - 2.0 * hand) * holding.grip_out, 0.0, 0.0))))


@routine
def _read(track: Floats, phase: float, channel: int) -> float:
    """A cubic through the nodes, so that the hands feel no corner."""
    place = phase * TRACK_INTERVALS
    node = min(int(place), TRACK_INTERVALS - 1)
    share, here, after = place - node, track[node, channel], track[node + 1, channel]
    inner = min(max(node, 1), TRACK_INTERVALS - 1), min(node + 1, TRACK_INTERVALS - 1)
    bends = (
        track[inner[0] - 1, channel] - 2.0 * track[inner[0], channel] + track[inner[0] + 1, channel],
        track[inner[1] - 1, channel] - 2.0 * track[inner[1], channel] + track[inner[1] + 1, channel],
    )
    # On the ground a height must not overshoot.
    curve = 0.0 if channel in (Y, PITCH, ROLL) else 0.5 * share * (1.0 - share) * mix(bends[0], bends[1], share)
    return mix(here, after, share) - curve


@routine
def _lead(node: Floats, holding: Row, walker: Row, phase: float) -> None:
    x, z, heading = path_at(walker, 0, phase), path_at(walker, 1, phase), path_at(walker, 2, phase)
    node[X], node[Z] = beside(x, z, heading, 0.0, f.ROLLATOR_FRONT * holding.scale)


@routine
def _stand(node: Floats, holding: Row, walker: Row, ground: Rows) -> None:
    base, radius = (f.ROLLATOR_FRONT - f.ROLLATOR_REAR) * holding.scale, f.WHEEL_RADIUS * holding.scale
    stand_on_four(node, ground, walker.level[1], holding.base_out, base, radius)


@routine
def _roll(before: Floats, node: Floats, holding: Row) -> None:
    """Swivel the casters and spin the wheels from one node to the next."""
    k = holding.scale
    radius = f.WHEEL_RADIUS * k * math.cos(node[PITCH])  # A slope is longer than its plan.
    midway = (before[HEADING] + node[HEADING]) / 2
    forward = (node[X] - before[X]) * math.sin(midway) + (node[Z] - before[Z]) * math.cos(midway)
    for side in range(2):
        outward = 1.0 - 2.0 * side
        left = outward * (holding.base_out - f.CASTER_IN * k)
        from_x, from_z = beside(before[X], before[Z], before[HEADING], left, 0.0)
        x, z = beside(node[X], node[Z], node[HEADING], left, 0.0)
        node[r.SWIVEL + side], rolled = _trail(before[r.SWIVEL + side], x - from_x, z - from_z, f.CASTER_TRAIL * k)
        node[r.FRONT_SPIN + side] = before[r.FRONT_SPIN + side] + rolled / radius
        rolled = forward - outward * holding.base_out * (node[HEADING] - before[HEADING])
        node[r.REAR_SPIN + side] = before[r.REAR_SPIN + side] + rolled / radius


@routine
def _trail(heading: float, x: float, z: float, behind: float) -> tuple[float, float]:
    """The new heading of a wheel `behind` a point that moves straight by (x, z), and how far it rolls: a tractrix."""
    moved = math.hypot(x, z)
    if moved < 1e-9:
        return heading, 0.0
    askew = wrap(heading - math.atan2(x, z))
    sine, cosine = math.sin(askew / 2) * math.exp(-moved / behind), math.cos(askew / 2)
    return heading - askew + 2.0 * math.atan2(sine, cosine), moved + behind * math.log(sine * sine + cosine * cosine)
