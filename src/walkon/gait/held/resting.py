"""How an aid stands on the ground, and how it is carried from one rest to the next."""

import math

from walkon.arrays import Floats, Row, Rows
from walkon.gait.held.rows import HEADING, PITCH, ROLL, X, Y, Z
from walkon.geometry.easing import ease, glide, mix, ramp
from walkon.geometry.rigid import Quat, Vec, about_x, about_y, about_z, mul
from walkon.kernels import routine
from walkon.world.ground import ground_height

_MOST_TWIST = 0.07  # metres between left and right, beyond which one side has run off an edge


@routine
def beside(x: float, z: float, heading: float, left: float, forward: float) -> tuple[float, float]:
    sine, cosine = math.sin(heading), math.cos(heading)
    return x + left * cosine + forward * sine, z - left * sine + forward * cosine


@routine
def stand_on_four(rest: Floats, ground: Rows, near: float, out: float, base: float, radius: float) -> None:
    """Give a rest its height, pitch and roll. It lies between the front two supports, `base` ahead of the rear two.

    `radius` is a wheel's, which meets a kerb before its middle does, or 0 for a foot.
    """
    rest[Y] = rest[PITCH] = rest[ROLL] = 0.0
    if len(ground) == 0:
        return
    for axle in range(2):
        left = _borne_at(ground, near, rest, out, -axle * base, radius)
        right = _borne_at(ground, near, rest, -out, -axle * base, radius)
        height = max(left, right)
        if abs(left - right) < _MOST_TWIST:
            height = (left + right) / 2
            rest[ROLL] += 0.5 * math.atan2(left - right, 2.0 * out)
        if axle == 0:
            rest[Y] = height
        else:
            rest[PITCH] = math.asin(max(min((height - rest[Y]) / base, 0.5), -0.5))


@routine
def _borne_at(ground: Rows, near: float, rest: Floats, left: float, forward: float, radius: float) -> float:
    height, samples = -math.inf, 12 if radius > 0.0 else 0
    for sample in range(-samples, samples + 1):
        along = 0.2 * radius * sample
        x, z = beside(rest[X], rest[Z], rest[HEADING], left, forward + along)
        # The tyre's curve, continued as the slope on which a wheel is eased over an edge.
        curved = min(abs(along), 0.7 * radius)
        below = curved * curved / (2.0 * radius + 1e-9) + 0.7 * (abs(along) - curved)
        height = max(height, ground_height(ground, x, z, near) - below)
    return height


@routine
def turn_of(heading: float, pitch: float, roll: float) -> Quat:
    return mul(about_y(heading), mul(about_x(pitch), about_z(roll)))


@routine
def carried(holding: Row, hand: int, phase: float, lift: float) -> tuple[Vec, float]:
    """Where a tip or a frame is at a phase of the step, and how far it has come. It rises before it travels."""
    start, end = holding.rests[hand, 0], holding.rests[hand, 1]
    flight = ramp(phase, holding.moving[hand, 0], holding.moving[hand, 1])
    # Before a step up it rises on the spot, and it is over a step down before it drops.
    rise = end[Y] - start[Y]
    travel = ramp(flight, 0.35 * ramp(rise, 0.03, 0.12), 1.0 - 0.35 * ramp(-rise, 0.03, 0.12))
    gone = 0.5 * (glide(travel, 0.03, 0.97) + ease(travel, 0.07, 0.93))
    height = over_edges(start[Y], end[Y], flight) + lift * (4.0 * flight * (1.0 - flight)) ** 1.5
    return (mix(start[X], end[X], gone), height, mix(start[Z], end[Z], gone)), gone


@routine
def over_edges(start: float, end: float, share: float) -> float:
    """A height that rises early and falls late, to clear whatever edge lies between."""
    return mix(start, end, ease(share, 0.0, 0.5) if end > start else ease(share, 0.5, 1.0))
