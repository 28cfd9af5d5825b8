"""The rhythm of a manual chair: it gains speed only while the hands push, and coasts while they return."""

import math

from walkon.arrays import Row
from walkon.gait.chairs.chair import BRAKES, PITCH, PUSHES, RECOVERS, RESTS
from walkon.gait.chairs.steering import Wish, wish
from walkon.gait.normal import GRAVITY
from walkon.geometry.easing import clamp, ease, hermite, mix, ramp
from walkon.kernels import routine

TICK = 0.05  # seconds
_DRAG, _SCRUB = 0.22, 0.9  # share of its speed that a coasting chair loses a second: straight on, and on the spot
_GAIN = 0.6  # metres a second that a sound push adds beyond what coasting lost
_RUNS_AWAY = 0.025  # the fall per metre beyond which the hands only brake
_STEEPEST_SWING = 2.2  # radians a return: how fast a hand leaves and meets the rim
_LINGER, _TO_LAP = 0.35, 0.9  # seconds


@routine
def next_stroke(chair: Row, wanted: Wish, speed: float) -> tuple[float, float]:
    """Move the hands on. Returns the next tick's span, and the most that the faster wheel may do by its end."""
    over, coasts = chair.progress[1] > 1.0 - 1e-9, _coasts(chair, wanted, speed)
    if chair.stroke == RECOVERS and over:
        _push(chair, wanted, speed)
    elif chair.stroke == PUSHES and (_runs_out(chair) or (over and coasts and wanted.limit > speed)):
        _return(chair, wanted, speed, not coasts)
    elif chair.stroke == RESTS or (chair.stroke == BRAKES and over and coasts and speed < 1.05 * wanted.cruise):
        _return(chair, wanted, speed, False)

    share = chair.progress[0] = chair.progress[1]
    left = (1.0 - share) * chair.stroke_seconds
    span = left / math.ceil(left / TICK - 1e-6) if left > 1e-6 else TICK
    chair.progress[1] = min(share + span / chair.stroke_seconds, 1.0)
    chair.hold[1] = min(chair.hold[0] + span / chair.stroke_seconds, 1.0)
    if chair.stroke == PUSHES:
        return span, mix(chair.push[0], chair.push[1], ease(chair.progress[1], 0.0, 1.0))
    if chair.stroke == RECOVERS:
        return span, speed * math.exp(-_loss(chair, wanted, speed) * span)
    if _fall(chair, wanted) > _RUNS_AWAY:
        return span, min(wanted.cruise, speed + 0.7 * GRAVITY * _fall(chair, wanted) * span)
    return span, min(speed, max(wanted.cruise, speed - 0.7 * span))


@routine
def hand_angle(chair: Row, side: int, share: float, turned: float) -> float:
    """Where a hand is round the rim at a share of the tick, given how far its wheel has turned against the frame."""
    path = chair.hands[side]
    if chair.stroke == PUSHES:
        return float(path[2] + turned)
    return hermite(path[0], path[1], path[2], path[3], mix(chair.progress[0], chair.progress[1], share))


@routine
def hold_at(chair: Row, share: float, now: float) -> float:
    """The hands stay on the rims for a moment after a stop."""
    if chair.seconds > 0.0:
        return mix(chair.hold[0], chair.hold[1], share)
    return float(chair.hold[1] * (1.0 - ramp(now - chair.began, _LINGER, _LINGER + _TO_LAP)))


@routine
def _coasts(chair: Row, wanted: Wish, speed: float) -> bool:
    """Whether there is room to let go for another push."""
    if wanted.cruise == 0.0 or (_fall(chair, wanted) > _RUNS_AWAY and speed > 0.05) or speed > 1.3 * wanted.cruise:
        return False
    return speed < 0.03 or wish(chair, _return_seconds(chair, wanted, speed) + 0.1).limit > 0.9 * speed


@routine
def _runs_out(chair: Row) -> bool:
    """Whether another tick would carry a hand out of reach."""
    for side in range(2):
        rate = _rate(chair, side)
        angle = _angle_now(chair, side) + 0.5 * TICK * rate
        if (rate > 0.0 and angle > chair.arc[1]) or (rate < 0.0 and angle < chair.arc[0]):
            return True
    return False


@routine
def _push(chair: Row, wanted: Wish, speed: float) -> None:
    lost = _loss(chair, wanted, speed) * _return_seconds(chair, wanted, speed)
    gain = _GAIN * chair.vigour * clamp(chair.wanted_speed / chair.pace, 1.0, 1.7) * (1.0 - 0.4 * ramp(speed, 0.0, 1.0))
    final = min(wanted.cruise * math.exp(lost / 2.0), speed * math.exp(lost) + gain)
    chair.push[0], chair.push[1] = speed, max(final, 0.02)
    mean = (speed + chair.push[1]) / 2.0
    length = _arc_for(chair, wanted) * chair.build.wheel
    chair.stroke_seconds = clamp(length / mean, TICK, 0.8 / chair.haste)
    for side in range(2):
        chair.hands[side, 2] -= chair.turned[1, side] - chair.path[1, PITCH]
    chair.stroke, chair.progress[1] = PUSHES, 0.0


@routine
def _return(chair: Row, wanted: Wish, speed: float, brakes: bool) -> None:
    """Send the hands to the start of the next push, or to where they let the rims run through them."""
    seconds = _return_seconds(chair, wanted, speed) * mix(1.05, 0.75 if brakes else 1.0, chair.hold[0])
    middle, half = (chair.arc[0] + chair.arc[1]) / 2.0, _arc_for(chair, wanted) / 2.0
    kept, most = math.exp(-_loss(chair, wanted, speed) * seconds), min(_STEEPEST_SWING, 1.6 * 2.0 * half)
    for side in range(2):
        share = wanted.forward + (2.0 * side - 1.0) * wanted.turn
        swing = clamp(_rate(chair, side) * seconds, -most, most)
        goal = middle - 0.25 * half if brakes else middle - half * clamp(1.5 * share, -1.0, 1.0)
        path = chair.hands[side]
        path[0] = _angle_now(chair, side) if chair.hold[0] > 0.0 else goal
        path[1] = swing if chair.stroke == PUSHES else 0.0
        path[2], path[3] = goal, 0.0 if brakes else swing * kept
    chair.dip = 0.0 if brakes else ramp(abs(chair.hands[0, 2] - chair.hands[0, 0]), 0.0, 1.3)
    chair.stroke, chair.stroke_seconds, chair.progress[1] = BRAKES if brakes else RECOVERS, seconds, 0.0


@routine
def _angle_now(chair: Row, side: int) -> float:
    return hand_angle(chair, side, 1.0, chair.turned[1, side] - chair.path[1, PITCH])


@routine
def _rate(chair: Row, side: int) -> float:
    return float((chair.speeds[1, 0] + (2.0 * side - 1.0) * chair.speeds[1, 1]) / chair.build.wheel)


@routine
def _arc_for(chair: Row, wanted: Wish) -> float:
    """Slow pushes are short, unless they turn the chair."""
    wish_for = 0.55 + 0.26 * wanted.cruise / chair.build.wheel + 0.5 * wanted.turn * wanted.turn
    return float(min(0.98 * (chair.arc[1] - chair.arc[0]), wish_for))


@routine
def _return_seconds(chair: Row, wanted: Wish, speed: float) -> float:
    """Quicker at speed, and on a climb, where the chair would soon stall."""
    hurry = clamp(1.0 + 3.5 * _fall(chair, wanted), 0.6, 1.0)
    return float(max(0.66 - 0.08 * speed, 0.4) * hurry / chair.haste)


@routine
def _loss(chair: Row, wanted: Wish, speed: float) -> float:
    climbing = 0.6 * GRAVITY * max(-_fall(chair, wanted), 0.0) / max(speed, 0.45)
    return mix(_DRAG, _SCRUB, wanted.turn * wanted.turn) + climbing


@routine
def _fall(chair: Row, wanted: Wish) -> float:
    """Per metre, the way that the chair is going."""
    return float(chair.path[1, PITCH] * wanted.forward)
