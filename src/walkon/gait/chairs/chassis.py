"""Where the frame, the wheels and the casters are within a tick. All of it follows from the two wheels' speeds."""

import math

from walkon.arrays import Row, Rows
from walkon.gait.chairs.chair import HEADING, HEIGHT, PITCH, ROLL, X, Z
from walkon.geometry.easing import clamp, mix, wrap
from walkon.geometry.rigid import Quat, Vec, about_x, about_y, about_z, mul, rotate, sub
from walkon.kernels import routine
from walkon.world.ground import ground_height

_LEAST_SKEW = 40.0  # as the tangent of half a caster's swing; dead astern it would never come round
_MOST_TIP = 0.3  # rise per metre from the ground below the axle to that below a wheel


@routine
def covered(chair: Row, axis: int, share: float) -> float:
    """Metres so far in this tick: forward, or of the right wheel beyond that."""
    return float(chair.span * share * mix(chair.speeds[0, axis], chair.speeds[1, axis], share / 2.0))


@routine
def place_at(chair: Row, share: float) -> Vec:
    """x, z and heading."""
    start, turn, distance = chair.path[0], covered(chair, 1, share) / chair.build.track, covered(chair, 0, share)
    midway = start[HEADING] + turn / 2.0
    return start[X] + distance * math.sin(midway), start[Z] + distance * math.cos(midway), start[HEADING] + turn


@routine
def along_path(chair: Row, channel: int, share: float) -> float:
    return mix(chair.path[0, channel], chair.path[1, channel], share)


@routine
def frame_at(chair: Row, share: float) -> tuple[Vec, Quat]:
    """The chair's own frame in the world. It pitches about the axle."""
    x, z, heading = place_at(chair, share)
    turn = mul(mul(about_y(heading), about_x(along_path(chair, PITCH, share))), about_z(along_path(chair, ROLL, share)))
    axle = (x, along_path(chair, HEIGHT, share) + chair.build.wheel, z)
    return sub(axle, rotate(turn, (0.0, chair.build.wheel, 0.0))), turn


@routine
def rolled_by(chair: Row, side: int, share: float) -> float:
    """Metres of level ground that a wheel has covered in this tick."""
    return covered(chair, 0, share) + (2.0 * side - 1.0) * covered(chair, 1, share)


@routine
def wheel_angle(chair: Row, side: int, share: float) -> float:
    """Against the frame."""
    rolled = rolled_by(chair, side, share) * chair.climb[side] / chair.build.wheel
    return float(chair.turned[0, side] + rolled - along_path(chair, PITCH, share))


@routine
def pivot_of(chair: Row, caster: int) -> tuple[float, float]:
    """x and z in the chair's frame."""
    return (1.0 - 2.0 * (caster % 2)) * chair.build.pivots[0], chair.build.pivots[1 + caster // 2]


@routine
def caster_at(chair: Row, caster: int, share: float) -> tuple[float, float]:
    """Its heading in the world, and the angle that it has rolled. A trailing wheel runs on a tractrix."""
    x, z = pivot_of(chair, caster)
    start, end = _ground_point(place_at(chair, 0.0), x, z), _ground_point(place_at(chair, share), x, z)
    distance, trail = math.hypot(end[0] - start[0], end[1] - start[1]), chair.build.trail
    off = wrap(math.atan2(end[0] - start[0], end[1] - start[1]) - chair.swivel[caster])
    before = clamp(math.tan(off / 2.0), -_LEAST_SKEW, _LEAST_SKEW)
    after = before * math.exp(-distance / trail)
    rolled = distance + trail * math.log((1.0 + after * after) / (1.0 + before * before))
    rolled *= (chair.climb[0] + chair.climb[1]) / (2.0 * chair.build.caster)
    return chair.swivel[caster] + 2.0 * (math.atan(before) - math.atan(after)), chair.rolled[caster] + rolled


@routine
def set_on_ground(chair: Row, ground: Rows) -> None:
    """Find the height, pitch and roll at the end of the tick, and how far each caster must give to touch."""
    end, build = chair.path[1], chair.build
    place = (end[X], end[Z], end[HEADING])
    level = ground_height(ground, end[X], end[Z], end[HEIGHT])
    left = _borne_at(ground, place, build.track, 0.0, build.wheel, level)
    right = _borne_at(ground, place, -build.track, 0.0, build.wheel, level)
    end[HEIGHT], end[ROLL] = (left + right) / 2.0, math.atan2(left - right, 2.0 * build.track)
    gives, count = chair.travel[1], 4 if build.powered else 2
    for caster in range(count):
        x, z = pivot_of(chair, caster)
        reach = z - build.trail * math.cos(chair.swivel[caster] - place[2])
        gives[caster] = _borne_at(ground, place, x, reach, build.caster, level) - end[HEIGHT] - x * end[ROLL]
    front = (gives[0] + gives[1]) / 2.0
    rear, wheelbase = ((gives[2] + gives[3]) / 2.0, -build.pivots[2]) if build.powered else (0.0, -build.trail)
    end[PITCH] = math.asin(clamp((rear - front) / (build.pivots[1] + wheelbase), -0.5, 0.5))
    for caster in range(count):
        gives[caster] += (pivot_of(chair, caster)[1] - build.trail) * math.sin(end[PITCH])


@routine
def _borne_at(ground: Rows, place: Vec, x: float, z: float, radius: float, level: float) -> float:
    """The height of the lowest point of a wheel. It meets a kerb with its front, and so rides up gradually."""
    most, highest = _MOST_TIP * math.hypot(x, z), -math.inf
    for step in range(-4, 5):
        ahead = 0.15 * step * radius
        point = _ground_point(place, x, z + ahead)
        height = clamp(ground_height(ground, point[0], point[1], level), level - most, level + most)
        highest = max(highest, height + math.sqrt(radius * radius - ahead * ahead) - radius)
    return highest


@routine
def _ground_point(place: Vec, x: float, z: float) -> tuple[float, float]:
    sine, cosine = math.sin(place[2]), math.cos(place[2])
    return place[0] + x * cosine + z * sine, place[1] + z * cosine - x * sine
