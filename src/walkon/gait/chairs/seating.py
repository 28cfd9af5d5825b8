"""How someone sits, given the ranges of their hips, knees, ankles and trunk. The seat adjusts to suit."""

import math

from walkon.arrays import Row
from walkon.body import abilities as a
from walkon.geometry.easing import clamp, ramp
from walkon.geometry.rigid import Quat, Vec, about_x, about_y, about_z, add, mul, rotate
from walkon.kernels import kernel, routine

_SLOUCH, _LEAN_BACK = math.radians(12), math.radians(4)  # the pelvis rolls back, and the chest rests a little back
_THIGH_RISE, _SHANK_LEAD = math.radians(3), math.radians(12)
_BY_THE_BACK, _MOST_DROP = math.radians(18), math.radians(22)
_DROOP = math.radians(12)  # of a foot on a raised leg rest
_LEAN = math.radians(22)  # by the end of a push


@routine
def within(angle: float, abilities: Row, joint: int, axis: int) -> float:
    return clamp(angle, abilities.ranges[joint, axis, 0], abilities.ranges[joint, axis, 1])


@kernel
def trunk_angles(abilities: Row) -> tuple[float, float, float, float]:
    """The backrest's recline, the pitch of the pelvis and of the chest, and how far the chest may lean on from there.

    The back takes the first part of what a stiff hip lacks, and shares the rest with a lowered thigh.
    """
    slouch = within(_SLOUCH, abilities, a.TRUNK, a.FLEXION)
    recline = 0.0
    for side in range(2):
        hip, knee = abilities.ranges[a.HIP[side], a.FLEXION], abilities.ranges[a.KNEE[side], a.FLEXION]
        lacking = math.pi / 2 + _THIGH_RISE - slouch - _LEAN_BACK - hip[1]
        # Below a lowered thigh, only a knee that straightens keeps the foot off the floor.
        drop = clamp((lacking - _BY_THE_BACK) / 2.0, 0.0, _MOST_DROP * (1.0 - ramp(knee[0], 0.25, 0.8)))
        recline = max(recline, lacking - drop)
    pelvis = -slouch - _LEAN_BACK - recline
    bend = within(slouch + 0.12 * recline, abilities, a.TRUNK, a.FLEXION)
    return recline, pelvis, pelvis + bend, clamp(abilities.ranges[a.TRUNK, a.FLEXION, 1] - bend - 0.1, 0.0, _LEAN)


@kernel
def leg_frames(size: Row, abilities: Row, side: int, pelvis: float) -> tuple[Vec, Quat, Quat, Quat]:
    """The ankle from the point between the hips, and the rotations of thigh, shank and foot, in the chair's frame."""
    outward, hip = 1.0 - 2.0 * side, a.HIP[side]
    flexion = within(math.pi / 2 + _THIGH_RISE + pelvis, abilities, hip, a.FLEXION)
    rise = flexion - pelvis - math.pi / 2
    hangs = size.shank * math.cos(_SHANK_LEAD) - size.thigh * max(math.sin(_THIGH_RISE) - math.sin(rise), 0.0)
    knee = within(math.pi / 2 + rise - math.acos(hangs / size.shank), abilities, a.KNEE[side], a.FLEXION)
    ankle = within(max(knee - rise - math.pi / 2, -_DROOP), abilities, a.ANKLE[side], a.FLEXION)

    apart = within(max(0.02, (0.9 * size.thigh_radius - size.hip) / size.thigh), abilities, hip, a.ABDUCTION)
    twist = about_y(-outward * within(0.0, abilities, hip, a.ROTATION))
    thigh = mul(mul(about_x(pelvis - flexion), about_z(outward * apart)), twist)
    shank = mul(thigh, about_x(knee))
    foot = mul(mul(shank, about_x(-ankle)), about_z(outward * within(0.0, abilities, a.ANKLE[side], a.ABDUCTION)))
    below = add(rotate(thigh, (0.0, -size.thigh, 0.0)), rotate(shank, (0.0, -size.shank, 0.0)))
    return add((outward * size.hip, 0.0, 0.0), below), thigh, shank, foot


@routine
def lean_at(angle: float) -> float:
    """The share of a push's lean that goes with a hand this far round the rim."""
    share = ramp(angle, -0.6, 1.25)
    return 0.35 + 0.65 * share * share * (3.0 - 2.0 * share)


@routine
def hanger_ends(chair: Row, size: Row, side: int) -> tuple[Vec, Vec]:
    """Where a leg rest's tube meets the seat, from the hip in the thigh's frame, and the plate, from the ankle."""
    build, outward = chair.build, 1.0 - 2.0 * side
    top = (outward * (build.half_width - size.hip - 0.015), -1.03 * size.thigh, -rail_depth(chair) - 0.04)
    return top, (
        outward * (max(size.foot_half_width, 0.68 * size.thigh_radius) + 0.025),
        -size.ankle - 0.004,
        0.3 * size.ball,
    )


@routine
def rail_depth(chair: Row) -> float:
    """From the hip joints down to the tubes that carry the cushion."""
    return float(chair.build.under + chair.build.cushion + 0.008)
