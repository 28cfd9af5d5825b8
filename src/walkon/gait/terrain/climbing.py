"""Carry a level stride onto the ground of a place: lift and tilt the feet, and raise or lower the pelvis."""

import math

from walkon.arrays import Row, Rows
from walkon.gait import cycles as c
from walkon.gait.foot import ankle_offset, lay_on_ground, roll
from walkon.gait.legs import hips_of, wanted_height
from walkon.gait.stride import step_phase
from walkon.gait.walkers import ARC_TERMS
from walkon.geometry.easing import ease, hermite, mix, ramp, soft_max, soft_min
from walkon.geometry.rigid import Vec, length
from walkon.kernels import kernel, routine
from walkon.motion import posture as p
from walkon.motion.limbs import limb_bend, upper_bone_lead

_STAIR_KNEE = math.radians(13)  # the least flexion
_PUSH = math.radians(-10)
_DRAWING_BACK = 0.16  # leg lengths for each share of the swing that the foot waits
_REACHING_OUT = 0.06  # leg lengths
_YIELD = 0.7  # knee flexion for each radian of the landing's pitch
_NO_LIMIT = math.radians(45)


@kernel
def follow_grounds(walkers: Rows, feet: Rows, sizes: Rows, now: float, postures: Rows) -> None:
    for person in range(len(walkers)):
        follow_ground(walkers[person], feet[person], sizes[person], step_phase(walkers[person], now), postures[person])
        spare_ankles(walkers[person], feet[person], sizes[person], postures[person])


@routine
def follow_ground(walker: Row, feet: Rows, size: Row, phase: float, posture: Row) -> None:
    """The stride must have been sampled at this phase."""
    first, last = walker.level_rate[0] * walker.seconds, walker.level_rate[1] * walker.seconds
    posture.ground = hermite(walker.level[0], first, walker.level[1], last, phase)
    walker.unevenness = uneven = mix(walker.uneven[0], walker.uneven[1], ease(phase, 0.0, 0.6))
    ascent = mix(walker.ascent[0], walker.ascent[1], ease(phase, 0.3, 0.9))
    fallen = ease(phase, walker.falls, 1.0)
    walker.dip = _still_to_rise(walker, phase)
    walker.dip += max(walker.sink[1], 0.0) * mix(fallen, _sunk(fallen), ramp(-walker.rise, 0.0, 0.1))
    for side in range(2):
        foot = feet[side]
        foot.ground[0] = foot.ground[1] = foot.ground[2] = 0.0
        _push(foot, size, ascent)
        _ground_foot(walker, foot, size, phase)
        knee, least = foot.channels[c.KNEE], min(_STAIR_KNEE, mix(walker.bends[side, 0], walker.bends[side, 1], 0.4))
        bent = soft_max(knee, least, 0.5 * least)
        # A leg that pushes the body up stays long until it leaves the ground.
        bent = mix(bent, max(least, walker.bends[side, 0] + 0.1), 0.35 * ascent * _pushing(foot))
        # A leg that has landed toes first yields at the knee as it takes the weight.
        yielding = foot.placing[0] * foot.landing[0] * (ease(foot.stance, 0.0, 0.22) - ease(foot.stance, 0.3, 0.75))
        bent -= _YIELD * yielding * ramp(walker.bends[side, 1], 0.6, 1.5)
        foot.channels[c.KNEE] = mix(knee, bent, uneven)
    stoop = mix(walker.stoop[0], walker.stoop[1], ease(phase, 0.0, 1.0))
    posture.angles[p.PELVIS_PITCH] += 0.45 * stoop
    posture.angles[p.CHEST_PITCH] += stoop
    posture.angles[p.HEAD_PITCH] += mix(walker.nod[0], walker.nod[1], ease(phase, 0.0, 1.0))


@routine
def spare_ankles(walker: Row, feet: Rows, size: Row, posture: Row) -> None:
    uneven = walker.unevenness
    if uneven > 0.0:
        hips = hips_of(size, posture)
        height = wanted_height(walker, feet, size, posture, hips)
        for side in range(2):
            hip = (hips[side][0], hips[side][1] + height, hips[side][2])
            spare_ankle(feet[side], size, hip, walker.most_dorsiflexion[side] + (1.0 - uneven) * _NO_LIMIT)
        # A heel that rises to spare its ankle does not lift the body.
        walker.dip += wanted_height(walker, feet, size, posture, hips) - height


@routine
def arc_term(term: int, swing: float) -> float:
    """A Bernstein polynomial: a hump that leaves and meets the ground at rest, and is later for a later term."""
    power, degree = term + 2, ARC_TERMS + 3
    weight = degree * (degree - 1) / 2
    for earlier in range(term):
        weight *= (degree - 2 - earlier) / (earlier + 3)
    return float(weight * swing**power * (1.0 - swing) ** (degree - power))


@routine
def _sunk(share: float) -> float:
    """A leg that reaches down is nearly straight, so foot and body slow early or its knee would snap."""
    return float(1.0 - max(1.0 - share, 0.0) ** 1.3)


@routine
def _still_to_rise(walker: Row, phase: float) -> float:
    return float(max(-walker.sink[0], 0.0) * (1.0 - ease(phase, 0.0, walker.risen)))


@routine
def _pushing(foot: Row) -> float:
    return ease(foot.stance, 0.4, 0.8) * (1.0 - ease(foot.swing, 0.0, 0.5))


@routine
def _push(foot: Row, size: Row, ascent: float) -> None:
    """Going up, the rear heel rises early to lift the body, and less to throw the leg forward."""
    pitch = foot.channels[c.PITCH]
    tabled = pitch - (foot.push_off * (1.0 - ease(foot.swing, 0.0, 0.6)) if foot.swing > 0.0 else 0.0)
    roll_to(foot, size, pitch + (_PUSH - 0.5 * tabled) * ascent * _pushing(foot))


@routine
def _ground_foot(walker: Row, foot: Row, size: Row, phase: float) -> None:
    swing, pitch = foot.swing, foot.channels[c.PITCH]
    if swing > 0.0:
        progress = foot.channels[c.PROGRESS]
        change = foot.care * (ease(swing, foot.travel[0], foot.travel[1]) - progress)
        # Toes that start at a riser draw back from it as they rise, and a heel that ends at one goes out beyond it.
        back = _DRAWING_BACK * min(foot.travel[0], 0.25) * (ease(swing, 0.0, 0.3) - ease(swing, 0.3, 0.7))
        if foot.climb < 0.0:
            back = -_REACHING_OUT * (ease(swing, 0.25, 0.7) - ease(swing, 0.7, 0.97)) * (1.0 - foot.hanging)
        back *= size.leg * foot.care
        foot.ankle[0] += change * (foot.aim[0] - foot.anchor[0]) - back * math.sin(foot.anchor[2])
        foot.ankle[2] += change * (foot.aim[1] - foot.anchor[1]) - back * math.cos(foot.anchor[2])
        roll_to(foot, size, mix(pitch, foot.landing[1], foot.placing[1] * ease(swing, max(foot.lift[0], 0.25), 0.9)))
        foot.ground[0] = _swing_height(walker, foot, phase, progress + change)
    else:
        # After a careful landing the heel comes down, in place of the roll from heel to sole.
        stance = foot.stance
        landing = foot.landing[0] * (1.0 - ease(stance, 0.0, 0.27))
        roll_to(foot, size, mix(pitch, landing, foot.placing[0] * (1.0 - ease(stance, 0.27, 0.5))))
        foot.ground[0] = foot.anchor_ground[0]
    for axis in range(1, 3):
        foot.ground[axis] = mix(foot.anchor_ground[axis], foot.goal_ground[axis], ease(swing, 0.0, 1.0))
    forward, up, _ = roll(size, foot.channels[c.PITCH], swing)
    lay_on_ground(foot, forward, up)


@routine
def _swing_height(walker: Row, foot: Row, phase: float, progress: float) -> float:
    """The foot leaves the ground rising with the body, as its heel already was."""
    to_rise = _still_to_rise(walker, foot.lift_off)
    carried = to_rise - _still_to_rise(walker, phase)
    lifted = ease(foot.swing, foot.lift[0], foot.lift[1])
    lifted = _sunk(lifted) if foot.climb < 0.0 else lifted
    share = mix(progress, lifted, ramp(abs(foot.climb), 0.0, 0.05))
    gain = foot.goal_ground[0] - foot.anchor_ground[0] - mix(carried, to_rise, foot.hanging)
    height = foot.anchor_ground[0] + carried + gain * share
    for term in range(ARC_TERMS):
        if foot.arc[term]:
            height += foot.arc[term] * arc_term(term, foot.swing)
    return float(height)


@routine
def roll_to(foot: Row, size: Row, pitch: float) -> None:
    """Change a foot's pitch, leaving the lowest point of its sole where it is."""
    if pitch == foot.channels[c.PITCH]:
        return
    forward, up, lowest = roll(size, foot.channels[c.PITCH], foot.swing)
    before = ankle_offset(foot, forward, up - lowest)
    forward, up, lowest = roll(size, pitch, foot.swing)
    after = ankle_offset(foot, forward, up - lowest)
    for axis in range(3):
        foot.ankle[axis] += after[axis] - before[axis]
    foot.channels[c.PITCH] = pitch


@routine
def spare_ankle(foot: Row, size: Row, hip: Vec, most: float) -> None:
    """Raise the heel as far as keeps the ankle's dorsiflexion below `most`."""
    first = foot.channels[c.PITCH]
    slope = math.atan(foot.ground[1] * math.sin(foot.yaw) + foot.ground[2] * math.cos(foot.yaw))
    for _ in range(3):
        roll_to(foot, size, soft_min(first, most - shank_tilt(foot, size, hip) - slope, 0.2))


@routine
def shank_tilt(foot: Row, size: Row, hip: Vec) -> float:
    """Radians forward. A nearly straight knee, whose angle changes sharply, counts as a little bent."""
    x, y, z = hip[0] - foot.ankle[0], hip[1] - foot.ankle[1], hip[2] - foot.ankle[2]
    knee = soft_max(limb_bend(size.thigh, size.shank, length((x, y, z))), 0.3, 0.3)
    ahead = x * math.sin(foot.yaw) + z * math.cos(foot.yaw)
    return math.atan2(ahead, y) + upper_bone_lead(size.shank, size.thigh, knee)
