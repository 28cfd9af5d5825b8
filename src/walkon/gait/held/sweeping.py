"""The white cane: swept to the side of the rear foot as each foot lands, and held upright at rest."""

import math

from walkon.arrays import Row, Rows
from walkon.gait.held.leaning import nearest_grip, shoulder_at, sunk
from walkon.gait.held.models import BALL_RADIUS
from walkon.gait.held.resting import beside, over_edges
from walkon.gait.held.rows import Y
from walkon.gait.walkers import STARTS, STEPS
from walkon.geometry.easing import clamp, ease, hermite, mix, ramp, soft_max, soft_min
from walkon.geometry.rigid import (
    about_y,
    add,
    between,
    cross,
    from_axes,
    length,
    put_quat,
    put_vec,
    rotate,
    scale,
    sub,
    unit,
)
from walkon.kernels import routine
from walkon.motion import posture as p
from walkon.motion.grip import grip_at_angles
from walkon.world.ground import ground_height

_FROM, _RATE, _TO, _SINCE = range(4)
_EXTENDING_SECONDS = 1.0
# Metres for an adult.
_BEYOND_SHOULDERS, _ARC, _UPRIGHT_AHEAD = 0.07, 0.025, 0.4
# The hand from the shoulder as it sweeps, in reaches: inward, down and forward.
_INWARD, _DOWN, _FORWARD = 0.12, 0.74, 0.6


@routine
def plan_sweep(holding: Row, hand: int, walker: Row, size: Row, ground: Rows) -> None:
    stepping, extending = walker.state in (STARTS, STEPS), holding.extending
    holding.sweep[0] = holding.sweep[1]
    holding.sweep[1] = 1.0 - 2.0 * walker.support if stepping else 0.0
    wanted = extending[_TO] if stepping else 0.0
    if stepping and walker.speed > 0.02:
        wanted = 1.0
    if wanted != extending[_TO]:
        was = _extension(holding, walker.began)
        rate = (_extension(holding, walker.began + 1e-4) - was) / 1e-4
        extending[_FROM], extending[_RATE], extending[_TO], extending[_SINCE] = was, rate, wanted, walker.began

    # The ground that the tip will touch as the step ends.
    left, ahead = (1.0 - 2.0 * hand) * size.shoulder[0], _UPRIGHT_AHEAD * holding.scale
    if wanted:
        left, ahead = holding.sweep[1] * _half_width(holding, size), _sweeping_ahead(holding, hand, size)
    heights, around = holding.rests[hand], 6 if wanted and len(ground) else 0
    heights[0, Y], heights[1, Y] = heights[1, Y], -math.inf
    for sample in range(-around // 2, around + 1):
        # It stays above the steps just before and behind that place, but follows a ramp.
        off = 0.12 * sample * holding.scale
        x, z = beside(walker.path[1, 0], walker.path[1, 1], walker.path[1, 2], left, ahead + off)
        heights[1, Y] = max(heights[1, Y], ground_height(ground, x, z, walker.level[1]) - 0.09 * abs(off))


@routine
def hold_white_cane(
    holding: Row, hand: int, posture: Row, size: Row, abilities: Row, weight: float, now: float
) -> None:
    k, outward, reach, cane = holding.scale, 1.0 - 2.0 * hand, holding.reach[hand], holding.height
    out, facing, shoulder = _extension(holding, now), about_y(posture.heading), shoulder_at(posture, size, hand)
    sweep = mix(holding.sweep[0], holding.sweep[1], 0.5 - 0.5 * math.cos(math.pi * posture.step))
    ball = over_edges(holding.rests[hand, 0, Y], holding.rests[hand, 1, Y], posture.step) + BALL_RADIUS * k
    arc = _ARC * k * math.sin(math.pi * posture.step) ** 2 * abs(holding.sweep[1] - holding.sweep[0]) / 2
    ball += mix(0.012 * k * (1.0 - posture.still), arc, out) + 0.03 * k * ease(out, 0.0, 0.06) * ease(
        1.0 - out, 0.0, 0.3
    )

    # It climbs to steps ahead only as it goes out to them.
    ball = soft_min(ball, posture.ground + (0.24 + 0.8 * out * out) * k, 0.05 * k)

    sweeping = add(shoulder, rotate(facing, (-outward * _INWARD * reach, -_DOWN * reach, _FORWARD * reach)))
    # Someone who sits or crouches lifts it to the outside of their knee, and their hand slides down it.
    low = sunk(holding, posture, size, shoulder)
    aside = outward * low * (holding.grip_out + 0.04 * k - size.shoulder[0])
    ball += 0.08 * k * math.sqrt(posture.seated * (1.0 - posture.seated)) * ease(posture.seated, 0.0, 0.02)
    upright = add(
        shoulder, rotate(facing, (aside, cane - size.shoulder[1] - 0.06 * k * low, (0.6 - 0.1 * low) * reach))
    )
    ball = soft_max(ball, sweeping[1] - 0.86 * cane, 0.05 * k)  # Over stairs that go down it hovers.
    grip = between(add(upright, (0.0, max(ball - posture.ground, 0.0), 0.0)), sweeping, out)
    # The tip keeps to a line across the path, whatever the shoulders do.
    from_x, _, from_z = rotate(about_y(-posture.heading), sub(sweeping, (posture.x, 0.0, posture.z)))
    left = sweep * _half_width(holding, size)
    ahead = from_z + math.sqrt(max(cane * cane - (sweeping[1] - ball) ** 2 - (left - from_x) ** 2, 0.01 * cane * cane))
    gone = ease(out, 0.02, 1.0)
    left, ahead = (
        mix(outward * size.shoulder[0] + aside, left, gone),
        mix(_UPRIGHT_AHEAD * k, ahead, 1.0 - (1.0 - gone) ** 1.5),
    )
    x, z = beside(posture.x, posture.z, posture.heading, left, ahead)
    tip = (x, ball, z)

    # An elbow that bends little holds it further off.
    nearest, up = nearest_grip(size, abilities, hand), unit(sub(grip, tip))
    held = mix(cane, min(length(sub(grip, tip)), cane), ease(low, 0.0, 0.3))
    for _ in range(4):
        lacking = soft_max(nearest - length(sub(add(tip, scale(up, held)), shoulder)), 0.0, 0.02 * k)
        up = unit(add(up, rotate(facing, (0.0, 0.0, 1.3 * lacking / held))))
    grip = add(tip, scale(up, cane))
    across = unit(cross(up, rotate(facing, (0.0, 0.0, 1.0))))
    put_vec(holding.places, 0, grip)
    put_quat(holding.turns, 0, from_axes(across, up, cross(across, up)))
    # Upright it is held in a fist. Held out, it lies along the index finger and the wrist swings it.
    wrist = (mix(0.0, 0.15, out), mix(-0.35, -0.3 - 0.35 * outward * sweep, out), mix(-0.3, -0.4, out))
    grip_at_angles(posture, size, abilities, hand, add(tip, scale(up, held)), wrist, weight)
    index = p.ARM[hand] + p.INDEX_CURL
    posture.angles[index] = mix(posture.angles[index], 0.12, weight * out)


@routine
def _extension(holding: Row, now: float) -> float:
    extending = holding.extending
    share = ramp(now, extending[_SINCE], extending[_SINCE] + _EXTENDING_SECONDS)
    return clamp(hermite(extending[_FROM], extending[_RATE] * _EXTENDING_SECONDS, extending[_TO], 0.0, share), 0.0, 1.0)


@routine
def _half_width(holding: Row, size: Row) -> float:
    return float(size.shoulder[0] + size.arm_radius + _BEYOND_SHOULDERS * holding.scale)


@routine
def _sweeping_ahead(holding: Row, hand: int, size: Row) -> float:
    high, aside = size.shoulder[1] - _DOWN * holding.reach[hand], _half_width(holding, size)
    return float(_FORWARD * holding.reach[hand] + math.sqrt(max(holding.height**2 - high * high - aside * aside, 0.0)))
