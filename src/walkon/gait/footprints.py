"""Where a foot lands for a station, and how it keeps clear of the other foot."""

import math

from walkon.arrays import Floats, Row, Rows
from walkon.gait.cycles import neighbours
from walkon.geometry.easing import mix
from walkon.geometry.rigid import Vec, between
from walkon.kernels import routine


@routine
def footprint(size: Row, cycles: Rows, cycle: float, station: Vec, side: int) -> Vec:
    slower, faster, share = neighbours(cycles, cycle)
    outward = 1.0 - 2.0 * side
    # Heavy thighs widen the base.
    half_width = mix(cycles[slower].width, cycles[faster].width, share) * size.leg / 2 + max(
        size.thigh_radius - size.hip, 0.0
    )
    x, z, heading = station
    lead = mix(cycles[slower].lead[side], cycles[faster].lead[side], share) * size.leg
    x, z = x + lead * math.sin(heading), z + lead * math.cos(heading)
    return (
        x + outward * half_width * math.cos(heading),
        z - outward * half_width * math.sin(heading),
        heading + outward * mix(cycles[slower].toe_out[side], cycles[faster].toe_out[side], share),
    )


@routine
def outward_of(planted: Vec, side: int) -> tuple[float, float]:
    """The direction from a planted foot toward the side that is the other foot's own."""
    outward = 1.0 - 2.0 * side
    return outward * math.cos(planted[2]), -outward * math.sin(planted[2])


@routine
def landing_clear_of(size: Row, place: Vec, planted: Vec, side: int) -> Vec:
    x, z = outward_of(planted, side)
    shift = _shift_to_clear(size, place, planted, x, z)
    return place[0] + shift * x, place[1] + shift * z, place[2]


@routine
def detour_round(size: Row, start: Vec, end: Vec, planted: Vec, side: int) -> tuple[float, float]:
    """How far the middle of a swing must bow out, in x and z, for the foot to pass the planted one."""
    x, z = outward_of(planted, side)
    bow = 0.0
    for tenth in range(2, 9):
        progress = tenth / 10
        shift = _shift_to_clear(size, between(start, end, progress), planted, x, z)
        bow = max(bow, shift / (4.0 * progress * (1.0 - progress)))
    return bow * x, bow * z


@routine
def as_place(place: Floats) -> Vec:
    return place[0], place[1], place[2]


@routine
def _shift_to_clear(size: Row, place: Vec, planted: Vec, x: float, z: float) -> float:
    """The least shift along (x, z) that parts two shoes, each taken as a row of discs."""
    gap = 2.0 * size.foot_half_width + 0.004 * size.leg
    rear, front = size.foot_half_width - size.heel, size.tip - size.foot_half_width
    own_sine, own_cosine = math.sin(place[2]), math.cos(place[2])
    other_sine, other_cosine = math.sin(planted[2]), math.cos(planted[2])
    shift = 0.0
    for own in range(4):
        for other in range(4):
            along_own, along_other = mix(rear, front, own / 3), mix(rear, front, other / 3)
            apart_x = place[0] + along_own * own_sine - planted[0] - along_other * other_sine
            apart_z = place[1] + along_own * own_cosine - planted[1] - along_other * other_cosine
            across = apart_x * z - apart_z * x
            if abs(across) < gap:
                shift = max(shift, math.sqrt(gap * gap - across * across) - apart_x * x - apart_z * z)
    return shift
