"""Drive chairs a tick at a time. A tick is planned at the exact moment that the last ends, whatever the frame rate."""

import math

from walkon.arrays import Row, Rows
from walkon.gait.chairs.chair import (
    CHOOSES,
    HEADING,
    HEIGHT,
    PARKED,
    PITCH,
    PUSHES,
    RECOVERS,
    RESTS,
    ROLL,
    X,
    Z,
    tick_share,
)
from walkon.gait.chairs.chassis import along_path, caster_at, place_at, rolled_by, set_on_ground
from walkon.gait.chairs.steering import choose_mode, wish
from walkon.gait.chairs.strokes import TICK, hand_angle, hold_at, next_stroke
from walkon.geometry.easing import clamp, mix, soft_min
from walkon.geometry.rigid import Vec
from walkon.kernels import kernel, routine

# Metres a second squared and cubed.
_MOTOR, _MOTOR_BRAKE, _MOTOR_JERK = 0.8, 1.3, 3.0
_ARMS, _HAND_BRAKE, _LET_GO = 3.5, 1.5, 0.5
_STEERING_LAG = 0.12  # seconds
_MOST_TICKS = 10_000_000


@kernel
def park(chairs: Rows, row: int, ground: Rows, place: Vec, level: float) -> None:
    """Set a chair down at rest, with no order."""
    chair = chairs[row]
    chair.mode, chair.going, chair.stroke = PARKED, False, RESTS
    chair.seconds = chair.span = chair.hold[1] = chair.speeds[1, 0] = chair.speeds[1, 1] = 0.0
    chair.path[1, X], chair.path[1, Z], chair.path[1, HEADING] = place
    chair.path[1, HEIGHT] = level
    for caster in range(4):
        chair.swivel[caster] = place[2]
    for _ in range(2):
        set_on_ground(chair, ground)
    _carry_over(chair)


@kernel
def drive(chairs: Rows, first: int, end: int, ground: Rows, until: float) -> None:
    """Plan every tick that begins by `until`. If that is infinite, the chairs carry their orders out."""
    for row in range(first, end):
        chair = chairs[row]
        for _ in range(_MOST_TICKS):
            if chair.seconds > 0.0:
                due = chair.began + chair.seconds
            else:
                due = max(chair.departure, chair.began) if chair.going else math.inf
            if due > until or due == math.inf:
                break
            _tick(chair, ground, due)


@kernel
def where(chairs: Rows, row: int, now: float) -> tuple[float, float, float, float]:
    """x, z, heading and height."""
    chair = chairs[row]
    share = tick_share(chair, now)
    x, z, heading = place_at(chair, share)
    return x, z, heading, along_path(chair, HEIGHT, share)


@routine
def _tick(chair: Row, ground: Rows, now: float) -> None:
    if chair.seconds == 0.0:
        chair.hold[1], chair.stretch, chair.mode = hold_at(chair, 1.0, now), chair.tempo, CHOOSES
    for caster in range(4):
        chair.swivel[caster], chair.rolled[caster] = caster_at(chair, caster, 1.0)
    _carry_over(chair)
    chair.began = now
    choose_mode(chair)
    if chair.mode == PARKED and abs(chair.speeds[1, 0]) + abs(chair.speeds[1, 1]) < 1e-9 and _hands_are_still(chair):
        _come_to_rest(chair)
        return
    if chair.mode == PARKED:
        chair.mode = CHOOSES
    _change_speeds(chair)
    # A new tempo comes in gradually, or the speed would jump.
    chair.stretch = mix(chair.stretch, chair.tempo, 0.12)
    chair.seconds = chair.span * chair.stretch
    chair.path[1, X], chair.path[1, Z], chair.path[1, HEADING] = place_at(chair, 1.0)
    if len(ground):
        set_on_ground(chair, ground)
    start, end = chair.path[0], chair.path[1]
    for side in range(2):
        distance = rolled_by(chair, side, 1.0)
        rise = end[HEIGHT] - start[HEIGHT] + (1.0 - 2.0 * side) * chair.build.track * (end[ROLL] - start[ROLL])
        chair.climb[side] = min(math.hypot(1.0, rise / (abs(distance) + 1e-9)), 1.5)
        chair.turned[1, side] += distance * chair.climb[side] / chair.build.wheel


@routine
def _carry_over(chair: Row) -> None:
    """Make the end of this tick the start of the next."""
    for channel in range(6):
        chair.path[0, channel] = chair.path[1, channel]
    for caster in range(4):
        chair.travel[0, caster] = chair.travel[1, caster]
    for each in range(2):
        chair.speeds[0, each], chair.turned[0, each] = chair.speeds[1, each], chair.turned[1, each]
        chair.stick[0, each] = chair.stick[1, each]
    chair.hold[0] = chair.hold[1]


@routine
def _hands_are_still(chair: Row) -> bool:
    if chair.build.powered:
        return bool(abs(chair.stick[1, 0]) + abs(chair.stick[1, 1]) < 0.1)
    return bool(chair.stroke in (RESTS, PUSHES) or chair.progress[1] > 1.0 - 1e-9)


@routine
def _come_to_rest(chair: Row) -> None:
    for side in range(2):
        path = chair.hands[side]
        path[0] = path[2] = hand_angle(chair, side, 1.0, chair.turned[1, side] - chair.path[1, PITCH])
        path[1] = path[3] = chair.surge[side] = 0.0
    chair.stroke, chair.progress[0], chair.progress[1] = RESTS, 1.0, 1.0
    chair.seconds = chair.span = 0.0


@routine
def _change_speeds(chair: Row) -> None:
    """Choose the tick's span and the speeds at its end."""
    speeds, powered = chair.speeds[1], chair.build.powered
    speed = abs(speeds[0]) + abs(speeds[1])
    wanted = wish(chair, 0.26 if powered else 1.2 * TICK)
    if powered:
        span, aim = TICK, soft_min(wanted.cruise, wanted.limit, 0.3 * wanted.cruise)
        aim = max(aim, 0.5 * min(wanted.cruise, wanted.limit))
    else:
        span, aim = next_stroke(chair, wanted, speed)
        aim = min(aim, wanted.limit)
    chair.span = span
    for axis in range(2):
        goal = aim * (wanted.turn if axis else wanted.forward)
        if not powered and axis == 0 and chair.stroke == RECOVERS:
            goal = clamp(goal, min(speeds[0], 0.0), max(speeds[0], 0.0))
        lacking = goal - speeds[axis]
        slows = lacking * speeds[axis] < 0.0
        if powered:
            # Slack off in time to meet the speed with no acceleration left.
            rate = min(_MOTOR_BRAKE if slows else _MOTOR, math.sqrt(_MOTOR_JERK * abs(lacking)), abs(lacking) / 0.1)
            jerk = _MOTOR_JERK * span
            chair.surge[axis] += clamp(math.copysign(rate, lacking) - chair.surge[axis], -jerk, jerk)
            throw = clamp(goal / (0.5 if axis else 1.6), -1.0, 1.0)
            chair.stick[1, axis] += clamp(0.3 * (throw - chair.stick[1, axis]), -0.12, 0.12)
        else:
            most = _HAND_BRAKE if slows else _ARMS
            if slows and chair.stroke == RECOVERS and wanted.limit < speed:
                most = _LET_GO
            lag = _STEERING_LAG if axis and wanted.forward else span
            chair.surge[axis] = clamp(lacking / max(lag, span), -most, most)
        speeds[axis] += chair.surge[axis] * span
        if goal == 0.0 and abs(speeds[axis]) < 0.004:
            speeds[axis] = chair.surge[axis] = 0.0
