"""The base pose: where the current step has the body and the feet at one moment."""

import math

from walkon.arrays import Row, Rows
from walkon.gait import cycles as c
from walkon.gait.cycles import add_body, add_leg
from walkon.gait.foot import roll
from walkon.gait.lapses import tremble
from walkon.gait.walkers import FROZEN, SETTLES, STANDS, STARTS
from walkon.geometry.easing import clamp, ease, hermite, mix, ramp, soft_max
from walkon.kernels import kernel, routine
from walkon.motion import posture as p

_LEAST_CLEARANCE = 0.008  # in leg lengths


@kernel
def sample_strides(walkers: Rows, feet: Rows, sizes: Rows, cycles: Rows, now: float, postures: Rows) -> None:
    for person in range(len(walkers)):
        walker = walkers[person]
        sample_stride(walker, feet[person], sizes[person], cycles, step_phase(walker, now), postures[person])


@kernel
def step_phase(walker: Row, now: float) -> float:
    return 1.0 if walker.state == STANDS else clamp((now - walker.began) / walker.seconds, 0.0, 1.0)


@kernel
def path_at(walker: Row, axis: int, phase: float) -> float:
    start_slope, end_slope = walker.path_rate[0, axis] * walker.seconds, walker.path_rate[1, axis] * walker.seconds
    return hermite(walker.path[0, axis], start_slope, walker.path[1, axis], end_slope, phase)


@routine
def sample_stride(walker: Row, feet: Rows, size: Row, cycles: Rows, phase: float, posture: Row) -> None:
    posture.x, posture.z, posture.heading = (
        path_at(walker, 0, phase),
        path_at(walker, 1, phase),
        path_at(walker, 2, phase),
    )
    later = ease(phase, 0.0, 1.0)
    still = 0.0
    if walker.state == STARTS:
        still = 1.0 - ease(phase, 0.0, 0.42)
    elif walker.state in (SETTLES, STANDS):
        still = later
    posture.step, posture.still = phase, 1.0 if walker.shifting else still
    walker.dip = posture.seated = posture.resting = posture.lowered = 0.0
    rows = (float(walker.rest), walker.cycle[0], walker.cycle[1])
    weights = (still, (1.0 - still) * (1.0 - later), (1.0 - still) * later)

    for side in range(2):
        foot = feet[side]
        leg_phase = _leg_phase(foot, phase)
        for channel in range(c.LEG_CHANNELS):
            foot.channels[channel] = 0.0
        for source in range(3):
            add_leg(cycles, rows[source], weights[source], side, leg_phase, foot.channels)
        foot.stance = min(leg_phase, 1.0)
        _place_foot(foot, size, side, max(leg_phase - 1.0, 0.0), phase)

    angles = posture.angles
    for channel in range(p.CHANNELS):
        angles[channel] = 0.0
    for source in range(3):
        add_body(cycles, rows[source], weights[source], walker.support, phase, angles)
    for channel in (p.FORE, p.SIDE, p.HEIGHT):
        angles[channel] *= size.leg
    if walker.frozen == FROZEN:
        tremble(walker, feet, posture, phase)
    early = ease(phase, 0.0, 0.75)
    glance = mix(walker.glance[0], walker.glance[1], early)
    angles[p.CHEST_PITCH] += mix(walker.lean[0, 0], walker.lean[1, 0], early)
    angles[p.CHEST_ROLL] += mix(walker.lean[0, 1], walker.lean[1, 1], early)
    angles[p.CHEST_YAW] += 0.3 * glance
    angles[p.HEAD_YAW] += glance


@routine
def _leg_phase(foot: Row, phase: float) -> float:
    if foot.lift_off == 0.0:
        return mix(foot.phase[0], foot.phase[1], phase)
    if phase < foot.lift_off:
        return mix(foot.phase[0], 1.0, phase / foot.lift_off)
    return mix(1.0, foot.phase[1], ramp(phase, foot.lift_off, 1.0))


@routine
def _place_foot(foot: Row, size: Row, side: int, swing: float, phase: float) -> None:
    channels = foot.channels
    x, z, yaw = foot.anchor[0], foot.anchor[1], foot.anchor[2]
    if swing > 0.0:
        channels[c.PITCH] += foot.push_off * (1.0 - ease(swing, 0.0, 0.6))
    forward, up, lowest = roll(size, channels[c.PITCH], swing)
    aside = 0.0
    if swing > 0.0:
        progress, change_of_mind = channels[c.PROGRESS], ease(phase, 0.0, 0.85)
        bowing = 4.0 * progress * (1.0 - progress) * ease(phase, 0.0, 0.3)
        x = mix(x, foot.aim[0], progress) + (foot.goal[0] - foot.aim[0]) * change_of_mind + foot.detour[0] * bowing
        z = mix(z, foot.aim[1], progress) + (foot.goal[1] - foot.aim[1]) * change_of_mind + foot.detour[1] * bowing
        yaw = mix(yaw, foot.aim[2], progress) + (foot.goal[2] - foot.aim[2]) * change_of_mind
        aside = (1.0 - 2.0 * side) * channels[c.BOW] * size.leg
        # The cycle clears the floor for an average foot. This holds for any foot, and between any two cycles.
        least = _LEAST_CLEARANCE * size.leg * min(1.0, swing / 0.05, (1.0 - swing) / 0.07)
        up += soft_max(lowest + channels[c.LIFT] * size.leg, least, 0.5 * least) - lowest
    sine, cosine = math.sin(yaw), math.cos(yaw)
    foot.ankle[0], foot.ankle[1] = x + forward * sine + aside * cosine, up
    foot.ankle[2] = z + forward * cosine - aside * sine
    foot.yaw, foot.swing = yaw, swing
