"""A sole against the edges of the ground: how far it reaches toward one, and how it is kept off them all."""

import math
from typing import TypeAlias

from walkon.arrays import Row, Rows
from walkon.geometry.easing import clamp, mix
from walkon.geometry.rigid import Vec
from walkon.kernels import routine
from walkon.world.ground import FLUSH, HEADROOM

Terrain: TypeAlias = tuple[Rows, Rows]  # a place's patches and edges
Point: TypeAlias = tuple[float, float]

# Metres between a shoe and a riser, and between a shoe and the brink of a step.
_FROM_RISER, _FROM_BRINK = 0.018, 0.002
_SAME_STOREY = 1.0


@routine
def sole_middle(size: Row, place: Vec) -> Point:
    ahead = (size.tip - size.heel) / 2
    return place[0] + ahead * math.sin(place[2]), place[1] + ahead * math.cos(place[2])


@routine
def sole_reach(size: Row, yaw: float, x: float, z: float) -> float:
    """How far a sole reaches from its middle in a direction. Its ends are nearly half circles."""
    along, across = abs(x * math.sin(yaw) + z * math.cos(yaw)), abs(x * math.cos(yaw) - z * math.sin(yaw))
    rounding = 0.7 * size.foot_half_width
    return float(
        along * ((size.tip + size.heel) / 2 - rounding) + across * (size.foot_half_width - rounding) + rounding
    )


@routine
def above(edge: Row, point: Point) -> float:
    """How far a point lies on the higher side of an edge's line."""
    return float(edge.normal[0] * (point[0] - edge.middle[0]) + edge.normal[1] * (point[1] - edge.middle[1]))


@routine
def along(edge: Row, point: Point) -> float:
    return float(edge.normal[1] * (point[0] - edge.middle[0]) - edge.normal[0] * (point[1] - edge.middle[1]))


@routine
def rise_of(edge: Row, point: Point, level: float) -> float:
    """The edge's height beside a point, or -1 if it is on another storey than `level`."""
    share = clamp(0.5 + 0.5 * along(edge, point) / edge.half_length, 0.0, 1.0)
    low, high = mix(edge.low[0], edge.low[1], share), mix(edge.high[0], edge.high[1], share)
    if abs(high - level) < _SAME_STOREY or (abs(low - level) < _SAME_STOREY and high - level < HEADROOM):
        return max(high - low, 0.0)
    return -1.0


@routine
def is_near(edge: Row, point: Point, distance: float) -> bool:
    return abs(above(edge, point)) < distance and abs(along(edge, point)) < edge.half_length + distance


@routine
def margin(rise: float, on_top: bool) -> float:
    return _FROM_BRINK if on_top or rise < FLUSH else _FROM_RISER


@routine
def is_crossed(edge: Row, start: Point, end: Point) -> bool:
    first, last = above(edge, start), above(edge, end)
    if (first > 0.0) == (last > 0.0):
        return False
    return bool(abs(mix(along(edge, start), along(edge, end), first / (first - last))) <= edge.half_length)


@routine
def off_edges(
    edges: Rows, size: Row, place: Vec, level: float, beside: Point, most_rise: float, in_the_air: bool
) -> Vec:
    """The nearest footprint whose sole lies on one surface, with no rise above `most_rise` between it and `beside`.

    Risers have the last word, so a shoe that is longer than its tread overhangs the brink. In the air only
    they count, and by a wider berth.
    """
    first = middle = sole_middle(size, place)
    for attempt in range(4):
        for index in range(len(edges)):
            edge = edges[index]
            rise = rise_of(edge, middle, level) if is_near(edge, middle, 0.8 * size.leg) else -1.0
            if rise < 0.0:
                continue
            x, z = edge.normal[0], edge.normal[1]
            barred = rise > most_rise and is_crossed(edge, beside, first)
            on_top = above(edge, beside if barred else first) > 0.0
            passes_its_end = abs(along(edge, middle)) > edge.half_length + sole_reach(size, place[2], z, -x)
            if (passes_its_end and not barred) or (on_top and (attempt == 3 or in_the_air)):
                continue
            sign = 1.0 if on_top else -1.0
            lacking = sole_reach(size, place[2], x, z) + margin(rise, on_top) - sign * above(edge, middle)
            lacking += 0.035 * size.leg * in_the_air
            if lacking > 0.0:
                middle = middle[0] + sign * lacking * x, middle[1] + sign * lacking * z
    return place[0] + middle[0] - first[0], place[1] + middle[1] - first[1], place[2]


@routine
def room_to_turn(edges: Rows, size: Row, point: Point, level: float) -> Point:
    """The nearest point of the same surface with room for both feet whichever way they face, or a tread's middle."""
    moved, radius = point, 0.55 * (size.tip + size.heel)
    for _ in range(6):
        x = z = 0.0
        for index in range(len(edges)):
            edge = edges[index]
            beside = abs(along(edge, moved)) < edge.half_length and is_near(edge, moved, radius)
            if beside and rise_of(edge, moved, level) > FLUSH:
                sign = 1.0 if above(edge, point) > 0.0 else -1.0
                push = 0.6 * (sign * radius - above(edge, moved))
                x, z = x + push * edge.normal[0], z + push * edge.normal[1]
        moved = moved[0] + x, moved[1] + z
    return moved
